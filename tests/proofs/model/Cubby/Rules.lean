import Cubby.Decide
/-! Patterns and read-only rules. -/
namespace Cubby

variable {policy : Policy} {path root rel beneath : Path} {input : Text} {pattern : Pattern}

def Policy.AllowsWrite (policy : Policy) (input : Text) : Prop :=
  ∃ path root rel, policy.decideWrite input = .allow path root rel

theorem matched_beneath {roots : List Path} {patterns : List Pattern} (allowed : root ∈ roots)
    (member : pattern ∈ patterns) (filled : rel ≠ []) (hit : matchPath pattern rel = true) :
    matched roots patterns (root ++ (rel ++ beneath)) = true := by
  have long : 0 < rel.length := List.length_pos_iff.mpr filled
  have covered : covers pattern (rel ++ beneath) = true := by
    refine List.any_eq_true.mpr ⟨rel.length - 1, by simp; omega, ?_⟩
    rw [Nat.sub_add_cancel long]
    simpa using hit
  refine List.any_eq_true.mpr ⟨root, allowed, ?_⟩
  simpa using ⟨pattern, member, covered⟩

/-- No spelling and no other root opens what a pattern matches, or anything beneath it. -/
theorem pattern_always_wins (allowed : root ∈ policy.roots)
    (denied : pattern ∈ policy.deniedPatterns) (filled : rel ≠ [])
    (hit : matchPath pattern rel = true)
    (h : normalize policy.base input = .ok (root ++ (rel ++ beneath))) :
    policy.decide input = .deny (root ++ (rel ++ beneath)) :=
  deny_iff.mpr ⟨h, fun permitted =>
    Bool.noConfusion ((matched_beneath allowed denied filled hit).symm.trans permitted.2.2)⟩

theorem write_iff :
    policy.decideWrite input = .allow path root rel ↔
      policy.decide input = .allow path root rel ∧ policy.protects path = false := by
  unfold Policy.decideWrite
  cases policy.decide input <;> grind

/-- What may not be read may not be written. -/
theorem deny_wins_for_writes (h : policy.decide input = .deny path) :
    policy.decideWrite input = .deny path := by
  simp [Policy.decideWrite, h]

theorem protected_is_not_writable (h : normalize policy.base input = .ok path)
    (covered : policy.protects path = true) : ¬ policy.AllowsWrite input := by
  rintro ⟨other, _, _, write⟩
  have ⟨read, free⟩ := write_iff.mp write
  cases h.symm.trans (allow_iff.mp read).1
  exact Bool.noConfusion (covered.symm.trans free)

theorem read_only_is_not_writable (member : root ∈ policy.readOnly)
    (h : normalize policy.base input = .ok (root ++ rel)) : ¬ policy.AllowsWrite input := by
  refine protected_is_not_writable h (Bool.or_eq_true_iff.mpr (.inl ?_))
  exact List.any_eq_true.mpr ⟨root, member, by simp⟩

theorem read_only_pattern_is_not_writable (allowed : root ∈ policy.roots)
    (member : pattern ∈ policy.readOnlyPatterns) (filled : rel ≠ [])
    (hit : matchPath pattern rel = true)
    (h : normalize policy.base input = .ok (root ++ (rel ++ beneath))) :
    ¬ policy.AllowsWrite input :=
  protected_is_not_writable h
    (Bool.or_eq_true_iff.mpr (.inr (matched_beneath allowed member filled hit)))

theorem read_only_changes_no_read (readOnly : List Path) (readOnlyPatterns : List Pattern) :
    { policy with readOnly, readOnlyPatterns }.decide input = policy.decide input := rfl

end Cubby
