// The graph is walked from the call twice at once, assuming failure and success. What only failure
// reaches is its handling.
#include "engine/Failures.h"

#include "engine/ClassFailures.h"
#include "value/IdentifierMatch.h"
#include "value/Paths.h"

#include <cerrno>

namespace cubby
{
namespace
{

enum Outcome : unsigned {
    Failed = 1,
    Succeeded = 2
};

// How success arrives at a block, in the same set of bits.
constexpr unsigned WithoutGoto = 4, InDueCourse = 8;

// A second test of a result that has been tested once is looked for this many blocks on.
constexpr size_t MetWindow = 32;
constexpr size_t LabelWindow = 128;

bool isFailing(const std::pair<const size_t, unsigned> &entry)
{
    return entry.second & Failed;
}

bool failsIfPresent(const Use &use)
{
    return use.action != Action::Open || openFlags(use.flags).exclusive;
}

class Trace
{
public:
    Trace(Program &shared, const Outline &enclosing, const Creation &creation)
        : program(shared), outline(enclosing), blocks(outline.function.blocks), use(*creation.use),
          call(*use.site), start(creation.block)
    {
        bool pointer = call.type->isPointer();
        failure = use.inner ? use.inner->failure.result : pointer ? 0 : -1;
        bool descriptor = use.action == Action::Open || pointer;
        success = use.inner ? use.inner->failure.success : descriptor ? 3 : 0;
    }

    Failure run()
    {
        findHolder();
        if (!handled)
            walk();
        bool keptForOthers =
            holder && !tested && holder->role != Role::Local && holder->role != Role::Parameter;
        // The result of the function may have been set on the way of success alone.
        bool mayShow = merged && tested && !resultType().is(Shape::Void) &&
                       outline.returns.count(std::nullopt);
        return handled || keptForOthers || mayShow ? Failure() : passed;
    }

private:
    const CType &resultType() const
    {
        return *outline.function.symbol->type;
    }

    std::string_view nameOf(const Node &node) const
    {
        return node.is(Op::Call) && node.symbol ? program.callee(*node.symbol).name
                                                : std::string_view();
    }

    bool isHint(const Node &node) const
    {
        return nameOf(node) == "expect";
    }

    Known valueIf(const Node &node, Outcome outcome) const
    {
        const Node &bare = node.bare();
        if (&bare == &call)
            return outcome == Failed ? failure : success;
        if (holder && bare.named() == holder)
            return held[outcome == Failed];
        if (isErrno(bare))
            return outcome == Failed ? Known(EACCES) : std::nullopt;
        if (bare.is(Op::Sequence) || isHint(bare))
            return valueIf(*bare.operands[0], outcome);
        if (bare.is(Op::Assign) && bare.number == NoOperator)
            return valueIf(*bare.operands[1], outcome);
        if (!bare.is(Op::Not) && !bare.isComparison())
            return fixedValue(&bare);
        Known left = valueIf(*bare.operands[0], outcome);
        Known right = bare.is(Op::Not) ? 0 : valueIf(*bare.operands[1], outcome);
        if (!left || !right)
            return std::nullopt;
        return holds(bare.is(Op::Not) ? Equal : static_cast<Operator>(bare.number), *left, *right);
    }

    void hold(const Node &store)
    {
        held = {valueIf(*store.operands[1], Succeeded), valueIf(*store.operands[1], Failed)};
        holder = store.operands[0]->named();
        assignment = &store;
        handled = !holder || !held[1];
    }

    // Follows the result up to the variable that keeps it, if any does.
    void findHolder()
    {
        for (const Node *node = &call; (node = outline.userOf(*node));) {
            if (node->is(Op::Assign) || node->is(Op::Declare))
                return hold(*node);
            handled |= node->is(Op::Construct) || node->is(Op::List) ||
                       (node->is(Op::Call) && !isOneOf(nameOf(*node), "expect close fclose"));
            if (handled || node->is(Op::Sequence))
                return;
        }
    }

    // Whether a call that only failure reaches may tell someone, or try something else.
    bool mayReport(const Node &other) const
    {
        if (!other.symbol)
            return true;
        const Callee &callee = program.callee(*other.symbol);
        Effect effect = callee.effect();
        if (effect == Effect::Use)
            return callee.models[0].action != Action::Remove;
        return (effect == Effect::Unknown || effect == Effect::Print || effect == Effect::Format ||
                effect == Effect::Copy || effect == Effect::Insert || callee.name == "write") &&
               !mentions(callee.name, "errno_location __error sleep yield free close unlock");
    }

    // Whether the result goes to a function that will find it bad and fail in its turn.
    bool forwards(const Node &other) const
    {
        if (tested || !holder || isOneOf(nameOf(other), "expect fileno") ||
            llvm::none_of(other.operands, [&](const Node *one) { return one->named() == holder; }))
            return false;
        return !other.symbol || outline.isConsumed(other) ||
               program.callee(*other.symbol).effect() == Effect::Unknown;
    }

