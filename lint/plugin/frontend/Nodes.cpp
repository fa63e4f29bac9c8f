// Translates expressions and statements. Constants are folded, and what changes no value is
// dropped.
#include "frontend/Translator.h"

#include "value/IdentifierMatch.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cubby
{
namespace
{

Operator operatorOf(BinaryOperatorKind kind)
{
    constexpr std::pair<BinaryOperatorKind, Operator> Operators[] = {
        {BO_Assign, NoOperator}, {BO_Add, Add},          {BO_Sub, Subtract},
        {BO_And, BitAnd},        {BO_Or, BitOr},         {BO_Shr, ShiftRight},
        {BO_LAnd, LogicalAnd},   {BO_LOr, LogicalOr},    {BO_EQ, Equal},
        {BO_NE, NotEqual},       {BO_LT, Less},          {BO_LE, LessOrEqual},
        {BO_GT, Greater},        {BO_GE, GreaterOrEqual}};
    if (BinaryOperator::isCompoundAssignmentOp(kind))
        kind = BinaryOperator::getOpForCompoundAssignment(kind);
    for (const auto &[known, ours] : Operators)
        if (known == kind)
            return ours;
    return OtherArithmetic;
}

// The expression that a mere wrapper holds, or null.
const Expr *wrapped(const Expr &source)
{
    if (const auto *full = dyn_cast<FullExpr>(&source))
        return full->getSubExpr();
    if (const auto *shared = dyn_cast<OpaqueValueExpr>(&source))
        return shared->getSourceExpr();
    if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&source))
        return temporary->getSubExpr();
    if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&source))
        return temporary->getSubExpr();
    if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&source))
        return rewritten->getSemanticForm();
    if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(&source))
        return list->getSubExpr();
    if (const auto *parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&source))
        return parameter->getReplacement();
    const auto *member = dyn_cast<CXXDefaultInitExpr>(&source);
    return member ? member->getExpr() : nullptr;
}

// Whether the literal is __FILE__, which names the source and not a file that the program uses.
bool isSourceName(const StringLiteral &string, const SourceManager &sources)
{
    SourceLocation start = string.getBeginLoc();
    if (!start.isMacroID() || !sources.isWrittenInScratchSpace(sources.getSpellingLoc(start)))
        return false;
    SourceLocation main = sources.getLocForStartOfFile(sources.getMainFileID());
    return llvm::any_of(std::array{start, main}, [&](SourceLocation location) {
        PresumedLoc presumed = sources.getPresumedLoc(location);
        return presumed.isValid() && startsWith(string.getBytes(), presumed.getFilename());
    });
}

// The initialiser of a global that never changes, or null.
const Expr *fixedValueOf(const Expr &source)
{
    const auto *name = dyn_cast<DeclRefExpr>(source.IgnoreParenImpCasts());
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (!variable || !variable->hasGlobalStorage() ||
        !variable->getType().isConstant(variable->getASTContext()))
        return nullptr;
    return variable->getAnyInitializer();
}

} // namespace

Node &NodeBuilder::make(Op op, QualType type)
{
    Node &node = function.nodes.emplace_back();
    node.op = op;
    node.id = static_cast<uint32_t>(function.nodes.size() - 1);
    node.type = tables.type(type);
    return node;
}

Node &NodeBuilder::add(Op op, QualType type, SourceLocation at, ArrayRef<const Node *> operands)
{
    Node &node = make(op, type);
    node.location = tables.locate(at);
    node.operands.assign(operands.begin(), operands.end());
    function.blocks.back().nodes.push_back(&node);
    return node;
}

Node &NodeBuilder::add(Op op, const Expr &source, ArrayRef<const Node *> operands)
{
    Node &node = add(op, source.getType(), source.getExprLoc(), operands);
    node.isPlace = source.isGLValue();
    return node;
}

const Node *NodeBuilder::number(int64_t value, QualType type)
{
    const Node *&leaf = leaves[{tables.type(type), value}];
    if (leaf)
        return leaf;
    Node &node = make(Op::Number, type);
    node.number = value;
    return leaf = &node;
}

const Node *NodeBuilder::variable(const VarDecl &declaration)
{
    const Symbol *symbol = tables.variable(declaration);
    const Node *&leaf = leaves[{symbol, 0}];
    if (leaf)
        return leaf;
    Node &node = make(Op::Variable, declaration.getType().getNonReferenceType());
    node.symbol = symbol;
    return leaf = &node;
}

