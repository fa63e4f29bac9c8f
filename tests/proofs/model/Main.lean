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

def checkLine (decide : Text → Decision) (input : Text) : String :=
  let verdict := match decide input with
    | .allow path root rel =>
      s!"\"allow\",\"path\":{quoted (absoluteText path)},\"root\":{quoted (absoluteText root)}" ++
        s!",\"rel\":{quoted (relativeText rel)}"
    | .deny path => s!"\"deny\",\"path\":{quoted (absoluteText path)}"
    | .readOnly path => s!"\"deny\",\"path\":{quoted (absoluteText path)},\"reason\":\"read-only\""
    | .reject fault => s!"\"reject\",\"reason\":\"{faultName fault}\""
  s!"\{\"input\":{quoted input},\"decision\":{verdict}}\n"

def relativeLine (input : Text) : String :=
  match normalizeRelative input with
  | .ok rel => s!"ok {quoted (relativeText rel)}\n"
  | .error fault => s!"{faultName fault}\n"

def parseRoot (string : String) : Path := (pieces (ofString string)).filter (· ≠ [])

/-- Reads `*`, `?` and plain bytes. git is the judge of the rest of the syntax. -/
def parsePart (name : Text) : Part :=
  if name = ofString "**" then .names
  else .name <| name.map fun byte =>
    if [byte] = ofString "*" then .star else .byte fun other => [byte] = ofString "?" || other = byte

/-- A final `**` is one name or more. -/
def parsePattern (string : String) : Pattern :=
  let names := parseRoot string
  let anchored := string.startsWith "/" || names.length > 1
  let parts := names.map parsePart
  (if anchored then [] else [.names]) ++
    if names.getLast? = some (ofString "**") then parts ++ [.name [.star]] else parts

def parsePolicy (policy : Policy) : List String → Option Policy
  | [] => some policy
  | "--allow-all" :: rest => parsePolicy { policy with allowsAll := true } rest
  | "--allow" :: root :: rest =>
    parsePolicy { policy with allowed := policy.allowed ++ [parseRoot root] } rest
  | "--deny" :: root :: rest =>
    parsePolicy { policy with denied := policy.denied ++ [parseRoot root] } rest
  | "--deny-glob" :: text :: rest =>
    parsePolicy { policy with deniedPatterns := parsePattern text :: policy.deniedPatterns } rest
  | "--read-only" :: root :: rest =>
    parsePolicy { policy with readOnly := parseRoot root :: policy.readOnly } rest
  | "--read-only-glob" :: text :: rest =>
    parsePolicy { policy with readOnlyPatterns := parsePattern text :: policy.readOnlyPatterns } rest
  | "--write" :: rest => parsePolicy policy rest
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
    | some policy =>
      eachLine (checkLine (if options.contains "--write" then policy.decideWrite else policy.decide))
    | none => throw (.userError "unknown option")
  | _ => throw (.userError "usage: model check OPTION... | model relative")
