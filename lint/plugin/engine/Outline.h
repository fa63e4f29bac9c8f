// What following a failure needs to know about the shape of a function.
#pragma once

#include "code/Code.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <optional>

namespace cubby
{

using Known = std::optional<int64_t>;

Known fixedValue(const Node *node);
bool isErrno(const Node &node);

struct Outline {
    explicit Outline(const Function &analysed);

    // The node that takes this one as an operand, past any conversions, or null.
    const Node *userOf(const Node &node) const;
    // Whether anything depends on the node's value.
    bool isConsumed(const Node &node) const;

    const Function &function;
    std::map<Known, unsigned> returns; // how many return each constant, or something else
    bool returnsTest = false;          // somewhere it returns the result of a comparison
    llvm::DenseMap<const Symbol *, size_t> lastMention; // the position of a block
    // The nodes that have the variable as an operand.
    llvm::DenseMap<const Symbol *, llvm::SmallVector<const Node *, 4>> mentions;

private:
    void noteReturn(const Node *value);
    void mention(const Node *operand, const Node *user, size_t position);

    std::vector<const Node *> parents;
    std::vector<bool> branchedOn;
};

} // namespace cubby
