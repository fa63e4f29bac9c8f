// Gathered once for a function, so that following each of its failures stays cheap.
#include "engine/Outline.h"

#include "value/IdentifierMatch.h"

namespace cubby
{

Known fixedValue(const Node *node)
{
    return node && node->bare().is(Op::Number) ? Known(node->bare().number) : std::nullopt;
}

bool isErrno(const Node &node)
{
    const Node *call = node.bare().is(Op::Dereference) ? &node.bare().operands[0]->bare() : nullptr;
    return call && call->is(Op::Call) && call->symbol &&
           cubby::mentions(call->symbol->name, "errno __error");
}

Outline::Outline(const Function &analysed)
    : function(analysed), parents(analysed.nodes.size()), branchedOn(analysed.nodes.size())
{
    for (size_t position = 0; position < function.blocks.size(); position++) {
        const Block &block = function.blocks[position];
        for (const Node *node : block.nodes) {
            if (node->is(Op::Return))
                noteReturn(node->operands.empty() ? nullptr : &node->operands[0]->bare());
            if (node->is(Op::Member))
                lastMention[node->symbol] = position;
            for (const Node *operand : node->operands)
                mention(operand, node, position);
        }
        for (const Node *tested : {block.condition, block.switched})
            if (tested)
                branchedOn[tested->id] = true;
    }
}

void Outline::noteReturn(const Node *value)
{
    returns[fixedValue(value)]++;
    returnsTest |= value && (value->isComparison() || value->is(Op::Not));
}

void Outline::mention(const Node *operand, const Node *user, size_t position)
{
    if (!operand->is(Op::Variable)) {
        parents[operand->id] = user;
        return;
    }
    lastMention[operand->symbol] = position;
    mentions[operand->symbol].push_back(user);
}

const Node *Outline::userOf(const Node &node) const
{
    const Node *parent = parents[node.id];
    return parent && &parent->bare() != parent ? userOf(*parent) : parent;
}

bool Outline::isConsumed(const Node &node) const
{
    return parents[node.id] || branchedOn[node.id];
}

} // namespace cubby