    // Whether a constant returned on failure is the only good answer that the function has.
    bool meansSuccess(int64_t result) const
    {
        if (result < 0)
            return false;
        if ((resultType().is(Shape::Bool) && result) ||
            (sawEacces && !result && !resultType().isPointer()))
            return true;
        return isReturnedElsewhere(result) && llvm::all_of(outline.returns, [&](const auto &entry) {
                   return entry.first && (*entry.first == result || (!result && *entry.first < 0));
               });
    }

    bool isReturnedElsewhere(int64_t result) const
    {
        auto same = outline.returns.find(result);
        return same != outline.returns.end() && same->second > 1;
    }

    // -1 and a null pointer come with errno, which tells the caller the difference.
    bool meansBusy(const Node &exit, int64_t result) const
    {
        if (exit.text &&
            hasWord(*exit.text, "busy ebusy eagain ewouldblock locked held running taken"))
            return true;
        if (result < 0 || resultType().isPointer())
            return false;
        bool mayBeShared = isReturnedElsewhere(result) || sharesHandler || outline.returnsTest;
        if (use.locking == Locking::Tries ? mayBeShared : sawEexist && isReturnedElsewhere(result))
            return !exit.text || !mentions(*exit.text, "err fail");
        return failsIfPresent(use) &&
               hasWord(outline.function.symbol->name, "try trylock already running busy locked");
    }

    void leave(const Node &exit, bool alone)
    {
        if (exit.operands.empty() || resultType().is(Shape::Void))
            return;
        const Node &value = *exit.operands[0];
        Known result = valueIf(value, Failed);
        if (!result) {
            handled = true;
        } else if (!fixedValue(&value) || (alone && !meansSuccess(*result))) {
            Known otherwise = valueIf(value, Succeeded);
            passed = {meansBusy(exit, *result) ? Failure::SameAsBusy : Failure::Returned, *result,
                      otherwise && otherwise != result ? *otherwise : !*result};
        }
    }

    // Returns false once the holder has been given another value.
    bool inspectStore(const Node &store, bool alone)
    {
        const Node &value = *store.operands[1];
        // TEMP_FAILURE_RETRY keeps the result in a variable of its own, and then gives it up.
        if (value.bare().is(Op::Sequence) && valueIf(value, Failed)) {
            hold(store);
            tested = false;
            return true;
        }
        bool copies = !tested && valueIf(value, Failed) != valueIf(value, Succeeded);
        handled |= (alone && store.is(Op::Assign)) || copies || isErrno(value);
        return !holder || store.operands[0]->named() != holder;
    }

    bool scan(size_t position, bool alone)
    {
        bool reached = position != start;
        for (const Node *node : blocks[position].nodes) {
            if (!std::exchange(reached, reached || node == &call))
                continue;
            if (node->is(Op::Return))
                leave(*node, alone);
            else if (node->is(Op::Call))
                handled |= (alone && mayReport(*node)) || forwards(*node);
            else if (node->is(Op::Increment) && alone)
                noteWitness(*node->operands[0]);
            else if (node->is(Op::Throw))
                handled |= alone;
            else if ((node->is(Op::Assign) || node->is(Op::Declare)) && node != assignment &&
                     node->operands.size() == 2 && !inspectStore(*node, alone))
                return false;
        }
        handled |= alone && blocks[position].neverReturns;
        return true;
    }

    void noteTest(const Node &condition, bool truth)
    {
        tested |= Known(truth) != valueIf(condition, Succeeded);
        const Node &test = condition.bare();
        if (!test.isComparison() || !isErrno(*test.operands[0]))
            return;
        sawEacces |= truth && test.number == Equal;
        sawEexist |= fixedValue(test.operands[1]) == EEXIST;
    }

    void follow(size_t position, Outcome outcome, unsigned arrived)
    {
        const Block &block = blocks[position];
        unsigned arrival = outcome;
        if (outcome == Succeeded && (arrived & WithoutGoto) && block.terminator != Terminator::Goto)
            arrival |= WithoutGoto | (block.terminator == Terminator::None ? InDueCourse : 0);
        Known truth = block.condition ? valueIf(*block.condition, outcome) : std::nullopt;
        if (truth && outcome == Failed)
            noteTest(*block.condition, *truth != 0);
        handled |= holder && block.switched && block.switched->named() == holder;
        for (size_t edge = 0; edge < block.successors.size(); edge++) {
            if (block.successors[edge] == Block::Unreachable ||
                (truth && (*truth != 0) != (edge == 0)))
                continue;
            if (auto next = static_cast<size_t>(block.successors[edge]); next > position)
                pending[next] |= arrival;
            else if (outcome == Failed && !(arrived & Succeeded))
                giveUp(next, position);
        }
    }

