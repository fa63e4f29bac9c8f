// Flow between functions that do not call each other: through globals and members of structures.
#pragma once

#include "value/SymValue.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <tuple>

namespace cubby
{

// The global or member that holds the string at a place, or null.
const void *holderOf(Value place);
// The same for a text that is just what such a place holds.
const void *holderOfText(Value text);

class Holders
{
public:
    explicit Holders(ValueFactory &factory) : values(factory)
    {
    }

    // Notes that some function leaves this text in a global or in a member of a structure.
    void remember(Value place, Value text);

    // The text with its globals and members replaced by what any function leaves in them.
    Value expand(Value text, unsigned depth = 0, const void *within = nullptr);

private:
    struct Held {
        Value texts = nullptr;
        llvm::SmallPtrSet<const void *, 2> fillings;
    };

    Values heldAt(Value place) const;

    ValueFactory &values;
    llvm::DenseMap<const void *, Held> remembered; // by holder, or by the very place
    llvm::DenseMap<std::tuple<Value, unsigned, const void *>, Value> expanded;
};

} // namespace cubby
