// Analyses a translation unit: finds the functions that matter, helpers first, then runs the
// checks.
#include "Checks.h"
#include "Flow.h"
#include "Words.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cubby
{
namespace
{

struct Function {
    std::vector<const FunctionDecl *> calls;
    bool handlesFiles = false;
    bool visited = false;
};

class Driver
{
public:
    explicit Driver(Unit &shared) : unit(shared)
    {
    }

    void run()
    {
        collectAll(*unit.context.getTranslationUnitDecl());
        if (llvm::none_of(functions, [](const auto &entry) { return entry.second.handlesFiles; }))
            return;
        for (const auto &entry : functions)
            analyseWithHelpers(entry.first);
        for (const FunctionDecl *function : taken)
            if (auto found = summaries.find(function->getDefinition()); found != summaries.end())
                found->second->isEntry = true;
    }

private:
    void collectAll(const DeclContext &scope)
    {
        for (const Decl *declaration : scope.decls())
            if (!unit.context.getSourceManager().isInSystemHeader(declaration->getLocation()))
                collect(*declaration);
    }

    void collect(const Decl &declaration)
    {
        if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
            add(*function);
        } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
            Function outside;
            seed(*variable);
            scan(variable->getInit(), outside);
        } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
            seed(unit.member(unit.program.terms.make(Kind::This), *field),
                 field->getInClassInitializer());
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

    void add(const FunctionDecl &function)
    {
        if (!function.doesThisDeclarationHaveABody() || !function.getBody() ||
            function.isDependentContext() || function.isInvalidDecl() || functions.count(&function))
            return;
        Function found;
        scan(function.getBody(), found);
        if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
            for (const CXXCtorInitializer *initialiser : constructor->inits())
                scan(initialiser->getInit(), found);
        functions[&function] = std::move(found);
    }

    void seed(const VarDecl &variable)
    {
        if (variable.hasGlobalStorage())
            seed(unit.variable(variable), variable.getInit());
    }

    // Remembers the strings that a global or a member starts with.
    void seed(Value place, const Expr *initialiser)
    {
        if (!initialiser)
            return;
        Terms &terms = unit.program.terms;
        const Expr *bare = initialiser->IgnoreImplicit()->IgnoreParenCasts();
        if (const auto *string = dyn_cast<StringLiteral>(bare)) {
            std::string_view bytes = string->getBytes();
            if (startsWith(bytes, "/") || startsWith(bytes, "%s/"))
                unit.program.remember(place, terms.literal(bytes, string));
        } else if (const auto *name = dyn_cast<DeclRefExpr>(bare)) {
            if (const auto *other = dyn_cast<VarDecl>(name->getDecl()))
                unit.program.remember(place, terms.make(Kind::Text, unit.variable(*other)));
        } else if (const auto *object = dyn_cast<CXXConstructExpr>(bare)) {
            seed(place, object->getNumArgs() ? object->getArg(0) : nullptr);
        } else if (const auto *list = dyn_cast<InitListExpr>(bare)) {
            const RecordDecl *record = list->getType()->getAsRecordDecl();
            for (unsigned i = 0; !record && i < list->getNumInits(); i++)
                seed(place, list->getInit(i));
            if (record)
                for (const FieldDecl *field : record->fields())
                    if (field->getFieldIndex() < list->getNumInits())
                        seed(unit.member(place, *field), list->getInit(field->getFieldIndex()));
        }
    }

    void noteCall(const FunctionDecl &target, Function &caller)
    {
        Callee &callee = unit.callee(target);
        callee.isCalled = true;
        if (callee.definition)
            caller.calls.push_back(callee.definition);
        const Role &role = callee.roles[0];
        bool method = isa<CXXMethodDecl>(target);
        caller.handlesFiles |= method || role.does == Does::Use || role.does == Does::MakeTemp ||
                               (role.does == Does::Compare && callee.name != "strcmp");
    }

    // Not recursive, since generated code nests deeply.
    void scan(const Stmt *root, Function &found)
    {
        llvm::SmallVector<const Stmt *, 64> stack{root};
        while (!stack.empty()) {
            const Stmt *statement = stack.pop_back_val();
            if (!statement)
                continue;
            const auto *call = dyn_cast<CallExpr>(statement);
            if (call && call->getDirectCallee()) {
                noteCall(*call->getDirectCallee(), found);
                if (isa<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts())) {
                    stack.append(call->getArgs(), call->getArgs() + call->getNumArgs());
                    continue;
                }
            }
            note(*statement, found);
            stack.append(statement->child_begin(), statement->child_end());
        }
    }

    void note(const Stmt &statement, Function &found)
    {
        if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
            if (const auto *function = dyn_cast<FunctionDecl>(name->getDecl()))
                taken.push_back(function);

        } else if (const auto *object = dyn_cast<CXXConstructExpr>(&statement)) {
            noteCall(*object->getConstructor(), found);
        } else if (const auto *lambda = dyn_cast<LambdaExpr>(&statement)) {
            add(*lambda->getCallOperator());
        } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
            for (const Decl *declaration : declarations->decls()) {
                if (const auto *variable = dyn_cast<VarDecl>(declaration))
                    seed(*variable);
                else if (isa<CXXRecordDecl>(declaration))
                    collect(*declaration);
            }
        }
    }

    // Callees come before callers. Within a cycle, the call that closes it is an unknown one.
    void analyseWithHelpers(const FunctionDecl *root)
    {
        std::vector<std::pair<const FunctionDecl *, size_t>> stack;
        auto enter = [&](const FunctionDecl *function) {
            auto found = functions.find(function);
            if (found != functions.end() && !std::exchange(found->second.visited, true))
                stack.emplace_back(function, 0);
        };
        enter(root);
        while (!stack.empty()) {
            auto [function, done] = stack.back();
            const Function &facts = functions[function];
            if (done < facts.calls.size()) {
                stack.back().second++;
                enter(facts.calls[done]);
            } else {
                stack.pop_back();
                analyse(*function, facts);
            }
        }
    }

    void analyse(const FunctionDecl &function, const Function &facts)
    {
        for (const FunctionDecl *helper : facts.calls)
            if (auto found = summaries.find(helper); found != summaries.end())
                found->second->isEntry = helper->isExternallyVisible();
        Summary &summary = unit.program.functions.emplace_back();
        Flow(unit, function, summary).run();
        summaries[&function] = &summary;
        unit.callee(function).summary = &summary;
    }

    Unit &unit;
    llvm::MapVector<const FunctionDecl *, Function> functions;
    llvm::DenseMap<const FunctionDecl *, Summary *> summaries;
    std::vector<const FunctionDecl *> taken; // named without being called
};

} // namespace