    // A loop that tries again only so many times leaves by its test, with the failure.
    void giveUp(size_t position, size_t from)
    {
        const Block &head = blocks[position];
        if (position == start || !head.condition || head.terminator != Terminator::Loop ||
            valueIf(*head.condition, Failed))
            return;
        if (head.successors[1] <= static_cast<int32_t>(from)) {
            handled = true;
            return;
        }
        noteWitness(*head.condition);
        pending[static_cast<size_t>(head.successors[1])] |= Failed;
    }

    // A flag that only success sets, or the count of tries, lets later code tell the two apart.
    void noteWitness(const Node &node)
    {
        if (const Symbol *flag = node.named(); flag && flag != holder)
            lastWitness = std::max(lastWitness, outline.lastMention.lookup(flag));
        else if (!flag)
            for (const Node *operand : node.operands)
                noteWitness(*operand);
    }

    void noteFlags(const Block &block)
    {
        for (const Node *node : block.nodes)
            if (node->is(Op::Assign) && node->operands[0]->named() && fixedValue(node->operands[1]))
                noteWitness(*node->operands[0]);
    }

    // "goto fail", or "if (!created || !locked)": failure must come here, while success has a way
    // round and comes only when something else goes wrong.
    bool isSharedHandler(const Block &block, unsigned arrived) const
    {
        auto complains = [&](const Node *node) {
            return mentions(nameOf(*node), "err warn fatal die abort fail");
        };
        return (arrived & Failed) && !pending.empty() && llvm::none_of(pending, isFailing) &&
               (!(arrived & InDueCourse) || llvm::any_of(block.nodes, complains));
    }

    // To walk from every call to a distant label would take quadratic time. Success is taken to get
    // there if the code before the label runs into it.
    void skipToFailure()
    {
        for (auto entry = pending.begin(); entry != pending.end();) {
            const Block &before = blocks[entry->first - 1];
            entry->second &= Failed;
            if (before.terminator == Terminator::None && !before.hasLabel &&
                llvm::is_contained(before.successors, static_cast<int32_t>(entry->first)))
                entry->second |= Succeeded | WithoutGoto | InDueCourse;
            entry = isFailing(*entry) ? std::next(entry) : pending.erase(entry);
        }
    }

    void walk()
    {
        pending[start] = Failed | Succeeded | WithoutGoto;
        for (size_t steps = 1; !handled && llvm::any_of(pending, isFailing); steps++) {
            if (steps == LabelWindow)
                skipToFailure();
            auto [position, arrived] = *pending.begin();
            pending.erase(pending.begin());
            const Block &block = blocks[position];
            if (isSharedHandler(block, arrived)) {
                sharesHandler |= (arrived & Succeeded) != 0;
                arrived = Failed;
            }
            unsigned outcomes = arrived & (Failed | Succeeded);
            if (outcomes == Succeeded)
                noteFlags(block);
            else if (outcomes != Failed)
                handled |= position != start && position <= lastWitness;
            size_t last = holder ? outline.lastMention.lookup(holder) : 0;
            // Once the two have met for good, nothing further can depend on the failure.
            bool met = outcomes == (Failed | Succeeded) && position != start &&
                       (position > last || (tested && position > start + MetWindow));
            if (met || ((outcomes & Failed) && !scan(position, outcomes == Failed))) {
                merged |= !block.successors.empty();
                continue;
            }
            for (Outcome outcome : {Failed, Succeeded})
                if (outcomes & outcome)
                    follow(position, outcome, arrived);
        }
    }

    Program &program;
    const Outline &outline;
    const std::vector<Block> &blocks;
    const Use &use;
    const Node &call;
    size_t start;
    int64_t failure;
    int64_t success;

    const Symbol *holder = nullptr;
    const Node *assignment = nullptr;
    std::array<Known, 2> held; // after success, and after failure
    std::map<size_t, unsigned> pending;

    size_t lastWitness = 0;
    bool tested = false;
    bool handled = false;
    bool merged = false;
    bool sharesHandler = false;
    bool sawEacces = false;
    bool sawEexist = false;
    Failure passed{Failure::Swallowed};
};

} // namespace

void traceFailures(Program &program, const Function &function, llvm::ArrayRef<Creation> creations)
{
    if (creations.empty() || !function.symbol)
        return;
    Outline outline(function);
    for (const Creation &creation : creations) {
        Use &use = *creation.use;
        if (use.inner || use.model->fails == Fails::Result)
            use.failure = Trace(program, outline, creation).run();
        else if (isFailureIgnored(outline, use))
            use.failure.fate = Failure::Swallowed;
    }
}

} // namespace cubby
