// A local stream or error_code is ignored if its function carries on with it, and neither looks at
// it nor gives it away.
#include "engine/ClassFailures.h"

#include "value/IdentifierMatch.h"

namespace cubby
{
namespace
{

// Whether the node only writes to the stream, and nobody looks at the stream that it gives back.
bool onlyWrites(const Outline &outline, const Node &node)
{
    if (node.is(Op::Declare))
        return true;
    if (!node.is(Op::Call) || !node.symbol ||
        !isOneOf(node.symbol->name, "operator<< write put flush close open"))
        return false;
    const Node *user = outline.userOf(node);
    return user ? !user->is(Op::Declare) && onlyWrites(outline, *user) : !outline.isConsumed(node);
}

bool isStreamIgnored(const Outline &outline, const Node &call)
{
    const Node *user = call.is(Op::Construct) ? outline.userOf(call) : &call;
    if (!user || (user != &call && !user->is(Op::Declare)))
        return !user || onlyWrites(outline, *user);
    const Symbol *stream = user->operands[0]->named();
    if (!stream || stream->role != Role::Local || stream->type->is(Shape::Reference))
        return false;
    bool isUsed = false;
    for (const Node *mention : outline.mentions.lookup(stream)) {
        if (!onlyWrites(outline, *mention))
            return false;
        isUsed |= mention != &call && !mention->is(Op::Declare);
    }
    return isUsed;
}

// To hand the code to another call of the library only overwrites it.
bool isCodeIgnored(const Outline &outline, const Symbol *code)
{
    return code && code->role == Role::Local &&
           llvm::all_of(outline.mentions.lookup(code), [](const Node *mention) {
               return mention->is(Op::Declare) ||
                      (mention->is(Op::Call) && mention->symbol &&
                       mentions(mention->symbol->qualifiedName, "filesystem::"));
           });
}

} // namespace

bool isFailureIgnored(const Outline &outline, const Use &use)
{
    const Node &call = *use.site;
    if (use.model->fails == Fails::Stream)
        return isStreamIgnored(outline, call);
    if (!call.operands.empty() && call.operands.back()->type->name == "error_code")
        return isCodeIgnored(outline, call.operands.back()->named());
    return call.number & Muted;
}

} // namespace cubby
