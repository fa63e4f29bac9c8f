import Lean
import Cubby
/-! Checks what the proofs rest on, since Lean by itself accepts a `sorry` with a mere warning.
Prints each theorem that it has checked. -/
open Lean

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

def isOurs (env : Environment) (name : Name) : Bool :=
  match env.getModuleIdxFor? name with
  | some index => (`Cubby).isPrefixOf env.header.moduleNames[index.toNat]!
  | none => false

def audit : CoreM Unit := do
  let env ← getEnv
  for (name, info) in env.constants.toList.filter (isOurs env ·.1) do
    for used in ← collectAxioms name do
      unless standardAxioms.contains used do throwError "{name} rests on the axiom {used}"
    -- The C is compared with the compiled model, which must be the one that was proven.
    if (Compiler.getImplementedBy? env name).isSome || isExtern env name then
      throwError "{name} runs other code than its definition"
    if info.isTheorem then IO.println s!"theorem {name}"

#eval audit
