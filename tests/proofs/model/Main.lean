import Cubby.Model
/-! Runs the model on each line of standard input, which is ASCII.

`model check OPTION...` prints what `cubby check --stdin` must, and `model relative` what
`tests/proofs/relative.c` must. -/
open Cubby

def ofString (string : String) : Text := string.toUTF8.toList

def escape (out : String) (byte : UInt8) : String :=
  match Char.ofNat byte.toNat with
  | '"' => out ++ "\\\""
  | '\\' => out ++ "\\\\"
  | '\t' => out ++ "\\t"
  | '\r' => out ++ "\\r"
  | char =>
    if ' ' ≤ char ∧ char ≤ '~' then out.push char
    else ((out ++ "\\u00").push (byte.toNat / 16).digitChar).push (byte.toNat % 16).digitChar

def quoted (text : Text) : String := (text.foldl escape "\"").push '"'

def faultName : Fault → String
  | .empty => "empty"
  | .nul => "nul"
  | .absolute => "absolute"
  | .escapes => "escapes"

def checkLine (policy : Policy) (input : Text) : String :=
  let verdict := match policy.decide input with
    | .allow path root rel =>
      s!"\"allow\",\"path\":{quoted (absoluteText path)},\"root\":{quoted (absoluteText root)}" ++
        s!",\"rel\":{quoted (relativeText rel)}"
    | .deny path => s!"\"deny\",\"path\":{quoted (absoluteText path)}"
    | .reject fault => s!"\"reject\",\"reason\":\"{faultName fault}\""
  s!"\{\"input\":{quoted input},\"decision\":{verdict}}\n"

def relativeLine (input : Text) : String :=
  match normalizeRelative input with
  | .ok rel => s!"ok {quoted (relativeText rel)}\n"
  | .error fault => s!"{faultName fault}\n"

def parseRoot (string : String) : Path := (pieces (ofString string)).filter (· ≠ [])

def parsePolicy (policy : Policy) : List String → Option Policy
  | [] => some policy
  | "--allow-all" :: rest => parsePolicy { policy with allowsAll := true } rest
  | "--allow" :: root :: rest =>
    parsePolicy { policy with allowed := policy.allowed ++ [parseRoot root] } rest
  | "--deny" :: root :: rest =>
    parsePolicy { policy with denied := policy.denied ++ [parseRoot root] } rest
  | "--base" :: root :: rest => parsePolicy { policy with givenBase := parseRoot root } rest
  | _ => none

/-- Every line ends in a newline. -/
def eachLine (answer : Text → String) : IO Unit := do
  let stdin ← IO.getStdin
  let stdout ← IO.getStdout
  repeat
    let line ← stdin.getLine
    if line.isEmpty then break
    stdout.putStr (answer (ofString line).dropLast)

def main : List String → IO Unit
  | ["relative"] => eachLine relativeLine
  | "check" :: options =>
    match parsePolicy {} options with
    | some policy => eachLine (checkLine policy)
    | none => throw (.userError "unknown option")
  | _ => throw (.userError "usage: model check OPTION... | model relative")
