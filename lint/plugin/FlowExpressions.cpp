// The meaning of statements and of expressions other than calls. The graph lists every
// subexpression before its parent, so each is evaluated once from values already known.
#include "Flow.h"

#include "Names.h"
#include "Words.h"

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

bool isCharacterAccess(const Expr &expression)
{
    const Expr *bare = expression.IgnoreParens();
    return bare->getType()->isCharType() && !isa<DeclRefExpr>(bare) && !isa<MemberExpr>(bare);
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

unsigned knowledgeIn(std::string_view member)
{
    if (!startsWith(member, "st_") && !startsWith(member, "stx_"))
        return 0;
    if (endsWith(member, "_mode"))
        return Mode;
    if (endsWith(member, "_uid") || endsWith(member, "_gid"))
        return Owner;
    if (endsWith(member, "_nlink"))
        return Symlink;
    return endsWith(member, "_ino") ? Identity : Metadata;
}

} // namespace

bool isCharPointer(QualType type)
{
    return type->isPointerType() && type->getPointeeType()->isCharType();
}

void Flow::execute(const Stmt &statement)
{
    if (const auto *expression = dyn_cast<Expr>(&statement)) {
        Value value = evaluate(*expression);
        values[expression] = value;
    } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
        returned = valueOf(exit->getRetValue());
    } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
        for (const Decl *declaration : declarations->decls()) {
            const auto *variable = dyn_cast<VarDecl>(declaration);
            if (!variable || !variable->hasLocalStorage())
                continue;
            state.store(unit.variable(*variable), nullptr);
            if (variable->hasInit())
                initialise(unit.variable(*variable), *variable->getInit());
        }
    }
}

void Flow::initialise(Value place, const Expr &initialiser)
{
    const auto *list = dyn_cast<InitListExpr>(initialiser.IgnoreImplicit());
    if (!list) {
        if (!isa<ImplicitValueInitExpr>(initialiser))
            state.store(place, valueOf(&initialiser));
    } else if (list->getNumInits() == 1 && (list->isStringLiteralInit() || list->isTransparent())) {
        initialise(place, *list->getInit(0));
    } else if (const RecordDecl *record = list->getType()->getAsRecordDecl()) {
        const auto *derivedClass = dyn_cast<CXXRecordDecl>(record);
        unsigned index = derivedClass ? derivedClass->getNumBases() : 0;
        for (const FieldDecl *field : record->fields())
            if (index < list->getNumInits() && !(field->isBitField() && field->getName().empty()))
                initialise(unit.member(place, *field), *list->getInit(index++));
    } else if (const ArrayType *array = list->getType()->getAsArrayTypeUnsafe()) {
        Values items;
        for (unsigned i = 0; i < list->getNumInits(); i++) {
            if (array->getElementType()->isRecordType() && !isStringClass(array->getElementType()))
                initialise(terms.make(Kind::Element, {place, terms.number(i)}), *list->getInit(i));
            else if (!array->getElementType()->isArithmeticType())
                items.push_back(valueOf(list->getInit(i)));
        }
        if (!items.empty())
            state.store(place, terms.make(Kind::List, items));
    }
}

Value Flow::valueOf(const Expr *expression)
{
    if (!expression)
        return nullptr;
    const Expr *bare = expression->IgnoreParens();
    if (Value value = values.lookup(bare))
        return value;
    // Wrappers that the graph leaves out.
    if (const auto *full = dyn_cast<FullExpr>(bare))
        return valueOf(full->getSubExpr());
    if (const auto *shared = dyn_cast<OpaqueValueExpr>(bare))
        return valueOf(shared->getSourceExpr());
    return terms.opaque(bare);
}

Value Flow::textOf(const Expr *expression)
{
    return state.text(valueOf(expression));
}

Value Flow::evaluate(const Expr &expression)
{
    if (const auto *cast = dyn_cast<CastExpr>(&expression))
        return convert(*cast);
    if (const auto *name = dyn_cast<DeclRefExpr>(&expression))
        return reference(*name);
    if (const auto *operation = dyn_cast<BinaryOperator>(&expression))
        return binary(*operation);
    if (const auto *operation = dyn_cast<UnaryOperator>(&expression))
        return unary(*operation);
    if (const auto *call = dyn_cast<CallExpr>(&expression))
        return callExpression(*call);
    if (const auto *member = dyn_cast<MemberExpr>(&expression)) {
        if (const auto *shared = dyn_cast<VarDecl>(member->getMemberDecl()))
            return unit.variable(*shared);
        const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
        return field ? unit.member(valueOf(member->getBase()), *field) : nullptr;
    }
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression))
        return offset(valueOf(element->getBase()), valueOf(element->getIdx()), element->getType(),
                      element);
    if (const auto *string = dyn_cast<StringLiteral>(&expression)) {
        std::string_view bytes = string->getBytes();
        return terms.literal(bytes.substr(0, bytes.find('\0')), string);
    }
    if (const auto *either = dyn_cast<AbstractConditionalOperator>(&expression))
        return terms.choice({valueOf(either->getTrueExpr()), valueOf(either->getFalseExpr())});
    if (const auto *block = dyn_cast<StmtExpr>(&expression))
        return valueOf(dyn_cast_or_null<Expr>(block->getSubStmt()->body_back()));
    if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expression)) {
        Value place = terms.make(Kind::Heap, {}, 0, literal);
        initialise(place, *literal->getInitializer());
        return place;
    }
    if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
        return construct(*construction);
    if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression))
        return valueOf(temporary->getSubExpr());
    if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&expression))
        return valueOf(temporary->getSubExpr());
    if (isa<CXXThisExpr>(expression))
        return terms.make(Kind::This);
    if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expression))
        return terms.number(0);
    Expr::EvalResult result;
    if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr>(
            expression) &&
        !expression.isValueDependent() && expression.EvaluateAsInt(result, unit.context))
        return terms.number(static_cast<int64_t>(result.Val.getInt().getLimitedValue()));
    return nullptr;
}

