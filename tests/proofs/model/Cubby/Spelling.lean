import Cubby.Model
/-! Paths as text. The C compares strings where the model compares lists; here the two are shown to
be the same. -/
namespace Cubby

@[simp] theorem canonical_nil : Canonical [] := by simp [Canonical]

@[simp] theorem canonical_cons {name : Text} {rest : Path} :
    Canonical (name :: rest) ↔ IsName name ∧ Canonical rest := by simp [Canonical]

@[simp] theorem canonical_append {a b : Path} : Canonical (a ++ b) ↔ Canonical a ∧ Canonical b :=
  List.forall_mem_append

theorem pieces_ne_nil (text : Text) : pieces text ≠ [] := by
  cases text <;> simp only [pieces] <;> grind

theorem pieces_append (a b : Text) : pieces (a ++ slash :: b) = pieces a ++ pieces b := by
  induction a with
  | nil => simp [pieces]
  | cons byte rest ih =>
    obtain ⟨first, others, h⟩ := List.exists_cons_of_ne_nil (pieces_ne_nil rest)
    by_cases hb : byte = slash <;> simp [pieces, ih, h, hb]

theorem pieces_single {text : Text} (h : slash ∉ text) : pieces text = [text] := by
  induction text with
  | nil => rfl
  | cons byte rest ih =>
    have hb : byte ≠ slash := by grind
    simp [pieces, ih (by grind), hb]

theorem bytes_of_piece {text : Text} :
    ∀ piece ∈ pieces text, ∀ byte ∈ piece, byte ∈ text ∧ byte ≠ slash := by
  induction text with
  | nil => simp [pieces]
  | cons byte rest ih =>
    obtain ⟨first, others, h⟩ := List.exists_cons_of_ne_nil (pieces_ne_nil rest)
    simp only [pieces, h, List.headD_cons, List.tail_cons] at ih ⊢
    grind

theorem pieces_slashed {path : Path} (h : Canonical path) (lead : Text) :
    pieces (lead ++ slashed path) = pieces lead ++ path := by
  induction path generalizing lead with
  | nil => simp [slashed]
  | cons name rest ih =>
    have ⟨hn, hr⟩ := canonical_cons.mp h
    simp [slashed, pieces_append, ih hr, pieces_single hn.no_slash]

theorem pieces_of_slashed {path : Path} (h : Canonical path) : pieces (slashed path) = [] :: path :=
  pieces_slashed h []

theorem slashed_append (a b : Path) : slashed (a ++ b) = slashed a ++ slashed b := by
  induction a <;> simp [slashed, *]

theorem slashed_no_nul {path : Path} (h : Canonical path) : 0 ∉ slashed path := by
  induction path with
  | nil => simp [slashed]
  | cons name rest ih =>
    have ⟨hn, hr⟩ := canonical_cons.mp h
    simp [slashed, slash, ih hr, hn.no_nul]

/-- Two canonical paths with one spelling are one path. -/
theorem spelling_is_unique {a b : Path} (ha : Canonical a) (hb : Canonical b)
    (h : absoluteText a = absoluteText b) : a = b := by
  have split : ∀ {path}, Canonical path → (pieces (absoluteText path)).filter (· ≠ []) = path := by
    intro path hp
    by_cases top : path = []
    · simp [top, absoluteText, pieces]
    · simpa [absoluteText, top, pieces_of_slashed hp] using fun name hn => (hp name hn).not_empty
  rw [← split ha, h, split hb]

/-- The string test of `cby_path_within` is containment by whole segments. -/
theorem within_iff_prefix_then_slash {root path : Path} (hr : Canonical root)
    (hp : Canonical path) :
    root <+: path ↔
      root = [] ∨ absoluteText path = absoluteText root ∨
        absoluteText root ++ [slash] <+: absoluteText path := by
  by_cases top : root = []
  · simp [top]
  constructor
  · rintro ⟨rel, rfl⟩
    cases rel with
    | nil => simp
    | cons name rest => simp [absoluteText, top, slashed_append, slashed]
  · rintro (h | h | ⟨tail, h⟩)
    · contradiction
    · simp [spelling_is_unique hp hr h]
    · by_cases empty : path = []
      · obtain ⟨name, rest, rfl⟩ := List.exists_cons_of_ne_nil top
        simp [absoluteText, empty, slashed] at h
      · have h := congrArg pieces h
        simp [absoluteText, top, empty, pieces_append, pieces_of_slashed, hr, hp] at h
        exact ⟨_, h⟩

/-- Without the slash the test is wrong: `/w` begins `/wx`, and does not hold it. -/
theorem bare_prefix_is_not_within :
    ∃ root path, Canonical root ∧ Canonical path ∧
      absoluteText root <+: absoluteText path ∧ ¬ root <+: path := by
  refine ⟨[[119]], [[119, 120]], ?_, ?_, by decide, by decide⟩ <;>
    exact canonical_cons.mpr ⟨by constructor <;> decide, canonical_nil⟩

end Cubby
