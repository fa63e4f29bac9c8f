// Joins units into a program: which symbols are one, and which body a call reaches.
#pragma once

#include "code/Code.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <memory>

namespace cubby
{

class Linker
{
public:
    void add(std::unique_ptr<Unit> unit);

    // Sets each symbol's definition, and gives the functions. Call it after the last add().
    const std::vector<const Function *> &link();

private:
    const Function *repeated(const Function &function) const;
    const Function *nearest(const Symbol &symbol, const Unit &from) const;

    std::vector<std::unique_ptr<Unit>> units;
    std::vector<const Function *> functions;
    llvm::StringMap<const Symbol *> symbols;
    llvm::StringMap<llvm::SmallVector<const Function *, 1>> definitions;
};

} // namespace cubby
