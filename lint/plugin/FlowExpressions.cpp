// The meaning of statements and of names, members and casts. The graph lists every
// subexpression before its parent, so each is evaluated once from values already known.
#include "Flow.h"

#include "Words.h"

using namespace clang;

namespace cubby
{
namespace
{

// The string at a known index of a global table of constant strings, or null.
const Expr *tableEntry(const ArraySubscriptExpr &element, Value index)
{
    const auto *name = dyn_cast<DeclRefExpr>(element.getBase()->IgnoreParenImpCasts());
    const auto *table = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (!table || !index->is(Kind::Number) || !element.getType().isConstQualified())
        return nullptr;
    const auto *list = dyn_cast_or_null<InitListExpr>(table->getAnyInitializer());
    if (!list || !isCharPointer(element.getType()) ||
        static_cast<uint64_t>(index->number) >= list->getNumInits())
        return nullptr;
    return dyn_cast<StringLiteral>(
        list->getInit(static_cast<unsigned>(index->number))->IgnoreParenCasts());
}

// The literal that a string or a string object is made from, or null.
const StringLiteral *literalIn(const Expr &expression)
{
    const Expr *bare = expression.IgnoreImplicit()->IgnoreParenCasts();
    const auto *object = dyn_cast<CXXConstructExpr>(bare);
    return object && object->getNumArgs() ? literalIn(*object->getArg(0))
                                          : dyn_cast<StringLiteral>(bare);
}

// The p of p[i] or *(p + i), or null.
const Expr *indexedPointer(const Expr &access)
{
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(access.IgnoreParens()))
        return element->getBase();
    const auto *target = dyn_cast<UnaryOperator>(access.IgnoreParens());
    const auto *sum =
        target ? dyn_cast<BinaryOperator>(target->getSubExpr()->IgnoreParens()) : nullptr;
    return sum && sum->getOpcode() == BO_Add ? sum->getLHS() : nullptr;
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

bool isCharacterAccess(const Expr &expression)
{
    const Expr *bare = expression.IgnoreParens();
    return bare->getType()->isCharType() && !isa<DeclRefExpr>(bare) && !isa<MemberExpr>(bare);
}

bool isCharPointer(QualType type)
{
    return type->isPointerType() && type->getPointeeType()->isCharType();
}

QualType pointeeBeforeCasts(const Expr *argument)
{
    return QualType(argument->IgnoreParenCasts()->getType()->getPointeeOrArrayElementType(), 0);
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
    if (const auto *otherwise = dyn_cast<CXXDefaultArgExpr>(bare))
        if (const StringLiteral *string = literalIn(*otherwise->getExpr()))
            return evaluate(*string);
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
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression)) {
        Value index = valueOf(element->getIdx());
        if (const Expr *entry = tableEntry(*element, index))
            return evaluate(*entry);
        return offset(valueOf(element->getBase()), index, element->getType(), element);
    }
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
        // The pointer that is indexed may itself be part of the way into a longer string.
        text = terms.choice({text, textOf(indexedPointer(source))});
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

} // namespace cubby