const Node *NodeBuilder::self()
{
    const Node *&leaf = leaves[{this, 0}];
    return leaf ? leaf : leaf = &make(Op::This, tables.context.VoidPtrTy);
}

// The members of a union are all one place.
const Node *NodeBuilder::member(const Node *object, const FieldDecl &field, SourceLocation at)
{
    bool overlaps = field.getParent()->isUnion();
    Node &node =
        add(overlaps ? Op::Cast : Op::Member, field.getType().getNonReferenceType(), at, object);
    node.symbol = overlaps ? nullptr : tables.field(field);
    return &node;
}

// Null unless the expression is an integer that the compiler can work out.
const Node *NodeBuilder::constant(const Expr &source)
{
    Expr::EvalResult result;
    if (source.isValueDependent() || !source.getType()->isIntegralOrEnumerationType() ||
        !source.EvaluateAsInt(result, tables.context))
        return nullptr;
    return number(result.Val.getInt().extOrTrunc(64).getSExtValue(), source.getType());
}

const Node *NodeBuilder::string(const StringLiteral &source)
{
    if (isSourceName(source, tables.sources))
        return &add(Op::Unknown, source);
    Location spelt = tables.locate(tables.sources.getSpellingLoc(source.getBeginLoc()));
    Node &node = add(Op::String, source);
    node.text = tables.string(source.getBytes().take_until([](char c) { return c == '\0'; }));
    if (!spelt.file->empty())
        node.number = static_cast<int64_t>(std::hash<std::string>()(*spelt.file) + spelt.offset);
    return &node;
}

const Node *NodeBuilder::reference(const DeclRefExpr &source)
{
    if (const auto *target = dyn_cast<FunctionDecl>(source.getDecl())) {
        Node &node = add(Op::FunctionAddress, source);
        node.symbol = tables.function(*target);
        return &node;
    }
    const auto *declaration = dyn_cast<VarDecl>(source.getDecl());
    if (!declaration)
        return constant(source);
    const Expr *fixed = fixedValueOf(source);
    const auto *text = fixed ? dyn_cast<StringLiteral>(fixed->IgnoreParenCasts()) : nullptr;
    return text ? string(*text) : variable(*declaration);
}

const Node *NodeBuilder::element(const ArraySubscriptExpr &source)
{
    const Node *base = expression(source.getBase());
    const Node *index = expression(source.getIdx());
    const auto *table = dyn_cast_or_null<InitListExpr>(fixedValueOf(*source.getBase()));
    auto position = static_cast<uint64_t>(index->number);
    if (table && index->is(Op::Number) && position < table->getNumInits() &&
        source.getType()->isPointerType())
        if (const auto *entry = dyn_cast<StringLiteral>(
                table->getInit(static_cast<unsigned>(position))->IgnoreParenCasts()))
            return string(*entry);
    return &add(Op::Index, source, {base, index});
}

const Node *NodeBuilder::convert(const CastExpr &source)
{
    const Node *operand = expression(source.getSubExpr());
    switch (source.getCastKind()) {
    case CK_LValueToRValue:
        if (const Node *fixed = fixedValueOf(source) ? constant(source) : nullptr)
            return fixed;
        return &add(Op::Read, source, operand);
    case CK_IntegralToBoolean:
    case CK_PointerToBoolean:
        return operand->is(Op::Number) ? number(operand->number != 0, source.getType())
                                       : &add(Op::ToBool, source, operand);
    case CK_ToVoid:
        return number(0, source.getType());
    default:
        break;
    }
    if (operand->is(Op::Number))
        return number(operand->number, source.getType());
    bool retypes = source.getCastKind() == CK_BitCast ||
                   source.getCastKind() == CK_IntegralToPointer ||
                   source.getCastKind() == CK_PointerToIntegral;
    return retypes ? &add(Op::Cast, source, operand) : operand;
}

