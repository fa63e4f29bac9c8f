import Cubby.Normalize
/-! Opening a path one name at a time, in a tree that others may change between any two steps. -/
namespace Cubby

/-- An inode. An open descriptor holds on to one, wherever it is moved. -/
abbrev Node := Nat

inductive Entry where
  | child (node : Node)
  | symlink (target : Node)

structure Tree where
  entry : Node → Text → Option Entry
  /-- Where the system goes for text that is no name, such as `..` or `link/`: anywhere at all. -/
  other : Node → Text → Option Node

/-- The tree at each moment. Nothing ties one moment to the next. -/
abbrev History := Nat → Tree

open Classical in
/-- One `openat`; `follow` is the absence of `O_NOFOLLOW`. -/
noncomputable def Tree.openAt (tree : Tree) (follow : Bool) (dir : Node) (text : Text) :
    Option Node :=
  if IsName text then
    match tree.entry dir text with
    | some (.child node) => some node
    | some (.symlink target) => if follow then some target else none
    | none => none
  else tree.other dir text

/-- Each step sees the tree of the next moment. -/
noncomputable def openPath (history : History) (follow : Bool) (time : Nat) (dir : Node) :
    List Text → Option Node
  | [] => some dir
  | text :: rest =>
    ((history time).openAt follow dir text).bind (openPath history follow (time + 1) · rest)

/-- Each step goes to a child of the directory before, as the tree stood at that step. -/
inductive Descends (history : History) : Nat → Node → Path → Node → Prop where
  | arrived {time node} : Descends history time node [] node
  | down {time dir name child rest node} :
    (history time).entry dir name = some (.child child) →
    Descends history (time + 1) child rest node → Descends history time dir (name :: rest) node

variable {history : History} {time : Nat} {root node : Node} {input : Text} {rel : Path}

theorem open_iff_descends (h : Canonical rel) :
    openPath history false time root rel = some node ↔ Descends history time root rel node := by
  induction rel generalizing time root with
  | nil => exact ⟨by rintro ⟨⟩; exact .arrived, by rintro ⟨⟩; rfl⟩
  | cons name rest ih =>
    have ⟨hn, hr⟩ := canonical_cons.mp h
    simp only [openPath, Tree.openAt, hn, if_true]
    constructor
    · intro opened
      split at opened
      next found => exact .down found ((ih hr).mp opened)
      all_goals simp at opened
    · intro descent
      cases descent with
      | down found further => simpa [found] using (ih hr).mpr further

/-- Whatever the input and however the tree changes, a no-follow walk of the normalised names
reaches a node exactly when each step descends. -/
theorem walk_only_descends (h : normalizeRelative input = .ok rel) :
    openPath history false time root rel = some node ↔ Descends history time root rel node :=
  open_iff_descends (only_real_names_relative h)

/-- So if nothing from outside is ever moved or hard-linked in, the walk ends inside, wherever the
symlinks point. -/
theorem walk_stays_inside (inside : Node → Prop)
    (closed : ∀ time dir name child,
      inside dir → (history time).entry dir name = some (.child child) → inside child)
    (start : inside root) (h : normalizeRelative input = .ok rel)
    (opened : openPath history false time root rel = some node) : inside node := by
  have descent := (walk_only_descends h).mp opened
  clear h opened
  induction descent with
  | arrived => exact start
  | down found _ ih => exact ih (closed _ _ _ _ start found)

/-- Neither precaution can be dropped. Here node 0 has no child at all, yet following a link leaves
it, and so does a `..` that was not normalised away. -/
theorem both_precautions_are_needed :
    ∃ (history : History) (name : Text), IsName name ∧
      (∀ time name child, (history time).entry 0 name ≠ some (.child child)) ∧
      openPath history true 0 0 [name] = some 1 ∧ openPath history false 0 0 [dotdot] = some 1 := by
  have named : IsName [97] := by constructor <;> decide
  have unnamed : ¬ IsName dotdot := fun h => h.not_dotdot rfl
  refine ⟨fun _ => ⟨fun _ _ => some (.symlink 1), fun _ _ => some 1⟩, [97], named, ?_⟩
  simp [openPath, Tree.openAt, named, unnamed]

end Cubby
