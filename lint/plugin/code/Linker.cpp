// Joins units into a program. A compilation database often holds several programs, so one name
// may have several bodies.
#include "code/Linker.h"

#include "llvm/Support/Path.h"

namespace cubby
{
namespace
{

// How many directories, from the top, two files have in common.
std::ptrdiff_t commonDirectories(llvm::StringRef one, llvm::StringRef other)
{
    namespace path = llvm::sys::path;
    one = path::parent_path(one);
    other = path::parent_path(other);
    auto differ =
        std::mismatch(path::begin(one), path::end(one), path::begin(other), path::end(other));
    return std::distance(path::begin(one), differ.first);
}

bool isSamePlace(const Function &one, const Function &other)
{
    return one.location.offset == other.location.offset &&
           *one.location.file == *other.location.file;
}

// A declaration in old C need not list the parameters.
bool agree(const Symbol &declared, const Symbol &defined)
{
    auto isAlike = [](const Symbol *one, const Symbol *other) {
        return one->type->isCharPointer() == other->type->isCharPointer();
    };
    return declared.parameters.empty() ||
           std::equal(declared.parameters.begin(), declared.parameters.end(),
                      defined.parameters.begin(), defined.parameters.end(), isAlike);
}

} // namespace

// The earlier copy of a header's function, or null. Macros may give each file another body.
const Function *Linker::repeated(const Function &function) const
{
    auto found = definitions.find(function.symbol->key);
    if (function.inHeader && found != definitions.end())
        for (const Function *other : found->second)
            if (isSamePlace(function, *other) && function.nodes.size() == other->nodes.size())
                return other;
    return nullptr;
}

void Linker::add(std::unique_ptr<Unit> unit)
{
    for (const Symbol &symbol : unit->symbols)
        symbol.canonical =
            symbol.key.empty() ? &symbol : symbols.try_emplace(symbol.key, &symbol).first->second;
    for (Function &function : unit->functions) {
        const Symbol *symbol = function.symbol;
        if (const Function *earlier = symbol ? repeated(function) : nullptr) {
            symbol->definition = earlier;
            function = Function();
            continue;
        }
        functions.push_back(&function);
        if (symbol)
            symbol->definition = &function;
        if (symbol && !symbol->key.empty())
            definitions[symbol->key].push_back(&function);
    }
    units.push_back(std::move(unit));
}

// The body in the nearest directory. Where two are equally near, neither is taken.
const Function *Linker::nearest(const Symbol &symbol, const Unit &from) const
{
    auto bodies = definitions.lookup(symbol.key);
    llvm::erase_if(bodies, [&](const Function *body) { return !agree(symbol, *body->symbol); });
    if (bodies.empty())
        return nullptr;
    const Function *best = bodies[0];
    bool tied = false;
    for (const Function *other : llvm::drop_begin(bodies, 1)) {
        std::ptrdiff_t lead = commonDirectories(other->unit->file, from.file) -
                              commonDirectories(best->unit->file, from.file);
        tied = lead == 0 ? tied || !isSamePlace(*best, *other) : tied && lead < 0;
        best = lead > 0 ? other : best;
    }
    return tied ? nullptr : best;
}

const std::vector<const Function *> &Linker::link()
{
    for (const std::unique_ptr<Unit> &unit : units)
        for (const Symbol &symbol : unit->symbols)
            if (symbol.role == Role::Function && !symbol.definition && symbol.has(External))
                symbol.definition = nearest(symbol, *unit);
    return functions;
}

} // namespace cubby
