/-! The path policy as functions on bytes: read this to know what the theorems are about.
`Main.lean` runs it, for comparison with `lib/policy`. -/
namespace Cubby

abbrev Text := List UInt8
/-- The names of a path, outermost first. Containment by whole segments is `<+:`, list prefix. -/
abbrev Path := List Text

def slash : UInt8 := 47
def dot : Text := [46]
def dotdot : Text := [46, 46]

/-- What a directory entry can be called. -/
structure IsName (name : Text) : Prop where
  not_empty : name ≠ []
  not_dot : name ≠ dot
  not_dotdot : name ≠ dotdot
  no_slash : slash ∉ name
  no_nul : 0 ∉ name

def Canonical (path : Path) : Prop := ∀ name ∈ path, IsName name

/-- The text between slashes. There is always one piece more than there are slashes. -/
def pieces : Text → List Text
  | [] => [[]]
  | byte :: rest =>
    let later := pieces rest
    if byte = slash then [] :: later else (byte :: later.headD []) :: later.tail

def slashed : Path → Text
  | [] => []
  | name :: rest => slash :: (name ++ slashed rest)

/-- `/a/b`, or `/`. -/
def absoluteText (path : Path) : Text := if path = [] then [slash] else slashed path

/-- `a/b`, or `.`. -/
def relativeText : Path → Text
  | [] => dot
  | name :: rest => name ++ slashed rest

def Stays (piece : Text) : Prop := piece = [] ∨ piece = dot
instance (piece : Text) : Decidable (Stays piece) := inferInstanceAs (Decidable (_ ∨ _))

/-- Applies pieces to a stack of names, innermost first. A `..` on the empty stack does nothing
when `rooted`, as at `/`, and otherwise ends the walk. -/
def walk (rooted : Bool) (stack : List Text) : List Text → Option (List Text)
  | [] => some stack
  | piece :: rest =>
    if Stays piece then walk rooted stack rest
    else if piece ≠ dotdot then walk rooted (piece :: stack) rest
    else if stack = [] ∧ rooted = false then none
    else walk rooted stack.tail rest

inductive Fault where
  | empty | nul | absolute | escapes
  deriving DecidableEq

def Absolute (input : Text) : Prop := input.head? = some slash
instance (input : Text) : Decidable (Absolute input) := inferInstanceAs (Decidable (_ = _))

/-- `cby_normalize_relative`: the names that confined access will open. -/
def normalizeRelative (input : Text) : Except Fault Path :=
  if input = [] then .error .empty
  else if 0 ∈ input then .error .nul
  else if Absolute input then .error .absolute
  else match walk false [] (pieces input) with
    | none => .error .escapes
    | some stack => .ok stack.reverse

/-- `cby_normalize`. -/
def normalize (base : Path) (input : Text) : Except Fault Path :=
  if input = [] then .error .empty
  else if 0 ∈ input then .error .nul
  else match walk (Absolute input) [] (pieces input) with
    | none => .error .escapes
    | some stack => .ok ((if Absolute input then [] else base) ++ stack.reverse)

/-- A piece of one name in a pattern: `*`, or one byte of a set. -/
inductive Token where
  | star
  | byte (accepts : UInt8 → Bool)

/-- What stands between the slashes of a pattern: `**`, or one name. -/
inductive Part where
  | names
  | name (tokens : List Token)

/-- `*.pem` is `**/*.pem`. The spelling cannot rule out a directory, so a final slash is dropped. -/
abbrev Pattern := List Part

def suffixes {α : Type} : List α → List (List α)
  | [] => [[]]
  | first :: rest => (first :: rest) :: suffixes rest

/-- A star tries every length, where the C retries only the latest star. -/
def matchName : List Token → Text → Bool
  | [], name => name.isEmpty
  | .star :: tokens, name => (suffixes name).any (matchName tokens)
  | .byte _ :: _, [] => false
  | .byte accepts :: tokens, first :: rest => accepts first && matchName tokens rest

def matchPath : Pattern → Path → Bool
  | [], path => path.isEmpty
  | .names :: parts, path => (suffixes path).any (matchPath parts)
  | .name _ :: _, [] => false
  | .name tokens :: parts, first :: rest => matchName tokens first && matchPath parts rest

/-- The pattern matches `rel`, or a directory on the way to it. -/
def covers (pattern : Pattern) (rel : Path) : Bool :=
  (List.range rel.length).any fun last => matchPath pattern (rel.take (last + 1))

structure Policy where
  allowed : List Path := []
  allowsAll : Bool := false
  denied : List Path := []
  deniedPatterns : List Pattern := []
  readOnly : List Path := []
  readOnlyPatterns : List Pattern := []
  givenBase : Option Path := none

def Policy.roots (policy : Policy) : List Path :=
  policy.allowed ++ if policy.allowsAll then [[]] else []

def Policy.base (policy : Policy) : Path := policy.givenBase.getD (policy.allowed.headD [])

/-- A pattern applies from every allowed root that holds the path. -/
def matched (roots : List Path) (patterns : List Pattern) (path : Path) : Bool :=
  roots.any fun root => root.isPrefixOf path && patterns.any (covers · (path.drop root.length))

inductive Decision where
  | allow (path root rel : Path)
  | deny (path : Path)
  | readOnly (path : Path)
  | reject (fault : Fault)

def Policy.judge (policy : Policy) (path : Path) : Decision :=
  match policy.roots.find? (·.isPrefixOf path) with
  | none => .deny path
  | some root =>
    if policy.denied.any (·.isPrefixOf path) then .deny path
    else if matched policy.roots policy.deniedPatterns path then .deny path
    else .allow path root (path.drop root.length)

/-- `cubby_policy_decide`. -/
def Policy.decide (policy : Policy) (input : Text) : Decision :=
  match normalize policy.base input with
  | .error fault => .reject fault
  | .ok path => policy.judge path

def Policy.protects (policy : Policy) (path : Path) : Bool :=
  policy.readOnly.any (·.isPrefixOf path) || matched policy.roots policy.readOnlyPatterns path

/-- `cubby_policy_check` with `CUBBY_CHECK_WRITE`. -/
def Policy.decideWrite (policy : Policy) (input : Text) : Decision :=
  match policy.decide input with
  | .allow path root rel => if policy.protects path then .readOnly path else .allow path root rel
  | other => other

end Cubby
