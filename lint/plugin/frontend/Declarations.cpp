// Finds the functions of a translation unit, and the strings that its globals start with.
#include "frontend/Translator.h"

#include "value/IdentifierMatch.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cubby
{
namespace
{

class Collector
{
public:
    explicit Collector(Tables &shared)
        : tables(shared), start(shared.unit.functions.emplace_back()), seeds(shared, start)
    {
        start.unit = &tables.unit;
        start.blocks.emplace_back();
    }

    void collectAll(const DeclContext &scope)
    {
        for (const Decl *declaration : scope.decls())
            if (!tables.sources.isInSystemHeader(declaration->getLocation()))
                collect(*declaration);
    }

private:
    void collect(const Decl &declaration)
    {
        if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
            add(*function);
        } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
            if (variable->hasGlobalStorage())
                seed(variable->getInit(), [&] { return seeds.variable(*variable); });
        } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
            seed(field->getInClassInitializer(),
                 [&] { return seeds.member(seeds.self(), *field, field->getLocation()); });
        } else if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(&declaration)) {
            for (const FunctionDecl *instance : pattern->specializations())
                add(*instance);
        } else if (const auto *family = dyn_cast<ClassTemplateDecl>(&declaration)) {
            for (const DeclContext *instance : family->specializations())
                collectAll(*instance);
        } else if (const auto *ally = dyn_cast<FriendDecl>(&declaration)) {
            if (ally->getFriendDecl())
                collect(*ally->getFriendDecl());
        } else if (const auto *scope = dyn_cast<DeclContext>(&declaration)) {
            collectAll(*scope);
        }
    }

    void add(const FunctionDecl &source)
    {
        if (!source.doesThisDeclarationHaveABody() || !source.getBody() ||
            source.isDependentContext() || source.isInvalidDecl() || !done.insert(&source).second)
            return;
        Function &function = tables.unit.functions.emplace_back();
        function.unit = &tables.unit;
        function.symbol = tables.function(source);
        function.location = tables.locate(source.getLocation());
        function.inHeader = *function.location.file != tables.unit.file;
        for (const Decl *inner : translateBody(tables, source, function))
            collect(*inner);
    }

    // Tables can be huge, so the place is made only for a value that may be a path.
    void seed(const Expr *initialiser, llvm::function_ref<const Node *()> place)
    {
        if (!initialiser || initialiser->isInstantiationDependent())
            return;
        const Expr *bare = initialiser->IgnoreImplicit()->IgnoreParenCasts();
        const auto *string = dyn_cast<StringLiteral>(bare);
        const auto *name = dyn_cast<DeclRefExpr>(bare);
        const auto *object = dyn_cast<CXXConstructExpr>(bare);
        if (const auto *list = dyn_cast<InitListExpr>(bare)) {
            seedAll(*list, place);
        } else if (const auto *lambda = dyn_cast<LambdaExpr>(bare)) {
            add(*lambda->getCallOperator());
        } else if (object && object->getNumArgs()) {
            seed(object->getArg(0), place);
        } else if ((isa<UnaryOperator>(bare) && bare->getType()->isFunctionPointerType()) ||
                   (name && isa<FunctionDecl>(name->getDecl()))) {
            seeds.expression(bare);
        } else if (string ? startsWith(string->getBytes(), "/") ||
                                startsWith(string->getBytes(), "%s/")
                          : (name || isa<CallExpr, ConditionalOperator>(bare)) &&
                                tables.type(initialiser->getType())->isString()) {
            seeds.add(Op::Seed, QualType(), bare->getExprLoc(),
                      {place(), seeds.expression(initialiser)});
        }
    }

    void seedAll(const InitListExpr &list, llvm::function_ref<const Node *()> place)
    {
        const RecordDecl *record = list.getType()->getAsRecordDecl();
        for (unsigned i = 0; !record && i < list.getNumInits(); i++)
            seed(list.getInit(i), place);
        if (record)
            for (const FieldDecl *field : record->fields())
                if (field->getFieldIndex() < list.getNumInits())
                    seed(list.getInit(field->getFieldIndex()),
                         [&] { return seeds.member(place(), *field, list.getExprLoc()); });
    }

    Tables &tables;
    Function &start;
    NodeBuilder seeds;
    llvm::DenseSet<const FunctionDecl *> done;
};

bool isDeclared(ASTContext &context, StringRef name)
{
    return llvm::any_of(context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)),
                        [](const NamedDecl *found) { return !found->isImplicit(); });
}

} // namespace

std::unique_ptr<Unit> translate(ASTContext &context, const Options &options)
{
    auto unit = std::make_unique<Unit>();
    const SourceManager &sources = context.getSourceManager();
    unit->file = realName(sources, sources.getMainFileID());
    unit->strict = options.strict;
    unit->declaresFchmod = isDeclared(context, "fchmod");
    unit->declaresFchown = isDeclared(context, "fchown");
    unit->declaresFileno = isDeclared(context, "fileno");
    Tables tables(context, options, *unit);
    Collector(tables).collectAll(*context.getTranslationUnitDecl());
    return unit;
}

} // namespace cubby