Callee &Unit::callee(const FunctionDecl &function)
{
    auto [entry, added] = callees.try_emplace(function.getCanonicalDecl());
    if (added)
        entry->second = {plainName(function),
                         rolesOf(*function.getMostRecentDecl(), program.options),
                         function.getDefinition()};
    return entry->second;
}

Value Unit::variable(const VarDecl &declaration)
{
    Scope scope = isa<ParmVarDecl>(declaration)   ? Parameter
                  : declaration.hasLocalStorage() ? Local
                                                  : Global;
    return program.terms.make(Kind::Variable, {}, scope, nullptr, {},
                              declaration.getCanonicalDecl());
}

Value Unit::member(Value objects, const FieldDecl &field)
{
    if (field.getParent()->isUnion())
        return objects;
    std::string_view name = field.getIdentifier() ? field.getName() : "";
    if (name == "d_name")
        return program.terms.make(Kind::Private, objects, DirectoryEntry);
    bool own = !context.getSourceManager().isInSystemHeader(field.getLocation());
    return program.terms.map(objects, [&](Value object) {
        // bind() finds this member without knowing its declaration.
        if (name == "sun_path" || name == "sa_data")
            return program.terms.make(Kind::Field, object, 0, nullptr, "sun_path");
        return program.terms.make(Kind::Field, object, own, nullptr, {}, &field);
    });
}

Report analyse(ASTContext &context, const Options &options)
{
    Unit unit(context, options);
    Driver(unit).run();
    return {runChecks(unit.program), std::move(unit.limits)};
}

} // namespace cubby
