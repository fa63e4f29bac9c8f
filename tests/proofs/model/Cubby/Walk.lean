import Cubby.Spelling
/-! What `walk` does to a list of pieces, said without a stack. -/
namespace Cubby

def ups (steps : List Text) : Nat := steps.count dotdot
def downs (steps : List Text) : Nat := steps.countP fun piece => ¬ Stays piece ∧ piece ≠ dotdot

/-- At some point the pieces have gone up more often than down, starting `depth` levels deep. -/
def ClimbsOut (depth : Nat) (steps : List Text) : Prop :=
  ∃ start, start <+: steps ∧ depth + downs start < ups start

@[simp] theorem dotdot_moves : ¬ Stays dotdot := by decide

theorem IsName.moves {name : Text} (h : IsName name) : ¬ Stays name := by
  simp [Stays, h.not_empty, h.not_dot]

theorem walk_append (rooted : Bool) (stack a b : List Text) :
    walk rooted stack (a ++ b) = (walk rooted stack a).bind (walk rooted · b) := by
  induction a generalizing stack with
  | nil => simp [walk]
  | cons piece rest ih => simp only [List.cons_append, walk, ih]; repeat' split <;> try rfl

/-- Names are kept as they are. With the next two theorems, this fixes the result of any walk that
never climbs above its start. -/
theorem names_are_kept {path : Path} (h : Canonical path) (rooted : Bool) (stack : List Text) :
    walk rooted stack path = some (path.reverse ++ stack) := by
  induction path generalizing stack with
  | nil => rfl
  | cons name rest ih =>
    have ⟨hn, hr⟩ := canonical_cons.mp h
    simp [walk, hn.moves, hn.not_dotdot, ih hr]

theorem dot_and_empty_vanish {piece : Text} (h : Stays piece) (rooted : Bool)
    (stack a b : List Text) : walk rooted stack (a ++ piece :: b) = walk rooted stack (a ++ b) := by
  simp [walk_append, walk, h]

theorem dotdot_cancels_a_name {name : Text} (h : IsName name) (rooted : Bool)
    (stack a b : List Text) :
    walk rooted stack (a ++ name :: dotdot :: b) = walk rooted stack (a ++ b) := by
  simp [walk_append, walk, h.moves, h.not_dotdot]

theorem rooted_walk_ends (stack steps : List Text) : walk true stack steps ≠ none := by
  induction steps generalizing stack <;> grind [walk]

theorem climbsOut_cons (depth : Nat) (piece : Text) (rest : List Text) :
    ClimbsOut depth (piece :: rest) ↔
      ∃ start, start <+: rest ∧ depth + downs (piece :: start) < ups (piece :: start) := by
  constructor
  · rintro ⟨start, hs, h⟩
    rcases List.prefix_cons_iff.mp hs with rfl | ⟨later, rfl, begins⟩
    · simp [ups] at h
    · exact ⟨later, begins, h⟩
  · rintro ⟨start, hs, h⟩
    exact ⟨piece :: start, by simpa using hs, h⟩

theorem walk_fails_iff (stack steps : List Text) :
    walk false stack steps = none ↔ ClimbsOut stack.length steps := by
  induction steps generalizing stack with
  | nil => simp [walk, ClimbsOut, ups]
  | cons piece rest ih =>
    rw [climbsOut_cons]
    by_cases up : piece = dotdot
    · cases stack with
      | nil => exact ⟨fun _ => ⟨[], by simp [up, ups, downs]⟩, fun _ => by simp [walk, up]⟩
      | cons name stack =>
        simp [walk, up, ih, ClimbsOut, ups, downs, Nat.add_right_comm _ 1]
    · by_cases stays : Stays piece
      · simp [walk, stays, up, ih, ClimbsOut, ups, downs]
      · simp [walk, stays, up, ih, ClimbsOut, ups, downs, Nat.add_assoc, Nat.add_comm 1]

/-- A walk that stays beneath its start never touches what lies under it on the stack. -/
theorem walk_deeper {stack result steps : List Text} (h : walk false stack steps = some result)
    (rooted : Bool) (under : List Text) :
    walk rooted (stack ++ under) steps = some (result ++ under) := by
  induction steps generalizing stack with
  | nil => simp_all [walk]
  | cons piece rest ih =>
    by_cases stays : Stays piece
    · simp only [walk, stays, if_true] at h ⊢; exact ih h
    by_cases up : piece = dotdot
    · cases stack with
      | nil => simp [walk, up] at h
      | cons name stack => simp [walk, up] at h ⊢; exact ih h
    · simp [walk, stays, up] at h ⊢; exact ih h

theorem walk_keeps {rooted : Bool} {stack result steps : List Text}
    (h : walk rooted stack steps = some result) :
    ∀ name ∈ result, name ∈ stack ∨ (name ∈ steps ∧ ¬ Stays name ∧ name ≠ dotdot) := by
  induction steps generalizing stack with
  | nil => simp_all [walk]
  | cons piece rest ih => grind [walk, List.mem_of_mem_tail]

theorem walk_canonical {rooted : Bool} {input : Text} {result : List Text} (nul : 0 ∉ input)
    (h : walk rooted [] (pieces input) = some result) : Canonical result.reverse := by
  intro name hn
  have kept := walk_keeps h name (by simpa using hn)
  have bytes := bytes_of_piece (text := input) name
  constructor <;> grind [Stays]

end Cubby
