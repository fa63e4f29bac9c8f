import Cubby.Walk
/-! The normaliser, in its form for the policy and its form for confined access. -/
namespace Cubby

variable {base path rel : Path} {input : Text} {fault : Fault}

/-- When an input is rejected, and why, with no mention of how it is walked. -/
def Rejected (input : Text) : Fault → Prop
  | .empty => input = []
  | .nul => 0 ∈ input
  | .escapes => 0 ∉ input ∧ ¬ Absolute input ∧ ClimbsOut 0 (pieces input)
  | .absolute => False

theorem normalize_error_iff : normalize base input = .error fault ↔ Rejected input fault := by
  have climbs : ClimbsOut 0 (pieces input) ↔ _ := (walk_fails_iff [] (pieces input)).symm
  have rooted := rooted_walk_ends [] (pieces input)
  by_cases empty : input = []
  · cases fault <;> simp_all [normalize, Rejected, pieces, walk, Stays]
  by_cases absolute : Absolute input <;> cases fault <;>
    simp only [normalize, Rejected, absolute, decide_true, decide_false] <;> grind

theorem normalizeRelative_ok_iff :
    normalizeRelative input = .ok rel ↔
      input ≠ [] ∧ 0 ∉ input ∧ ¬ Absolute input ∧ walk false [] (pieces input) = some rel.reverse := by
  unfold normalizeRelative
  grind

/-- On a relative input, the policy decides about the very names that confined access opens. -/
theorem one_normalizer (relative : ¬ Absolute input) :
    normalize base input = (normalizeRelative input).map (base ++ ·) := by
  simp only [normalize, normalizeRelative, relative, decide_false, if_false]
  repeat' split <;> try rfl

theorem stays_within_base (relative : ¬ Absolute input) (h : normalize base input = .ok path) :
    base <+: path := by
  rw [one_normalizer relative] at h
  cases found : normalizeRelative input <;> simp [found, Except.map] at h
  exact ⟨_, h⟩

theorem only_real_names (hb : Canonical base) (h : normalize base input = .ok path) :
    Canonical path := by
  have := @walk_canonical (Absolute input) input
  unfold normalize at h
  grind [canonical_append, canonical_nil]

theorem only_real_names_relative (h : normalizeRelative input = .ok rel) : Canonical rel := by
  have ⟨_, nul, _, walked⟩ := normalizeRelative_ok_iff.mp h
  simpa using walk_canonical nul walked

theorem normalize_canonical (h : Canonical path) : normalize base (absoluteText path) = .ok path := by
  cases path with
  | nil => rfl
  | cons name rest =>
    have absolute : Absolute (slashed (name :: rest)) := rfl
    have filled : slashed (name :: rest) ≠ [] := by simp [slashed]
    have walked : walk true [] ([] :: name :: rest) = _ := names_are_kept h true []
    simp [absoluteText, normalize, absolute, filled, slashed_no_nul h, pieces_of_slashed h, walked]

theorem normalizeRelative_canonical (h : Canonical rel) :
    normalizeRelative (relativeText rel) = .ok rel := by
  cases rel with
  | nil => rfl
  | cons name rest =>
    have ⟨hn, hr⟩ := canonical_cons.mp h
    refine normalizeRelative_ok_iff.mpr ⟨?_, ?_, ?_, ?_⟩
    · simp [relativeText, hn.not_empty]
    · simp [relativeText, hn.no_nul, slashed_no_nul hr]
    · obtain ⟨byte, others, rfl⟩ := List.exists_cons_of_ne_nil hn.not_empty
      have := hn.no_slash
      grind [relativeText, Absolute]
    · simp [relativeText, pieces_slashed hr, pieces_single hn.no_slash, names_are_kept h]

theorem normalizing_is_idempotent (hb : Canonical base) (h : normalize base input = .ok path) :
    normalize base (absoluteText path) = .ok path :=
  normalize_canonical (only_real_names hb h)

theorem normalizing_is_idempotent_relative (h : normalizeRelative input = .ok rel) :
    normalizeRelative (relativeText rel) = .ok rel :=
  normalizeRelative_canonical (only_real_names_relative h)

theorem absolute_append {a : Text} (filled : a ≠ []) (b : Text) :
    Absolute (a ++ b) ↔ Absolute a := by
  cases a <;> simp_all [Absolute]

/-- What `inner` names from a handle on `outer` is what `outer/inner` names from the base. -/
theorem subdirectories_compose {outer inner : Text} {sub : Path}
    (ho : normalize base outer = .ok sub) (relative : ¬ Absolute inner)
    (hi : normalize sub inner = .ok path) : normalize base (outer ++ slash :: inner) = .ok path := by
  rw [one_normalizer relative] at hi
  cases found : normalizeRelative inner <;> simp [found, Except.map] at hi
  have ⟨_, nul, _, walked⟩ := normalizeRelative_ok_iff.mp found
  have deeper := walk_deeper walked (Absolute outer)
  have filled : outer ≠ [] := by grind [normalize]
  have clean : 0 ∉ outer := by grind [normalize]
  have slash_not_nul : 0 ≠ slash := by decide
  simp only [List.nil_append] at deeper
  cases first : walk (Absolute outer) [] (pieces outer) <;>
    simp [normalize, filled, clean, first] at ho
  simp [normalize, absolute_append filled, pieces_append, walk_append, first, deeper, clean, nul,
    slash_not_nul, ← hi, ← ho]

end Cubby
