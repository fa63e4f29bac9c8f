// Reads, choices and statements. Operators, stores and calls have files of their own.
#include "engine/Expressions.h"

#include "effects/Effects.h"
#include "engine/Operators.h"
#include "engine/Outline.h"
#include "engine/Stores.h"
#include "value/IdentifierMatch.h"

namespace cubby
{
namespace
{

// The p of p[i] or *(p + i), or null.
const Node *indexedPointer(const Node &access)
{
    if (access.is(Op::Index))
        return access.operands[0];
    const Node *sum = access.is(Op::Dereference) ? access.operands[0] : nullptr;
    return sum && sum->is(Op::Binary) && sum->number == Add ? sum->operands[0] : nullptr;
}

unsigned knowledgeIn(std::string_view member)
{
    if (!startsWith(member, "st_") && !startsWith(member, "stx_"))
        return 0;
    if (endsWith(member, "_mode"))
        return Mode;
    if (endsWith(member, "_uid"))
        return Owner;
    if (endsWith(member, "_gid"))
        return Permissions;
    if (endsWith(member, "_nlink"))
        return Symlink;
    return endsWith(member, "_ino") ? Identity : Metadata;
}

Value readCharacter(Frame &frame, const Node &source, Value place)
{
    bool indexed = place->is(Kind::Inside) || place->is(Kind::Element);
    Value text = frame.state.text(indexed ? place->parts[0] : place);
    if (Value random = randomPart(text))
        return random;
    // The pointer that is indexed may itself be part of the way into a longer string.
    text = frame.values.choice({text, frame.textOf(indexedPointer(source))});
    return indexed ? frame.values.make(Kind::Character, {text, place->parts[1]}) : nullptr;
}

Value readFrom(Frame &frame, const Node &source, Site site)
{
    State &state = frame.state;
    if (source.is(Op::Member) && source.symbol->has(InSystemHeader) && !source.type->isObject()) {
        if (unsigned knowledge = knowledgeIn(source.symbol->name))
            return attributeOf(frame.values, state.load(frame.valueOf(source.operands[0])),
                               knowledge);
        if (source.symbol->name == "pw_name")
            return frame.values.make(Kind::Predictable, {}, 0, nullptr, "pw_name");
    }
    return frame.values.map(frame.valueOf(&source), [&](Value place) {
        if (source.type->isObject())
            return state.objectAt(place);
        bool indexed = place->is(Kind::Inside) || place->is(Kind::Element);
        if (Value random = indexed ? randomPart(place->parts[1]) : nullptr)
            return random;
        return source.isCharacterAccess() ? readCharacter(frame, source, place)
                                          : frame.load(place, site);
    });
}

Value increment(Frame &frame, const Node &node)
{
    Value place = frame.valueOf(node.operands[0]);
    Value before = frame.state.load(place);
    Value after = frame.values.opaque(&node);
    if (node.type->isPointer())
        after = offsetBy(frame.values, before, after, *node.type->target, &node);
    frame.state.store(place, after);
    return node.number == Postfix ? before : node.isPlace ? place : after;
}

void noteCopy(Frame &frame, const Node &source)
{
    if (const Symbol *global = source.named(); global && global->role == Role::Global)
        frame.copied.insert(global->canonical);
}

Value binary(Frame &frame, const Node &node)
{
    Value left = frame.valueOf(node.operands[0]);
    Value right = frame.valueOf(node.operands[1]);
    if (node.is(Op::Assign)) {
        if (node.number != NoOperator)
            right = arithmetic(frame.values, node, frame.state.load(left), right);
        noteCopy(frame, *node.operands[1]);
        assign(frame, *node.operands[0], right);
        return node.isPlace ? left : right;
    }
    if (node.isComparison())
        return compareValues(frame, node, left, right);
    if (node.number == LogicalAnd || node.number == LogicalOr)
        return frame.values.make(node.number == LogicalAnd ? Kind::All : Kind::Any, {left, right});
    return arithmetic(frame.values, node, left, right);
}

// Where tieArms() stores the result.
Value resultOf(Frame &frame, const Node &conditional)
{
    return frame.values.make(Kind::Variable, {}, Local, &conditional);
}

Value conditional(Frame &frame, const Node &node)
{
    Value either =
        frame.values.choice({frame.valueOf(node.operands[0]), frame.valueOf(node.operands[1])});
    Value tied = frame.state.cells.get(resultOf(frame, node));
    return tied ? tied : frame.values.distinct(either, &node);
}

void declare(Frame &frame, const Node &node)
{
    const Node &target = *node.operands[0];
    Value place = target.is(Op::Variable) ? frame.variable(*target.symbol) : frame.valueOf(&target);
    frame.state.store(place, nullptr);
    if (node.operands.size() == 1)
        return;
    noteCopy(frame, *node.operands[1]);
    initialise(frame, place, *node.operands[1]);
}

// errno is returned only after a failure, so it is not 0.
Value returnedValue(Frame &frame, const Node &result)
{
    bool negated = result.bare().is(Op::Negate);
    if (!isErrno(negated ? *result.bare().operands[0] : result))
        return frame.valueOf(&result);
    Value code = frame.values.opaque(&result);
    frame.state.assume(code, negated ? Negative : Positive);
    return code;
}

} // namespace

void tieArms(Frame &frame, const Node &conditional, States &arms)
{
    if (arms.size() != 2 || arms[0].provedGuards() == arms[1].provedGuards())
        return;
    for (size_t arm = 0; arm < arms.size(); arm++)
        arms[arm].cells.set(resultOf(frame, conditional), frame.valueOf(conditional.operands[arm]));
}

Value evaluate(Frame &frame, const Node &node)
{
    ValueFactory &values = frame.values;
    auto operand = [&](size_t index) { return frame.valueOf(node.operands[index]); };
    switch (node.op) {
    case Op::String:
        return values.literal(*node.text, &node);
    case Op::Member:
        return frame.member(operand(0), *node.symbol);
    case Op::Index:
        return offsetBy(values, operand(0), operand(1), *node.type, &node);
    case Op::Read:
        return readFrom(frame, *node.operands[0], &node);
    case Op::Cast:
    case Op::Address:
    case Op::Dereference:
    case Op::Sequence:
        return operand(0);
    case Op::ToBool:
    case Op::Not:
        return testOf(values, operand(0), node.is(Op::Not) ? Zero : NonZero, &node);
    case Op::Negate:
        return derivedFrom(values, operand(0), &node);
    case Op::Increment:
        return increment(frame, node);
    case Op::Binary:
    case Op::Assign:
        return binary(frame, node);
    case Op::Conditional:
        return conditional(frame, node);
    case Op::Temporary:
        initialise(frame, frame.allocate(&node, nullptr), *node.operands[0]);
        return values.make(Kind::Heap, {}, 0, &node);
    case Op::Call:
    case Op::Construct:
        return performCall(frame, node);
    case Op::Declare:
        declare(frame, node);
        return nullptr;
    case Op::Seed:
        frame.program.holders.remember(operand(0), frame.textOf(node.operands[1]));
        return nullptr;
    case Op::Return:
        frame.returned = node.operands.empty() ? nullptr : returnedValue(frame, *node.operands[0]);
        return nullptr;
    default:
        return nullptr;
    }
}

} // namespace cubby
