import Cubby.Normalize
/-! When a policy allows, denies and rejects. -/
namespace Cubby

variable {policy : Policy} {path root rel : Path} {input : Text} {fault : Fault}

/-- Within some allowed root and no denied one, and covered by no denying pattern. -/
def Policy.Permits (policy : Policy) (path : Path) : Prop :=
  (∃ root ∈ policy.roots, root <+: path) ∧ (∀ root ∈ policy.denied, ¬ root <+: path) ∧
    matched policy.roots policy.deniedPatterns path = false

def Policy.FirstRoot (policy : Policy) (path root : Path) : Prop :=
  root <+: path ∧
    ∃ earlier later, policy.roots = earlier ++ root :: later ∧ ∀ other ∈ earlier, ¬ other <+: path

def Policy.Allows (policy : Policy) (input : Text) : Prop :=
  ∃ path root rel, policy.decide input = .allow path root rel

theorem find_root_iff :
    policy.roots.find? (·.isPrefixOf path) = some root ↔ policy.FirstRoot path root := by
  simp [List.find?_eq_some_iff_append, Policy.FirstRoot, ← List.isPrefixOf_iff_prefix]

theorem judge_cases (policy : Policy) (path : Path) :
    (¬ policy.Permits path ∧ policy.judge path = .deny path) ∨
      ∃ root rel, policy.Permits path ∧ policy.FirstRoot path root ∧ root ++ rel = path ∧
        policy.judge path = .allow path root rel := by
  unfold Policy.judge Policy.Permits
  cases found : policy.roots.find? (·.isPrefixOf path) with
  | none => left; simp at found; grind
  | some root =>
    have first := find_root_iff.mp found
    have member := List.mem_of_find?_eq_some found
    by_cases denied : ∃ other ∈ policy.denied, other <+: path
    · left; exact ⟨by grind, by simp [denied]⟩
    · cases hit : matched policy.roots policy.deniedPatterns path with
      | true => left; simp
      | false =>
        right
        refine ⟨root, _, ⟨⟨root, member, first.1⟩, by grind, rfl⟩, first,
          List.prefix_iff_eq_append.mp first.1, by simp [denied]⟩

theorem allow_iff :
    policy.decide input = .allow path root rel ↔
      normalize policy.base input = .ok path ∧ policy.Permits path ∧
        policy.FirstRoot path root ∧ root ++ rel = path := by
  unfold Policy.decide
  cases normalize policy.base input with
  | error _ => simp
  | ok found =>
    rcases judge_cases policy found with ⟨_, h⟩ | ⟨root', rel', _, first, joined, h⟩
    · grind
    · simp only [h, Decision.allow.injEq, Except.ok.injEq]
      refine ⟨by grind, ?_⟩
      rintro ⟨rfl, _, other, rejoined⟩
      have same := (find_root_iff.mpr first).symm.trans (find_root_iff.mpr other)
      cases same
      exact ⟨rfl, rfl, List.append_cancel_left (joined.trans rejoined.symm)⟩

theorem deny_iff :
    policy.decide input = .deny path ↔
      normalize policy.base input = .ok path ∧ ¬ policy.Permits path := by
  unfold Policy.decide
  cases normalize policy.base input with
  | error _ => simp
  | ok found => rcases judge_cases policy found with ⟨_, _⟩ | ⟨_, _, _, _, _, _⟩ <;> grind

/-- The right side mentions no policy: no rule can undo a rejection, or cause one. -/
theorem reject_iff : policy.decide input = .reject fault ↔ Rejected input fault := by
  rw [← normalize_error_iff (base := policy.base)]
  unfold Policy.decide
  cases normalize policy.base input with
  | error _ => simp
  | ok found => rcases judge_cases policy found with ⟨_, h⟩ | ⟨_, _, _, _, _, h⟩ <;> simp [h]

