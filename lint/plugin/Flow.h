// Abstract interpretation of one function over its control flow graph, producing its Summary.
// Flow.cpp walks the graph; the other Flow*.cpp files give statements their meaning.
#pragma once

#include "Events.h"
#include "Roles.h"
#include "State.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"

#include <optional>

namespace cubby
{

struct Callee {
    std::string name;
    std::vector<Role> roles;
    const clang::FunctionDecl *definition = nullptr;
    const Summary *summary = nullptr; // once the definition has been analysed
    bool isCalled = false;
};

// What the functions of a translation unit share.
struct Unit {
    Unit(clang::ASTContext &ast, const Options &options) : context(ast), program(options)
    {
    }

    Callee &callee(const clang::FunctionDecl &function);
    Value variable(const clang::VarDecl &declaration);
    Value member(Value objects, const clang::FieldDecl &field);

    clang::ASTContext &context;
    Program program;
    std::vector<Limit> limits;
    std::map<const clang::FunctionDecl *, Callee> callees;
};

// The blocks that can be reached, each before its successors except along a loop's back edge.
struct BlockOrder {
    explicit BlockOrder(const clang::CFG &graph);

    unsigned positionOf(const clang::CFGBlock &block) const
    {
        return positions[block.getBlockID()];
    }

    std::vector<const clang::CFGBlock *> blocks;
    std::vector<unsigned> positions;
    bool hasLoop = false;
};

// The expression whose truth picks the first of the block's two successors, or null.
const clang::Expr *branchCondition(const clang::CFGBlock &block);

// The identifier that an argument is best known by: "path" for ctx->path.c_str().
std::string spellingOf(const clang::Expr *expression);

// Whether it reads or writes one character of a string: p[i] or *p.
bool isCharacterAccess(const clang::Expr &expression);

bool isCharPointer(clang::QualType type);
bool isStringClass(clang::QualType type);
clang::QualType pointeeBeforeCasts(const clang::Expr *argument);

// A call that creates a file, and where it stands.
struct Creation {
    Use *use;
    const clang::CFGBlock *block;
};

// Sets each creation's Failure.
void traceFailures(Unit &unit, const clang::FunctionDecl &function, const BlockOrder &order,
                   llvm::ArrayRef<Creation> creations);

class Flow
{
public:
    Flow(Unit &shared, const clang::FunctionDecl &analysed, Summary &result);
    void run();

private:
    // A call of a function, a method or a constructor.
    struct Call {
        Site site;
        const clang::FunctionDecl &function;
        const Callee &callee;
        llvm::SmallVector<const clang::Expr *, 6> arguments;
        Value object = nullptr;

        const clang::Expr *argument(int index) const;
    };
    class Binding;
    using States = std::vector<State>;
    using Changes = std::vector<std::pair<Value, Value>>;

    // Flow.cpp
    State joinAll(States &states) const;
    void enterLoop(const Changes &changes);
    void walk(const BlockOrder &order);
    void runBlock(const clang::CFGBlock &block);
    State along(const clang::CFGBlock &block, unsigned edge) const;
    void leave(const clang::CFGBlock &block);
    Value detach(Value pointers) const;
    void summariseStores();
    void summariseFacts();
    void summariseEvents();

    // FlowExpressions.cpp
    void execute(const clang::Stmt &statement);
    void initialise(Value place, const clang::Expr &initialiser);
    Value valueOf(const clang::Expr *expression);
    Value textOf(const clang::Expr *expression);
    Value evaluate(const clang::Expr &expression);
    Value reference(const clang::DeclRefExpr &expression);
    Value read(const clang::Expr &source);
    Value readMember(const clang::MemberExpr &member);
    Value convert(const clang::CastExpr &cast);
    Value attribute(Value status, unsigned knowledge);

    // FlowOperators.cpp
    Value unary(const clang::UnaryOperator &operation);
    Value binary(const clang::BinaryOperator &operation);
    Value arithmetic(const clang::BinaryOperator &operation, Value left, Value right);
    Value compare(const clang::BinaryOperator &operation, Value left, Value right);
    Value offset(Value pointers, Value index, clang::QualType pointee, Site site);
    Value test(Value value, unsigned signs, Site site);
    Value derived(llvm::ArrayRef<Value> operands, Site site);
    void assign(const clang::Expr &target, Value value);
    void storeCharacter(Value place, Value character, Site site);
    void noteSeparator(Value character);

    // FlowCalls.cpp
    Value callExpression(const clang::CallExpr &expression);
    Value dispatch(const Call &call);
    Value perform(const Call &call, const Role &role);
    Value unknownText(Site site, int64_t which = 0);
    Value allocate(Site site, Value text, int64_t which = 0);
    Value deliver(const Call &call, const Role &role, Value text);
    Value formatted(const Call &call, Value format, unsigned first);
    Value buildFormat(const Call &call, const Role &role);
    Value buildJoin(const Call &call, const Role &role);
    Value buildCopy(const Call &call, const Role &role);
    Value makeTemp(const Call &call, const Role &role);
    Value environment(const Call &call);
    Value setting(std::string_view name);

    // FlowUnknown.cpp
    Value unknownCall(const Call &call, Value random);
    Value randomInput(const Call &call);
    Value tempInput(const Call &call);
    bool rewritesString(const Call &call, unsigned index);
    void forgetArguments(const Call &call, Value random, Value temp);

    // FlowFiles.cpp
    Value nameOf(const Call &call, const Role &role);
    Value useFile(const Call &call, const Role &role);
    void handOverObject(const Call &call);
    Value resolutionBefore(Value name);
    Value hideMounted(Value names);
    void record(Use use);
    Value checkFile(const Call &call, const Role &role);
    Value resolve(const Call &call, const Role &role);
    Value compareStrings(const Call &call, const Role &role);
    void record(Comparison comparison);
    void markResolved(Value text, std::set<Site> &sites);
    void markArguments(const Call &call, std::set<Site> &sites);

    // FlowCommands.cpp
    Values itemsOf(Value arrays);
    void runCommand(const Call &call, const Role &role);
    void recordShellFiles(const Use &command);

    // FlowHelpers.cpp
    Value applySummary(const Call &call);
    void applyEvents(const Call &call, Binding &binding);
    Value applyFacts(const Call &call, Binding &binding);

    // FlowStrings.cpp
    Value construct(const clang::CXXConstructExpr &expression);
    std::optional<Value> standardCall(const Call &call);
    std::optional<Value> stringMethod(const Call &call);
    std::optional<Value> stringQuery(const Call &call);
    Value openStream(const Call &call, std::string_view stream);
    Value operandText(const clang::Expr *expression);

    Unit &unit;
    Terms &terms;
    const clang::FunctionDecl &function;
    Summary &summary;

    TermMap::Arena arena;
    State state;
    llvm::DenseMap<const clang::Expr *, Value> values;
    // The result of a search for a prefix -> what it equals if found at the start, and that test.
    llvm::DenseMap<Value, std::pair<Value, Comparison>> searches;
    const clang::CFGBlock *current = nullptr;
    Value returned = nullptr;
    bool recording = false; // only the last walk records events

    std::map<unsigned, Changes> carried; // by the position of a loop, from the walk before
    std::array<States, 3> exits;         // by the sign of the result
    States ends;                         // where the program exits
    std::vector<Creation> creations;
};

} // namespace cubby
