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
    Interpreter(Program &program, Summary &summary) : frame(program, summary)
    {
    }

    void run()
    {
        if (hasLoop(frame.function))
            walk();
        frame.recording = true;
        walk();
        for (Use &use : frame.summary.uses)
            use.locking = std::max(use.locking, frame.locks.lookup(use.site));
        traceFailures(frame.program, frame.function, frame.creations);
        summarise(frame, exits);
    }

private:
    using Changes = std::vector<std::pair<Value, Value>>;

    void runBlock(const Block &block)
    {
        frame.returned = nullptr;
        for (const Node *node : block.nodes)
            frame.results[node->id] = evaluate(frame, *node);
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
        for (frame.block = 0; frame.block < blocks.size(); frame.block++) {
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
    std::map<size_t, Changes> carried; // by the position of a loop, from the walk before
    std::vector<Exit> exits;
};

} // namespace

void interpret(Program &program, Summary &summary)
{
    if (summary.function->blocks.empty()) {
        program.limits.push_back(
            {summary.function, "has no control flow graph, and was not analysed"});
        return;
    }
    Interpreter(program, summary).run();
    summary.isDone = true;
}

} // namespace cubby