Value Flow::reference(const DeclRefExpr &expression)
{
    if (const auto *enumerator = dyn_cast<EnumConstantDecl>(expression.getDecl()))
        return terms.number(enumerator->getInitVal().extOrTrunc(64).getSExtValue());
    const auto *variable = dyn_cast<VarDecl>(expression.getDecl());
    if (!variable)
        return nullptr;
    Value place = unit.variable(*variable);
    const Expr *initialiser = variable->getAnyInitializer();
    if (variable->hasGlobalStorage() && initialiser && !initialiser->isValueDependent() &&
        variable->getType().isConstant(unit.context)) {
        Expr::EvalResult result;
        if (const auto *string = dyn_cast<StringLiteral>(initialiser->IgnoreParenCasts()))
            return evaluate(*string);
        if (variable->getType()->isIntegerType() &&
            initialiser->EvaluateAsInt(result, unit.context))
            state.cells.set(place, terms.number(result.Val.getInt().extOrTrunc(64).getSExtValue()));
    }
    return variable->getType()->isReferenceType() ? state.load(place) : place;
}

Value Flow::attribute(Value status, unsigned knowledge)
{
    Value made =
        terms.map(status, [&](Value one) { return terms.make(Kind::Attribute, one, knowledge); });
    if (recording && (knowledge & (Owner | Permissions | Identity)))
        llvm::append_range(summary.attributes, alternatives(made));
    return made;
}

Value Flow::readMember(const MemberExpr &member)
{
    std::string_view name = member.getMemberDecl()->getName();
    if (unsigned knowledge = knowledgeIn(name))
        return attribute(state.load(valueOf(member.getBase())), knowledge);
    if (name == "pw_name")
        return terms.make(Kind::Predictable, {}, 0, nullptr, name);
    return state.load(valueOf(&member));
}

Value Flow::read(const Expr &source)
{
    Value places = valueOf(&source);
    if (const auto *member = dyn_cast<MemberExpr>(source.IgnoreParens());
        member && member->getMemberDecl()->getIdentifier() && !source.getType()->isRecordType())
        return readMember(*member);
    return terms.map(places, [&](Value place) {
        if (source.getType()->isRecordType())
            return findPiece(state.cells.get(place), Kind::Status) ? state.cells.get(place) : place;
        bool indexed = place->is(Kind::Inside) || place->is(Kind::Element);
        if (Value random = indexed ? randomPart(place->parts[1]) : nullptr)
            return random;
        if (!isCharacterAccess(source))
            return state.load(place);
        Value text = state.text(indexed ? place->parts[0] : place);
        if (Value random = randomPart(text))
            return random;
        return indexed ? terms.make(Kind::Character, text) : nullptr;
    });
}

Value Flow::convert(const CastExpr &cast)
{
    const Expr *operand = cast.getSubExpr();
    switch (cast.getCastKind()) {
    case CK_LValueToRValue:
        return read(*operand);
    case CK_IntegralToBoolean:
    case CK_PointerToBoolean:
        return test(valueOf(operand), NonZero, &cast);
    case CK_FunctionToPointerDecay:
    case CK_ToVoid:
        return nullptr;
    default:
        return valueOf(operand);
    }
}

Value Flow::offset(Value pointers, Value index, QualType pointee, Site site)
{
    return terms.map(pointers, [&](Value pointer) {
        bool moved = pointer->is(Kind::Inside) || pointer->is(Kind::Element);
        if (!pointee->isCharType() && !pointee->isVoidType()) {
            // An element that is a pointer's target may itself be an array.
            bool again = pointer->is(Kind::Element) && !isa<ArraySubscriptExpr>(site);
            return again ? terms.make(Kind::Element, {pointer->parts[0], terms.opaque(site)})
                         : terms.make(Kind::Element, {pointer, index});
        }
        if (constant(index) == 0)
            return pointer;
        if (moved && pointer->is(Kind::Inside))
            return terms.make(Kind::Inside, {pointer->parts[0], terms.opaque(site)});
        return terms.make(Kind::Inside, {pointer, index});
    });
}

Value Flow::test(Value value, unsigned signs, Site site)
{
    if (constant(value))
        return terms.number((possibleSigns(value) & signs) != 0);
    return terms.make(Kind::Test, isDecision(value) ? value : terms.opaque(site), signs);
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
    if (constant(right) && isDecision(left))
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
    if (position->is(Kind::Length))
        state.write(place, piece, nullptr);
    else if (code == 0 && position->is(Kind::Opaque) && position->number == LastSeparator)
        state.store(buffer, parentOf(terms, state.text(buffer)));
    else if (code == '/' || !code)
        state.append(buffer, piece, nullptr);
}

} // namespace cubby
