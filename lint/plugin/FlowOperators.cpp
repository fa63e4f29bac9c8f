// The meaning of operators: pointer arithmetic, open flags, tests of results, and assignment.
#include "Flow.h"

#include "Names.h"

#include <sys/stat.h>

using namespace clang;

namespace cubby
{
namespace
{

std::optional<int64_t> constant(Value value)
{
    return value && value->is(Kind::Number) ? std::optional(value->number) : std::nullopt;
}

bool isDecision(Value value)
{
    return llvm::any_of(alternatives(value), [](Value one) {
        return one->is(Kind::Verdict) || one->is(Kind::Attribute) || one->is(Kind::Test) ||
               one->is(Kind::All) || one->is(Kind::Any);
    });
}

// The signs of x for which "x OP bound" holds, given that results are -1, 0 or 1.
unsigned signsWhere(BinaryOperatorKind op, int64_t bound)
{
    unsigned signs = 0;
    for (int64_t x = -1; x <= 1; x++) {
        bool holds = x == bound  ? op == BO_EQ || op == BO_LE || op == BO_GE
                     : x < bound ? op == BO_NE || op == BO_LE || op == BO_LT
                                 : op == BO_NE || op == BO_GE || op == BO_GT;
        signs |= holds ? 1U << (x + 1) : 0;
    }
    return signs;
}

unsigned knowledgeInMask(int64_t mask)
{
    return mask & 07666 ? Permissions : mask & 0111 ? Runnable : FileType;
}

} // namespace

Value Flow::offset(Value pointers, Value index, QualType pointee, Site site)
{
    return terms.map(pointers, [&](Value pointer) {
        if (!pointee->isCharType() && !pointee->isVoidType()) {
            // An element that is a pointer's target may itself be an array.
            bool again = pointer->is(Kind::Element) && !isa<ArraySubscriptExpr>(site);
            return again ? terms.make(Kind::Element, {pointer->parts[0], terms.opaque(site)})
                         : terms.make(Kind::Element, {pointer, index});
        }
        if (constant(index) == 0)
            return pointer;
        if (pointer->is(Kind::Inside))
            return terms.make(Kind::Inside, {pointer->parts[0], terms.opaque(site)});
        return terms.make(Kind::Inside, {pointer, index});
    });
}

Value Flow::test(Value value, unsigned signs, Site site)
{
    if (constant(value))
        return terms.number((possibleSigns(value) & signs) != 0);
    bool matters = isDecision(value) || state.resolvedAt(value);
    return terms.make(Kind::Test, matters ? value : terms.opaque(site), signs);
}

// A number computed from the operands stays random, or a property of a file, if one of them is.
Value Flow::derived(llvm::ArrayRef<Value> operands, Site site)
{
    Values attributes;
    for (Value operand : operands) {
        if (Value random = randomPart(operand))
            return random;
        attributes.push_back(findPiece(operand, Kind::Attribute));
    }
    Value found = terms.choice(attributes);
    return found ? found : terms.opaque(site);
}

Value Flow::unary(const UnaryOperator &operation)
{
    Value operand = valueOf(operation.getSubExpr());
    if (operation.isIncrementDecrementOp()) {
        Value before = state.load(operand);
        Value after = terms.opaque(&operation);
        if (operation.getType()->isPointerType())
            after = offset(before, after, operation.getType()->getPointeeType(), &operation);
        state.store(operand, after);
        return operation.isPostfix() ? before : operation.isGLValue() ? operand : after;
    }
    if (operation.getOpcode() == UO_LNot)
        return test(operand, Zero, &operation);
    if (operation.getOpcode() != UO_Minus && operation.getOpcode() != UO_Not)
        return operand;
    if (!constant(operand))
        return derived(operand, &operation);
    uint64_t inverted = ~static_cast<uint64_t>(operand->number);
    return terms.number(static_cast<int64_t>(inverted + (operation.getOpcode() == UO_Minus)));
}

void Flow::noteSeparator(Value character)
{
    for (Value one : alternatives(character))
        if (recording && one->is(Kind::Character))
            summary.separators.push_back(one->parts[0]);
}

Value Flow::compare(const BinaryOperator &operation, Value left, Value right)
{
    BinaryOperatorKind op = operation.getOpcode();
    if (constant(left) && !constant(right)) {
        std::swap(left, right);
        op = BinaryOperator::reverseComparisonOp(op);
    }
    if (auto search = searches.find(left);
        search != searches.end() && search->second.first == right)
        record(search->second.second);
    if (constant(right) != 0) {
        noteSeparator(left);
        noteSeparator(right);
    }
    if (Value mode = findPiece(left, Kind::Attribute); mode && constant(right)) {
        if (mode->number == FileType && (right->number == S_IFLNK || right->number == S_IFREG))
            return attribute(mode->parts[0], right->number == S_IFLNK ? Symlink : Regular);
        if (mode->number == Mode)
            return attribute(mode->parts[0], Permissions);
    }
    if (constant(right) && (isDecision(left) || state.resolvedAt(left)))
        return test(left, signsWhere(op, right->number), &operation);
    return test(derived({left, right}, &operation), NonZero, &operation);
}

Value Flow::arithmetic(const BinaryOperator &operation, Value left, Value right)
{
    BinaryOperatorKind op = operation.getOpcode();
    if (operation.isCompoundAssignmentOp())
        op = BinaryOperator::getOpForCompoundAssignment(op);
    if (operation.getType()->isPointerType()) {
        if (!operation.getLHS()->getType()->isPointerType())
            std::swap(left, right);
        return offset(left, op == BO_Add ? right : terms.opaque(&operation),
                      operation.getType()->getPointeeType(), &operation);
    }
    if (op == BO_Or && !isDecision(left) && !isDecision(right))
        return terms.map(left, [&](Value one) {
            return terms.map(right, [&](Value other) {
                return constant(other) ? terms.bits(one, other->number)
                       : constant(one) ? terms.bits(other, one->number)
                                       : terms.bits(one, other->is(Kind::Bits) ? other->number : 0);
            });
        });
    if (Value mode = findPiece(left, Kind::Attribute); mode && op == BO_And && mode->number == Mode)
        return attribute(mode->parts[0], knowledgeInMask(constant(right).value_or(07777)));
    if (!constant(left) || !constant(right) || operation.isCompoundAssignmentOp() ||
        (op != BO_And && op != BO_Add && op != BO_Sub && op != BO_Shr))
        return derived({left, right}, &operation);
    auto one = static_cast<uint64_t>(left->number), other = static_cast<uint64_t>(right->number);
    return terms.number(static_cast<int64_t>(op == BO_And   ? one & other
                                             : op == BO_Add ? one + other
                                             : op == BO_Sub ? one - other
                                                            : one >> (other & 63)));
}

Value Flow::binary(const BinaryOperator &operation)
{
    Value left = valueOf(operation.getLHS());
    Value right = valueOf(operation.getRHS());
    if (operation.isAssignmentOp()) {
        if (operation.isCompoundAssignmentOp())
            right = arithmetic(operation, state.load(left), right);
        assign(*operation.getLHS(), right);
        return operation.isGLValue() ? left : right;
    }
    if (operation.isComparisonOp())
        return compare(operation, left, right);
    if (operation.isLogicalOp())
        return terms.make(operation.getOpcode() == BO_LAnd ? Kind::All : Kind::Any, {left, right});
    return operation.isCommaOp() ? right : arithmetic(operation, left, right);
}

void Flow::assign(const Expr &target, Value value)
{
    if (!isCharacterAccess(target)) {
        state.store(valueOf(&target), value);
        return;
    }
    for (Value place : alternatives(valueOf(&target)))
        storeCharacter(place, value, &target);
}

void Flow::storeCharacter(Value place, Value character, Site site)
{
    std::optional<int64_t> code = constant(character);
    Value random = randomPart(character);
    Value piece = random ? random : !code ? unknownText(site) : nullptr;
    if (!piece)
        piece = terms.literal(std::string(*code != 0, static_cast<char>(*code)), site);
    if (!place->is(Kind::Inside)) {
        state.store(place, piece);
        return;
    }
    Value buffer = place->parts[0];
    Value position = place->parts[1];
    // A path is often cut at a separator to work on a parent, and mended by the same expression.
    llvm::FoldingSetNodeID spelling;
    site->Profile(spelling, unit.context, true);
    Value uncut =
        terms.make(Kind::Field, buffer, 0, nullptr, std::to_string(spelling.ComputeHash()));
    if (Value whole = state.cells.get(uncut); whole && code == '/') {
        state.store(buffer, whole);
    } else if (position->is(Kind::Length) || (code == '/' && !constant(position))) {
        state.write(place, piece, nullptr);
    } else if (code == 0 && position->is(Kind::Opaque)) {
        Value before = state.text(buffer);
        if (position->number == LastSeparator)
            state.store(buffer, parentOf(terms, before));
        if (isOwnStorage(buffer) && findPiece(before, Kind::Literal))
            state.cells.set(uncut, before);
    } else if (!code || code == '/') {
        state.append(buffer, piece, nullptr);
    }
}

} // namespace cubby
