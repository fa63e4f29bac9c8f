// Questions about nodes.
#include "code/Code.h"

namespace cubby
{

bool holds(Operator comparison, int64_t left, int64_t right)
{
    if (left == right)
        return comparison == Equal || comparison == LessOrEqual || comparison == GreaterOrEqual;
    if (left < right)
        return comparison == NotEqual || comparison == LessOrEqual || comparison == Less;
    return comparison == NotEqual || comparison == GreaterOrEqual || comparison == Greater;
}

const Node &Node::bare() const
{
    const Node *node = this;
    while (node->is(Op::Cast) || node->is(Op::Read) || node->is(Op::ToBool))
        node = node->operands[0];
    return *node;
}

const Symbol *Node::named() const
{
    return bare().is(Op::Variable) || bare().is(Op::Member) ? bare().symbol : nullptr;
}

bool Node::isCharacterAccess() const
{
    return type->is(Shape::Char) && !is(Op::Variable) && !is(Op::Member);
}

llvm::ArrayRef<const Node *> Node::arguments() const
{
    return llvm::ArrayRef<const Node *>(operands).drop_front((number & HasObject) ? 1 : 0);
}

std::string spellingOf(const Node *node)
{
    if (!node)
        return "";
    if (const Symbol *symbol = node->named())
        return symbol->name;
    const Node &bare = node->bare();
    bool inner = bare.is(Op::Index) || (bare.is(Op::Call) && (bare.number & HasObject)) ||
                 (bare.is(Op::Construct) && !bare.operands.empty());
    return inner ? spellingOf(bare.operands[0]) : "";
}

} // namespace cubby