const Node *NodeBuilder::unary(const UnaryOperator &source)
{
    const Node *operand = expression(source.getSubExpr());
    if (const Node *folded = operand->is(Op::Number) ? constant(source) : nullptr)
        return folded;
    if (source.isIncrementDecrementOp()) {
        Node &node = add(Op::Increment, source, operand);
        node.number = source.isPostfix() ? Postfix : Prefix;
        return &node;
    }
    switch (source.getOpcode()) {
    case UO_AddrOf:
        return &add(Op::Address, source, operand);
    case UO_Deref:
        return &add(Op::Dereference, source, operand);
    case UO_LNot:
        return &add(Op::Not, source, operand);
    case UO_Minus:
    case UO_Not:
        return &add(Op::Negate, source, operand);
    default:
        return operand;
    }
}

const Node *NodeBuilder::binary(const BinaryOperator &source)
{
    const Node *left = expression(source.getLHS());
    const Node *right = expression(source.getRHS());
    if (source.isCommaOp())
        return right;
    bool fixed = left->is(Op::Number) && right->is(Op::Number);
    if (const Node *folded = fixed ? constant(source) : nullptr)
        return folded;
    Node &node = add(source.isAssignmentOp() ? Op::Assign : Op::Binary, source, {left, right});
    node.number = operatorOf(source.getOpcode());
    return &node;
}

const Node *NodeBuilder::list(const InitListExpr &source)
{
    const RecordDecl *record = source.getType()->getAsRecordDecl();
    const Type *item = source.getType()->getArrayElementTypeNoTypeQual();
    if (source.getNumInits() == 1 && (source.isStringLiteralInit() || source.isTransparent() ||
                                      (record ? record->isUnion() : !item)))
        return expression(source.getInit(0));
    SmallVector<const Node *, 8> items;
    if (record) {
        const auto *derived = dyn_cast<CXXRecordDecl>(record);
        unsigned index = derived ? derived->getNumBases() : 0;
        for (const FieldDecl *field : record->fields()) {
            if (index >= source.getNumInits() || (field->isBitField() && !field->getIdentifier()))
                continue;
            const Expr *value = source.getInit(index++);
            if (!value || isa<ImplicitValueInitExpr>(value))
                continue;
            Node &entry = add(Op::Designate, *value, expression(value));
            entry.symbol = tables.field(*field);
            items.push_back(&entry);
        }
    } else if (item && !item->isArithmeticType()) {
        for (const Expr *value : source.inits())
            items.push_back(expression(value));
    }
    return &add(Op::List, source, items);
}

int64_t NodeBuilder::mutedAt(SourceLocation location) const
{
    const SourceManager &sources = tables.sources;
    for (SourceRange range : muted)
        if (sources.isPointWithin(sources.getFileLoc(location),
                                  sources.getFileLoc(range.getBegin()),
                                  sources.getFileLoc(range.getEnd())))
            return Muted;
    return 0;
}

const Node *NodeBuilder::call(const CallExpr &source)
{
    const FunctionDecl *target = source.getDirectCallee();
    SmallVector<const Node *, 8> operands;
    const auto *method = dyn_cast<CXXMemberCallExpr>(&source);
    if (method)
        operands.push_back(expression(method->getImplicitObjectArgument()));
    for (const Expr *argument : source.arguments())
        operands.push_back(expression(argument));
    Node &node = add(Op::Call, source, operands);
    node.symbol = target ? tables.function(*target) : nullptr;
    node.number = mutedAt(source.getExprLoc());
    if (method || (isa<CXXOperatorCallExpr>(source) && isa_and_nonnull<CXXMethodDecl>(target)))
        node.number |= HasObject;
    return &node;
}

const Node *NodeBuilder::construct(const CXXConstructExpr &source)
{
    SmallVector<const Node *, 8> operands;
    for (const Expr *argument : source.arguments())
        operands.push_back(expression(argument));
    Node &node = add(Op::Construct, source, operands);
    node.symbol = tables.function(*source.getConstructor());
    node.number = mutedAt(source.getExprLoc());
    return &node;
}

// Every call shares the expression, so it is not evaluated here: only a constant is kept.
const Node *NodeBuilder::defaultArgument(const Expr &source)
{
    const Expr *bare = source.IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *object = dyn_cast<CXXConstructExpr>(bare))
        return object->getNumArgs() ? defaultArgument(*object->getArg(0)) : nullptr;
    const auto *text = dyn_cast<StringLiteral>(bare);
    return text ? string(*text) : constant(source);
}