theorem allows_iff :
    policy.Allows input ↔ ∃ path, normalize policy.base input = .ok path ∧ policy.Permits path := by
  constructor
  · rintro ⟨path, _, _, h⟩
    exact ⟨path, (allow_iff.mp h).1, (allow_iff.mp h).2.1⟩
  · rintro ⟨path, found, permitted⟩
    rcases judge_cases policy path with ⟨h, _⟩ | ⟨root, rel, _, first, joined, _⟩
    · contradiction
    · exact ⟨path, root, rel, allow_iff.mpr ⟨found, permitted, first, joined⟩⟩

/-- Once a relative path has left the base, nothing that follows brings it back. -/
theorem escape_is_final (h : policy.decide input = .reject .escapes) {rest : Text}
    (clean : 0 ∉ rest) : policy.decide (input ++ slash :: rest) = .reject .escapes := by
  have filled : input ≠ [] := by rintro rfl; cases h
  have ⟨nul, relative, start, begins, out⟩ := reject_iff.mp h
  refine reject_iff.mpr ⟨by simp [nul, clean, slash], by rwa [absolute_append filled], start, ?_, out⟩
  rw [pieces_append]
  exact List.prefix_append_of_prefix begins

theorem allowed_stays_within_base (relative : ¬ Absolute input)
    (h : policy.decide input = .allow path root rel) : policy.base <+: path :=
  stays_within_base relative (allow_iff.mp h).1

/-- The printed `rel`, opened beneath `root`, is the printed `path`. -/
theorem root_and_rel_recompose (hb : Canonical policy.base)
    (h : policy.decide input = .allow path root rel) :
    normalizeRelative (relativeText rel) = .ok rel ∧ root ++ rel = path ∧
      normalize root (relativeText rel) = .ok path := by
  obtain ⟨found, _, _, rfl⟩ := allow_iff.mp h
  have fixed := normalizeRelative_canonical (canonical_append.mp (only_real_names hb found)).2
  have relative := (normalizeRelative_ok_iff.mp fixed).2.2.1
  exact ⟨fixed, rfl, by rw [one_normalizer relative, fixed]; rfl⟩

/-- Asking about the normalised path gives the answer that the input got. -/
theorem asking_again_agrees (hb : Canonical policy.base)
    (h : normalize policy.base input = .ok path) :
    policy.decide (absoluteText path) = policy.decide input := by
  simp [Policy.decide, normalizing_is_idempotent hb h, h]

theorem further_deny_allows_no_more {denied : List Path} (more : policy.denied ⊆ denied)
    (h : { policy with denied }.Allows input) : policy.Allows input := by
  have ⟨path, found, inside, free, clear⟩ := allows_iff.mp h
  exact allows_iff.mpr ⟨path, found, inside, fun root hr => free root (more hr), clear⟩

/-- The base must stay put, since it defaults to the first allowed root. A new root would
give patterns a new place to start. -/
theorem further_allow_allows_no_less {allowed : List Path} (more : policy.allowed ⊆ allowed)
    (same : { policy with allowed }.base = policy.base) (plain : policy.deniedPatterns = [])
    (h : policy.Allows input) :
    { policy with allowed }.Allows input := by
  have ⟨path, found, ⟨root, member, inside⟩, free, _⟩ := allows_iff.mp h
  refine allows_iff.mpr ⟨path, same ▸ found, ⟨root, ?_, inside⟩, free, by simp [matched, plain]⟩
  simp only [Policy.roots, List.mem_append] at member ⊢
  exact member.imp_left (more ·)

/-- No spelling and no allowed root opens anything beneath a denied root. -/
theorem deny_always_wins (denied : root ∈ policy.denied)
    (h : normalize policy.base input = .ok (root ++ rel)) :
    policy.decide input = .deny (root ++ rel) :=
  deny_iff.mpr ⟨h, fun permitted => permitted.2.1 root denied ⟨rel, rfl⟩⟩

end Cubby
