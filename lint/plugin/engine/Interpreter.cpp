// The walk over the blocks: once, or twice if there is a loop, so time is near linear in size.
#include "engine/Interpreter.h"

#include "engine/Events.h"
#include "engine/Expressions.h"
#include "engine/Failures.h"
#include "engine/Summarise.h"

#include <map>

namespace cubby
{
namespace
{

// A function that needs more values than these is given up, so that no input can exhaust memory.
constexpr size_t MaxValues = 2000000, MaxValuesPerNode = 20;

bool hasLoop(const Function &function)
{
    for (size_t position = 0; position < function.blocks.size(); position++)
        for (int32_t next : function.blocks[position].successors)
            if (next != Block::Unreachable && static_cast<size_t>(next) <= position)
                return true;
    return false;
}

class Interpreter
{
public:
    Interpreter(Program &program, Summary &summary)
        : frame(program, summary), valueLimit(program.values.size() + MaxValues +
                                              MaxValuesPerNode * frame.function.nodes.size())
    {
    }

    // False if the function was given up.
    bool run()
    {
        if (hasLoop(frame.function))
            walk();
        frame.recording = true;
        walk();
        if (isOverLimit())
            return false;
        for (Use &use : frame.summary.uses)
            use.locking = std::max(use.locking, frame.locks.lookup(use.site));
        traceFailures(frame.program, frame.function, frame.creations);
        summarise(frame, exits);
        return true;
    }

private:
    using Changes = std::vector<std::pair<Value, Value>>;

    bool isOverLimit() const
    {
        return frame.values.size() > valueLimit;
    }

    void runBlock(const Block &block)
    {
        frame.returned = nullptr;
        for (const Node *node : block.nodes)
            frame.results[node->id] = isOverLimit() ? nullptr : evaluate(frame, *node);
        noteSeparator(frame, frame.valueOf(block.switched));
        noteTested(frame, frame.valueOf(block.condition ? block.condition : block.switched));
    }

    State along(const Block &block, size_t edge)
    {
        State next = frame.state;
        if (block.condition)
            next.assume(frame.valueOf(block.condition), edge == 0 ? NonZero : Zero);
        else if (block.switched)
            next.assumeSwitch(frame.valueOf(block.switched));
        return next;
    }

    // Adds what one turn of the loop that starts here was seen to change. Checks are not carried:
    // the next time round, the same variable names another file.
    void enterLoop(const Changes &changes)
    {
        State again = frame.state;
        for (const auto &[place, value] : changes)
            again.cells.set(place, value);
        frame.state.join(again);
    }

    void walk()
    {
        const std::vector<Block> &blocks = frame.function.blocks;
        std::vector<States> incoming(blocks.size());
        States entered;
        std::map<size_t, States> around;
        for (frame.block = 0; frame.block < blocks.size() && !isOverLimit(); frame.block++) {
            const Block &block = blocks[frame.block];
            States arriving = std::move(incoming[frame.block]);
            if (!block.nodes.empty() && block.nodes[0]->is(Op::Conditional))
                tieArms(frame, *block.nodes[0], arriving);
            frame.state = arriving.empty() ? State(frame.values, frame.arena) : joinAll(arriving);
            if (auto loop = carried.find(frame.block); loop != carried.end())
                enterLoop(loop->second);
            entered.push_back(frame.state);
            runBlock(block);
            for (size_t edge = 0; edge < block.successors.size(); edge++) {
                int32_t next = block.successors[edge];
                if (next == Block::Unreachable)
                    continue;
                if (auto position = static_cast<size_t>(next); next == frame.function.exit)
                    leave(block, edge);
                else if (position > frame.block)
                    incoming[position].push_back(along(block, edge));
                else
                    around[position].push_back(frame.state);
            }
        }
        // Whole states from two walks would differ everywhere, and be slow to join at every loop.
        for (auto &[position, states] : around) {
            Changes &changes = carried[position];
            entered[position].cells.forEachDifference(
                joinAll(states).cells,
                [&](Value place, Value, Value after) { changes.emplace_back(place, after); });
        }
    }

    void leave(const Block &block, size_t edge)
    {
        if (frame.recording)
            exits.push_back({along(block, edge), frame.returned, !block.neverReturns});
    }

    Frame frame;
    size_t valueLimit;
    std::map<size_t, Changes> carried; // by the position of a loop, from the walk before
    std::vector<Exit> exits;
};

} // namespace

void interpret(Program &program, Summary &summary)
{
    const Function *function = summary.function;
    if (function->blocks.empty())
        program.limits.push_back({function, "has no control flow graph, and was not analysed"});
    else if (Interpreter(program, summary).run())
        summary.isDone = true;
    else
        program.limits.push_back({function, "needs more than " + std::to_string(MaxValues) +
                                                " values, and was not analysed to its end"});
}

} // namespace cubby