const Node *NodeBuilder::translate(const Expr &source)
{
    if (const auto *cast = dyn_cast<CastExpr>(&source))
        return convert(*cast);
    if (const auto *name = dyn_cast<DeclRefExpr>(&source))
        return reference(*name);
    if (const auto *operation = dyn_cast<BinaryOperator>(&source))
        return binary(*operation);
    if (const auto *operation = dyn_cast<UnaryOperator>(&source))
        return unary(*operation);
    if (const auto *made = dyn_cast<CallExpr>(&source))
        return call(*made);
    if (const auto *access = dyn_cast<MemberExpr>(&source)) {
        if (const auto *shared = dyn_cast<VarDecl>(access->getMemberDecl()))
            return variable(*shared);
        const auto *field = dyn_cast<FieldDecl>(access->getMemberDecl());
        return field ? member(expression(access->getBase()), *field, source.getExprLoc()) : nullptr;
    }
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&source))
        return element(*subscript);
    if (const auto *text = dyn_cast<StringLiteral>(&source))
        return string(*text);
    if (const auto *either = dyn_cast<AbstractConditionalOperator>(&source))
        return &add(Op::Conditional, source,
                    {expression(either->getTrueExpr()), expression(either->getFalseExpr())});
    if (const auto *block = dyn_cast<StmtExpr>(&source))
        return &add(Op::Sequence, source,
                    expression(dyn_cast_or_null<Expr>(block->getSubStmt()->body_back())));
    if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&source))
        return &add(Op::Temporary, source, expression(literal->getInitializer()));
    if (const auto *items = dyn_cast<InitListExpr>(&source))
        return list(*items);
    if (const auto *object = dyn_cast<CXXConstructExpr>(&source))
        return construct(*object);
    if (const auto *otherwise = dyn_cast<CXXDefaultArgExpr>(&source))
        return defaultArgument(*otherwise->getExpr());
    if (const Expr *content = wrapped(source))
        return expression(content);
    if (const auto *lambda = dyn_cast<LambdaExpr>(&source))
        inner.push_back(lambda->getCallOperator());
    if (isa<CXXThisExpr>(source))
        return self();
    if (isa<CXXThrowExpr>(source))
        return &add(Op::Throw, source);
    if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(source))
        return number(0, source.getType());
    return isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr>(
               source)
               ? constant(source)
               : nullptr;
}

const Node *NodeBuilder::expression(const Expr *source)
{
    if (!source)
        return number(0, tables.context.VoidTy);
    source = source->IgnoreParens();
    if (const Node *done = nodes.lookup(source))
        return done;
    const Node *node = translate(*source);
    node = node ? node : &add(Op::Unknown, *source);
    return nodes[source] = node;
}

void NodeBuilder::leave(const ReturnStmt &source)
{
    const Expr *value = source.getRetValue();
    const Node *result = value ? expression(value) : nullptr;
    Node &node = add(Op::Return, tables.context.VoidTy, source.getReturnLoc());
    if (!result)
        return;
    node.operands.push_back(result);
    if (result->is(Op::Number))
        node.text = tables.string(
            Lexer::getSourceText(tables.sources.getExpansionRange(value->getSourceRange()),
                                 tables.sources, tables.context.getLangOpts())
                .take_front(64));
}

void NodeBuilder::statement(const Stmt &source)
{
    if (const auto *exit = dyn_cast<ReturnStmt>(&source))
        return leave(*exit);
    if (const auto *value = dyn_cast<Expr>(&source)) {
        // The name of a function that is called is not a use of its address. If it is one, whatever
        // takes the address translates it.
        const Expr *bare = value->IgnoreParenImpCasts();
        const auto *name = dyn_cast<DeclRefExpr>(bare);
        if (!name || !isa<FunctionDecl>(name->getDecl()))
            expression(value);
        return;
    }
    const auto *declarations = dyn_cast<DeclStmt>(&source);
    if (!declarations)
        return;
    for (const Decl *declaration : declarations->decls()) {
        const auto *local = dyn_cast<VarDecl>(declaration);
        if (!local || !local->hasLocalStorage())
            continue;
        SmallVector<const Node *, 2> operands{variable(*local)};
        if (local->hasInit())
            operands.push_back(expression(local->getInit()));
        add(Op::Declare, tables.context.VoidTy, local->getLocation(), operands);
    }
}

} // namespace cubby
