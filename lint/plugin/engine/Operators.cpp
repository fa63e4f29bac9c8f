// Operators on values. A test keeps its operand, so that two tests of one flag are known to agree.
#include "engine/Operators.h"

#include "engine/Events.h"

#include <sys/stat.h>

namespace cubby
{
namespace
{

// The signs of x for which "x OP bound" holds, given that results are -1, 0 or 1.
unsigned signsWhere(Operator comparison, int64_t bound)
{
    unsigned signs = 0;
    for (int64_t x = -1; x <= 1; x++)
        signs |= holds(comparison, x, bound) ? 1U << (x + 1) : 0;
    return signs;
}

Operator mirrored(Operator comparison)
{
    return comparison == Less             ? Greater
           : comparison == Greater        ? Less
           : comparison == LessOrEqual    ? GreaterOrEqual
           : comparison == GreaterOrEqual ? LessOrEqual
                                          : comparison;
}

unsigned knowledgeInMask(int64_t mask)
{
    return mask & 07666 ? Permissions : mask & 0111 ? Runnable : FileType;
}

Value ownerIn(Value value)
{
    return value->is(Kind::Attribute) && value->number == Owner ? value : nullptr;
}

Value compareAttribute(ValueFactory &values, const Node &node, Value left, Value right)
{
    Value owner = ownerIn(left) ? left : ownerIn(right);
    if (owner && node.number <= NotEqual && !(left->decides && right->decides))
        return testOf(values, values.make(Kind::SameOwner, owner->parts[0], 0, &node),
                      node.number == Equal ? NonZero : Zero, &node);
    Value mode = constantOf(right) ? findPiece(left, Kind::Attribute) : nullptr;
    if (mode && mode->number == FileType && (right->number == S_IFLNK || right->number == S_IFREG))
        return attributeOf(values, mode->parts[0], right->number == S_IFLNK ? Symlink : Regular);
    return mode && mode->number == Mode ? attributeOf(values, mode->parts[0], Permissions)
                                        : nullptr;
}

Value combineBits(ValueFactory &values, Value left, Value right)
{
    return values.map(left, [&](Value one) {
        return values.map(right, [&](Value other) {
            return constantOf(other) ? values.bits(one, other->number)
                   : constantOf(one) ? values.bits(other, one->number)
                                     : values.bits(one, other->is(Kind::Bits) ? other->number : 0);
        });
    });
}

std::optional<uint64_t> folded(int64_t operation, uint64_t left, uint64_t right)
{
    switch (operation) {
    case BitAnd:
        return left & right;
    case Add:
        return left + right;
    case Subtract:
        return left - right;
    case ShiftRight:
        return left >> (right & 63);
    default:
        return std::nullopt;
    }
}

} // namespace

std::optional<int64_t> constantOf(Value value)
{
    return value && value->is(Kind::Number) ? std::optional(value->number) : std::nullopt;
}

Value offsetInText(ValueFactory &values, Value pointers, Value index, Site site)
{
    return values.map(pointers, [&](Value pointer) {
        if (constantOf(index) == 0)
            return pointer;
        if (pointer->is(Kind::Inside))
            return values.make(Kind::Inside, {pointer->parts[0], values.opaque(site)});
        return values.make(Kind::Inside, {pointer, index});
    });
}

Value offsetBy(ValueFactory &values, Value pointers, Value index, const CType &item, Site site)
{
    if (item.is(Shape::Char) || item.is(Shape::Void))
        return offsetInText(values, pointers, index, site);
    return values.map(pointers, [&](Value pointer) {
        // An element that is a pointer's target may itself be an array.
        bool again = pointer->is(Kind::Element) && !site->is(Op::Index);
        return again ? values.make(Kind::Element, {pointer->parts[0], values.opaque(site)})
                     : values.make(Kind::Element, {pointer, index});
    });
}

Value testOf(ValueFactory &values, Value value, unsigned signs, Site site)
{
    if (std::optional<int64_t> known = constantOf(value))
        return values.number((signs & (*known < 0 ? Negative : *known ? Positive : Zero)) != 0);
    // Tests of choices of tests would multiply with each branch.
    bool nests = value->is(Kind::Choice) && !value->decides &&
                 (findPiece(value, Kind::Test) || findPiece(value, Kind::All) ||
                  findPiece(value, Kind::Any));
    return values.make(Kind::Test, nests ? values.opaque(site) : value, signs);
}

Value derivedFrom(ValueFactory &values, llvm::ArrayRef<Value> operands, Site site)
{
    Values attributes;
    for (Value operand : operands) {
        if (Value random = randomPart(operand))
            return random;
        attributes.push_back(findPiece(operand, Kind::Attribute));
    }
    Value found = values.choice(attributes);
    return found ? found : values.opaque(site);
}

Value attributeOf(ValueFactory &values, Value status, unsigned knowledge)
{
    return values.map(status,
                      [&](Value one) { return values.make(Kind::Attribute, one, knowledge); });
}

Value compareValues(Frame &frame, const Node &node, Value left, Value right)
{
    ValueFactory &values = frame.values;
    auto comparison = static_cast<Operator>(node.number);
    if (constantOf(left) && !constantOf(right)) {
        std::swap(left, right);
        comparison = mirrored(comparison);
    }
    if (auto search = frame.searches.find(left);
        search != frame.searches.end() && search->second.first == right)
        recordComparison(frame, search->second.second);
    if (constantOf(right) != 0) {
        noteSeparator(frame, left);
        noteSeparator(frame, right);
    }
    if (Value type = findPiece(left, Kind::Attribute);
        type && type->parts[0]->is(Kind::Status) && constantOf(right) == S_IFDIR)
        frame.summary.directories.insert(values.plain(type->parts[0]->parts[0]));
    if (Value answer = compareAttribute(values, node, left, right))
        return answer;
    std::optional<int64_t> bound = constantOf(right);
    if (!bound && comparison <= NotEqual)
        for (Value side : {left, right})
            frame.equated.insert(side);
    if (bound && (left->decides || *bound == 0 || *bound == -1))
        return testOf(values, left, signsWhere(comparison, *bound), &node);
    if (!bound || comparison > NotEqual)
        return testOf(values, derivedFrom(values, {left, right}, &node), NonZero, &node);
    return testOf(values, values.make(Kind::Operation, {left, right}, Equal),
                  comparison == Equal ? NonZero : Zero, &node);
}

Value arithmetic(ValueFactory &values, const Node &node, Value left, Value right)
{
    if (!left || !right)
        return nullptr;
    if (node.type->isPointer()) {
        if (!node.operands[0]->type->isPointer())
            std::swap(left, right);
        return offsetBy(values, left, node.number == Add ? right : values.opaque(&node),
                        *node.type->target, &node);
    }
    if (node.number == BitOr && !left->decides && !right->decides)
        return combineBits(values, left, right);
    if (Value mode = findPiece(left, Kind::Attribute);
        mode && node.number == BitAnd && mode->number == Mode)
        return attributeOf(values, mode->parts[0],
                           knowledgeInMask(constantOf(right).value_or(07777)));
    if (constantOf(left) && constantOf(right) && !node.is(Op::Assign))
        if (auto result = folded(node.number, static_cast<uint64_t>(left->number),
                                 static_cast<uint64_t>(right->number)))
            return values.number(static_cast<int64_t>(*result));
    if (node.number == BitAnd && constantOf(right) && left->is(Kind::Content))
        return values.make(Kind::Operation, {left, right}, BitAnd);
    return derivedFrom(values, {left, right}, &node);
}

} // namespace cubby
