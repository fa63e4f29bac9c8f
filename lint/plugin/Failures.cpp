// What a function does when a call that creates a file fails with EACCES. The graph is walked from
// the call twice at once, assuming failure and success; what only failure reaches is its handling.
#include "Flow.h"

#include "Words.h"

#include "clang/AST/ParentMap.h"

#include <cerrno>

using namespace clang;

namespace cubby
{
namespace
{

using Known = std::optional<int64_t>;
enum Outcome : unsigned {
    Failed = 1,
    Succeeded = 2
};

// How success arrives at a block, in the same set of bits.
constexpr unsigned WithoutGoto = 4, InDueCourse = 8;

const ValueDecl *declarationOf(const Expr *expression)
{
    const Expr *bare = expression->IgnoreParenCasts();
    if (const auto *name = dyn_cast<DeclRefExpr>(bare))
        return name->getDecl();
    const auto *member = dyn_cast<MemberExpr>(bare);
    return member ? member->getMemberDecl() : nullptr;
}

bool isErrno(const Expr *expression)
{
    const auto *read = dyn_cast<UnaryOperator>(expression->IgnoreParenCasts());
    const auto *call = read ? dyn_cast<CallExpr>(read->getSubExpr()->IgnoreParenCasts()) : nullptr;
    return call && call->getDirectCallee() &&
           mentions(call->getDirectCallee()->getNameAsString(), "errno __error");
}

Known constantOf(const Expr *expression, ASTContext &context)
{
    Expr::EvalResult result;
    if (!expression || expression->isValueDependent())
        return std::nullopt;
    if (expression->getType()->isPointerType())
        return expression->isNullPointerConstant(context, Expr::NPC_NeverValueDependent) ||
                       expression->IgnoreParenCasts()->isNullPointerConstant(
                           context, Expr::NPC_NeverValueDependent)
                   ? Known(0)
                   : std::nullopt;
    if (!expression->EvaluateAsInt(result, context))
        return std::nullopt;
    return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

llvm::SmallVector<const Stmt *, 16> statementsOf(const CFGBlock &block)
{
    llvm::SmallVector<const Stmt *, 16> statements;
    for (const CFGElement &element : block)
        if (auto statement = element.getAs<CFGStmt>())
            statements.push_back(statement->getStmt());
    return statements;
}

// What is gathered once for a function.
struct Body {
    Body(Unit &shared, const FunctionDecl &analysed, const BlockOrder &blocks)
        : unit(shared), function(analysed), order(blocks), parents(analysed.getBody())
    {
        for (const CFGBlock *block : order.blocks)
            for (const Stmt *statement : statementsOf(*block))
                note(*statement, order.positionOf(*block));
    }

    void note(const Stmt &statement, unsigned position)
    {
        if (const auto *exit = dyn_cast<ReturnStmt>(&statement))
            returns[constantOf(exit->getRetValue(), unit.context)]++;
        else if (isa<DeclRefExpr, MemberExpr>(statement))
            lastMention[declarationOf(cast<Expr>(&statement))] = position;
    }

    Unit &unit;
    const FunctionDecl &function;
    const BlockOrder &order;
    ParentMap parents;
    std::map<Known, unsigned> returns; // how many return each constant, or something else
    llvm::DenseMap<const ValueDecl *, unsigned> lastMention;
};

class Trace
{
public:
    Trace(Body &enclosing, const Creation &creation)
        : body(enclosing), call(creation.use->site), start(*creation.block)
    {
        const Use *inner = creation.use->inner;
        bool pointer = call->getType()->isPointerType();
        failure = inner ? inner->failure.result : pointer ? 0 : -1;
        bool descriptor = creation.use->action == Action::Open || pointer;
        success = inner ? inner->failure.success : descriptor ? 3 : 0;
    }

    Failure run()
    {
        findHolder();
        if (!handled)
            walk();
        return verdict();
    }

private:
    Known evaluate(const Expr *expression, Outcome outcome) const
    {
        const Expr *bare = expression->IgnoreParenCasts();
        if (bare == call)
            return outcome == Failed ? failure : success;
        if (const auto *block = dyn_cast<StmtExpr>(bare)) {
            const auto *last = dyn_cast_or_null<Expr>(block->getSubStmt()->body_back());
            return last ? evaluate(last, outcome) : std::nullopt;
        }
        if (holder && declarationOf(bare) == holder)
            return held[outcome == Failed];
        if (isErrno(bare))
            return outcome == Failed ? Known(EACCES) : std::nullopt;
        if (const auto *negation = dyn_cast<UnaryOperator>(bare);
            negation && negation->getOpcode() == UO_LNot) {
            Known operand = evaluate(negation->getSubExpr(), outcome);
            return operand ? Known(!*operand) : std::nullopt;
        }
        if (const auto *hint = dyn_cast<CallExpr>(bare); hint && isHint(*hint))
            return evaluate(hint->getArg(0), outcome);
        if (const auto *operation = dyn_cast<BinaryOperator>(bare))
            if (operation->isComparisonOp() || operation->getOpcode() == BO_Assign)
                return evaluate(*operation, outcome);
        return constantOf(expression, body.unit.context);
    }

    Known evaluate(const BinaryOperator &operation, Outcome outcome) const
    {
        Known right = evaluate(operation.getRHS(), outcome);
        if (operation.isAssignmentOp())
            return right;
        Known left = evaluate(operation.getLHS(), outcome);
        if (!left || !right)
            return std::nullopt;
        BinaryOperatorKind op = operation.getOpcode();
        return *left == *right  ? op == BO_EQ || op == BO_LE || op == BO_GE
               : *left < *right ? op == BO_NE || op == BO_LE || op == BO_LT
                                : op == BO_NE || op == BO_GE || op == BO_GT;
    }

    std::string_view nameOf(const CallExpr &other) const
    {
        const FunctionDecl *callee = other.getDirectCallee();
        return callee ? body.unit.callee(*callee).name : std::string_view();
    }

    bool isHint(const CallExpr &other) const
    {
        return nameOf(other) == "expect";
    }

    void hold(const ValueDecl *variable, const Expr *value)
    {
        held = {evaluate(value, Succeeded), evaluate(value, Failed)};
        holder = variable;
        assignment = value;
        handled = !variable || !held[1];
    }

    // TEMP_FAILURE_RETRY keeps the result in a variable of its own, and then gives it up.
    bool takesOver(const ValueDecl *variable, const Expr *value)
    {
        if (!isa<StmtExpr>(value->IgnoreParenCasts()) || !evaluate(value, Failed))
            return false;
        hold(variable, value);
        tested = false;
        return true;
    }

    // Follows the result up to the variable that keeps it, if any does.
    void findHolder()
    {
        const Stmt *child = call;
        for (const Stmt *parent; (parent = body.parents.getParent(child)); child = parent) {
            const auto *operation = dyn_cast<BinaryOperator>(parent);
            const auto *declaration = dyn_cast<DeclStmt>(parent);
            const auto *outer = dyn_cast<CallExpr>(parent);
            if (operation && operation->isAssignmentOp())
                return hold(declarationOf(operation->getLHS()), operation->getRHS());
            if (declaration && declaration->isSingleDecl())
                return hold(dyn_cast<VarDecl>(declaration->getSingleDecl()), cast<Expr>(child));
            if (declaration || isa<CXXConstructExpr, InitListExpr>(parent) ||
                (outer && !isHint(*outer) && !isOneOf(nameOf(*outer), "close fclose"))) {
                handled = true;
                return;
            }
            if (!isa<Expr>(parent))
                break;
        }
        // A member's initialiser stands outside the body.
        handled = !body.parents.hasParent(call);
    }

    // Whether a call that only failure reaches may tell someone, or try something else.
    bool mayReport(const CallExpr &other) const
    {
        if (!other.getDirectCallee())
            return true;
        const Callee &callee = body.unit.callee(*other.getDirectCallee());
        const Role &role = callee.roles[0];
        if (role.does == Does::Use)
            return role.action != Action::Remove;
        return (role.does == Does::Unknown || role.does == Does::Print ||
                role.does == Does::Format || role.does == Does::Copy || callee.name == "write") &&
               !mentions(callee.name, "errno_location __error sleep yield free close unlock");
    }

    // Whether the result goes to a function that will find it bad and fail in its turn.
    bool forwards(const CallExpr &other) const
    {
        if (tested || !holder || isHint(other) ||
            llvm::none_of(other.arguments(),
                          [&](const Expr *e) { return declarationOf(e) == holder; }))
            return false;
        const FunctionDecl *callee = other.getDirectCallee();
        if (!callee)
            return true;
        const Callee &known = body.unit.callee(*callee);
        return known.name != "fileno" &&
               (body.parents.isConsumedExpr(&other) || known.roles[0].does == Does::Unknown);
    }

    void leave(const ReturnStmt &exit, bool alone)
    {
        const Expr *value = exit.getRetValue();
        Known result = value ? evaluate(value, Failed) : Known();
        if (!value || body.function.getReturnType()->isVoidType()) {
            return;
        } else if (!result) {
            handled = true;
        } else if (!constantOf(value, body.unit.context) || (alone && !meansSuccess(*result))) {
            Known otherwise = evaluate(value, Succeeded);
            passed = {Failure::Returned, *result,
                      otherwise && otherwise != result ? *otherwise : !*result};
        }
    }

    // Whether a constant returned on failure is the only good answer that the function has.
    bool meansSuccess(int64_t result) const
    {
        bool boolean = body.function.getReturnType()->isBooleanType();
        if (result < 0)
            return false;
        if ((boolean && result) ||
            (sawEacces && !result && !body.function.getReturnType()->isPointerType()))
            return true;
        auto same = body.returns.find(result);
        return same != body.returns.end() && same->second > 1 &&
               llvm::all_of(body.returns, [&](const auto &entry) {
                   return entry.first && (*entry.first == result || (!result && *entry.first < 0));
               });
    }

    // Returns false once the holder has been given another value.
    bool inspect(const Stmt &statement, bool alone)
    {
        if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
            leave(*exit, alone);
        } else if (const auto *other = dyn_cast<CallExpr>(&statement)) {
            handled |= (alone && mayReport(*other)) || forwards(*other);
        } else if (const auto *operation = dyn_cast<BinaryOperator>(&statement);
                   operation && operation->isAssignmentOp() && operation->getRHS() != assignment) {
            if (takesOver(declarationOf(operation->getLHS()), operation->getRHS()))
                return true;
            bool overwrites = holder && declarationOf(operation->getLHS()) == holder;
            handled |= alone ||
                       (holder && !tested && declarationOf(operation->getRHS()) == holder) ||
                       isErrno(operation->getRHS());
            return !overwrites;
        } else if (const auto *declaration = dyn_cast<DeclStmt>(&statement)) {
            const auto *copy = dyn_cast<VarDecl>(*declaration->decl_begin());
            const Expr *value = copy && copy != holder ? copy->getInit() : nullptr;
            if (value && takesOver(copy, value))
                return true;
            handled |= value && (isErrno(value) || (!tested && evaluate(value, Failed) !=
                                                                   evaluate(value, Succeeded)));
        } else {
            handled |= alone && isa<CXXThrowExpr>(statement);
        }
        return true;
    }

    bool scan(const CFGBlock &block, bool alone)
    {
        bool reached = &block != &start;
        for (const Stmt *statement : statementsOf(block)) {
            if (reached && !inspect(*statement, alone))
                return false;
            reached |= statement == call;
        }
        handled |= alone && block.hasNoReturnElement();
        return true;
    }

    void follow(const CFGBlock &block, Outcome outcome, unsigned arrived)
    {
        unsigned arrival = outcome;
        const Stmt *terminator = block.getTerminatorStmt();
        if (outcome == Succeeded && (arrived & WithoutGoto) &&
            !isa_and_nonnull<GotoStmt>(terminator))
            arrival |= WithoutGoto | (terminator ? 0 : InDueCourse);
        const Expr *condition = branchCondition(block);
        Known truth = condition ? evaluate(condition, outcome) : std::nullopt;
        if (truth && outcome == Failed) {
            tested |= truth != evaluate(condition, Succeeded);
            const auto *test = dyn_cast<BinaryOperator>(condition->IgnoreParenCasts());
            sawEacces |= test && *truth && test->getOpcode() == BO_EQ && isErrno(test->getLHS());
        }
        if (const auto *choice = dyn_cast_or_null<SwitchStmt>(terminator))
            handled |= holder && declarationOf(choice->getCond()) == holder;
        for (unsigned edge = 0; edge < block.succ_size(); edge++) {
            const CFGBlock *next = block.succ_begin()[edge].getReachableBlock();
            if (!next || (truth && (*truth != 0) != (edge == 0)))
                continue;
            if (body.order.positionOf(*next) > body.order.positionOf(block))
                pending[body.order.positionOf(*next)] |= arrival;
            else
                handled |= !(arrived & Succeeded) && givesUp(*next);
        }
    }

    // Whether the loop that starts here tries again only so many times.
    bool givesUp(const CFGBlock &head) const
    {
        const Expr *condition = &head == &start ? nullptr : branchCondition(head);
        return condition && isa<ForStmt, WhileStmt>(head.getTerminatorStmt()) &&
               !evaluate(condition, Failed);
    }

    // "locked = true", on the way of success alone, lets later code tell the two apart.
    void noteWitnesses(const CFGBlock &block)
    {
        for (const Stmt *statement : statementsOf(block))
            if (const auto *store = dyn_cast<BinaryOperator>(statement);
                store && store->isAssignmentOp() && constantOf(store->getRHS(), body.unit.context))
                if (const ValueDecl *flag = declarationOf(store->getLHS()); flag && flag != holder)
                    lastWitness = std::max(lastWitness, body.lastMention.lookup(flag));
    }

    bool complains(const CFGBlock &block) const
    {
        return llvm::any_of(statementsOf(block), [&](const Stmt *statement) {
            const auto *other = dyn_cast<CallExpr>(statement);
            return other && mentions(nameOf(*other), "err warn fatal die abort fail");
        });
    }

    static bool isFailing(const std::pair<const unsigned, unsigned> &entry)
    {
        return entry.second & Failed;
    }

    // "goto fail", or "if (!created || !locked)": failure must come here, while success has a way
    // round and comes only when something else goes wrong.
    bool isSharedHandler(const CFGBlock &block, unsigned arrived) const
    {
        return (arrived & Failed) && !pending.empty() && llvm::none_of(pending, isFailing) &&
               (!(arrived & InDueCourse) || complains(block));
    }

    // To walk from every call to a distant label would take quadratic time. Success is taken to get
    // there if the code before the label runs into it.
    void skipToFailure()
    {
        for (auto entry = pending.begin(); entry != pending.end();) {
            const CFGBlock &before = *body.order.blocks[entry->first - 1];
            entry->second &= Failed;
            if (!before.getTerminatorStmt() && !before.getLabel() &&
                llvm::is_contained(before.succs(), body.order.blocks[entry->first]))
                entry->second |= Succeeded | WithoutGoto | InDueCourse;
            entry = isFailing(*entry) ? std::next(entry) : pending.erase(entry);
        }
    }

    void walk()
    {
        unsigned first = body.order.positionOf(start);
        pending[first] = Failed | Succeeded | WithoutGoto;
        for (unsigned steps = 1; !handled && llvm::any_of(pending, isFailing); steps++) {
            if (steps == LabelWindow)
                skipToFailure();
            auto [position, arrived] = *pending.begin();
            pending.erase(pending.begin());
            const CFGBlock &block = *body.order.blocks[position];
            arrived = isSharedHandler(block, arrived) ? Failed : arrived;
            unsigned outcomes = arrived & (Failed | Succeeded);
            if (outcomes == Succeeded)
                noteWitnesses(block);
            else if (outcomes != Failed)
                handled |= position != first && position <= lastWitness;
            unsigned last = holder ? body.lastMention.lookup(holder) : 0;
            // Once the two have met for good, nothing further can depend on the failure.
            bool met = outcomes == (Failed | Succeeded) && position != first &&
                       (position > last || (tested && position > first + MetWindow));
            if (met || ((outcomes & Failed) && !scan(block, outcomes == Failed))) {
                merged |= !block.succ_empty();
                continue;
            }
            for (Outcome outcome : {Failed, Succeeded})
                if (outcomes & outcome)
                    follow(block, outcome, arrived);
        }
    }

    Failure verdict() const
    {
        const auto *variable = dyn_cast_or_null<VarDecl>(holder);
        bool keptForOthers = holder && !tested && !(variable && variable->hasLocalStorage());
        // The result of the function may have been set on the way of success alone.
        bool mayShow = merged && tested && !body.function.getReturnType()->isVoidType() &&
                       body.returns.count(std::nullopt);
        if (handled || keptForOthers || mayShow)
            return {Failure::Handled};
        return passed;
    }

    // A second test of a result that has been tested once is looked for this many blocks on.
    static constexpr unsigned MetWindow = 32;
    static constexpr unsigned LabelWindow = 128;

    Body &body;
    const Expr *call;
    const CFGBlock &start;
    int64_t failure;
    int64_t success;

    const ValueDecl *holder = nullptr;
    const Expr *assignment = nullptr;
    std::array<Known, 2> held; // after success, and after failure
    std::map<unsigned, unsigned> pending;

    unsigned lastWitness = 0;
    bool tested = false;
    bool handled = false;
    bool merged = false;
    bool sawEacces = false;
    Failure passed{Failure::Swallowed};
};

} // namespace

void traceFailures(Unit &unit, const FunctionDecl &function, const BlockOrder &order,
                   llvm::ArrayRef<Creation> creations)
{
    if (creations.empty())
        return;
    Body body(unit, function, order);
    for (const Creation &creation : creations)
        creation.use->failure = Trace(body, creation).run();
}

} // namespace cubby
