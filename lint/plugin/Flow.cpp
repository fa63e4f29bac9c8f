// The walk over a function's control flow graph, and what is kept of it for the callers.
#include "Flow.h"

#include "Names.h"

#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace cubby
{
namespace
{

// Helpers that each call the next with several different names multiply their uses.
constexpr size_t MaxPassedEvents = 10000;

// Places reached through more pointers and members than this are not passed to callers.
constexpr unsigned MaxPassedDepth = 6;

void appendPostOrder(const CFGBlock &root, std::vector<bool> &seen,
                     std::vector<const CFGBlock *> &order)
{
    std::vector<std::pair<const CFGBlock *, unsigned>> stack{{&root, 0}};
    seen[root.getBlockID()] = true;
    while (!stack.empty()) {
        auto [block, done] = stack.back();
        if (done == block->succ_size()) {
            order.push_back(block);
            stack.pop_back();
            continue;
        }
        stack.back().second++;
        // Last successor first, which puts the blocks close to their order in the source.
        const CFGBlock *next = block->succ_rbegin()[done].getReachableBlock();
        if (next && !seen[next->getBlockID()]) {
            seen[next->getBlockID()] = true;
            stack.emplace_back(next, 0);
        }
    }
}

bool isParameterItself(Value place)
{
    while (place->is(Kind::Field))
        place = place->parts[0];
    return place->is(Kind::Variable) && place->number == Parameter;
}

bool isInherited(Value value)
{
    return value && (value->fromParameter || value->fromGlobal);
}

bool concernsPaths(Value value)
{
    return llvm::any_of(alternatives(value), [](Value one) {
        return one->isText() || one->is(Kind::Status) || one->is(Kind::Descriptor) ||
               (one->is(Kind::Heap) && !one->parts.empty()) ||
               (one->is(Kind::Content) && isParameterItself(one->parts[0]));
    });
}

void removeRepeats(std::vector<Value> &values)
{
    llvm::DenseSet<Value> seen;
    llvm::erase_if(values, [&](Value value) { return !value || !seen.insert(value).second; });
}

} // namespace

BlockOrder::BlockOrder(const CFG &graph) : positions(graph.getNumBlockIDs())
{
    std::vector<bool> seen(graph.getNumBlockIDs());
    appendPostOrder(graph.getEntry(), seen, blocks);
    for (const CFGBlock *handlers : graph.try_blocks())
        if (!seen[handlers->getBlockID()])
            appendPostOrder(*handlers, seen, blocks);
    std::reverse(blocks.begin(), blocks.end());
    for (unsigned i = 0; i < blocks.size(); i++)
        positions[blocks[i]->getBlockID()] = i;
    for (const CFGBlock *block : blocks)
        for (const CFGBlock *next : block->succs())
            hasLoop |= next && positionOf(*next) <= positionOf(*block);
}

const Expr *branchCondition(const CFGBlock &block)
{
    const Stmt *terminator = block.getTerminatorStmt();
    if (!terminator || block.succ_size() != 2 || isa<SwitchStmt>(terminator))
        return nullptr;
    return block.getLastCondition();
}

Flow::Flow(Unit &shared, const FunctionDecl &analysed, Summary &result)
    : unit(shared), terms(shared.program.terms), function(analysed), summary(result),
      state(terms, arena)
{
}

// Neighbours differ least, so joining in pairs keeps a label with many gotos cheap.
State Flow::joinAll(States &states) const
{
    for (size_t step = 1; step < states.size(); step *= 2)
        for (size_t i = 0; i + step < states.size(); i += 2 * step)
            states[i].join(states[i + step]);
    return states[0];
}

void Flow::runBlock(const CFGBlock &block)
{
    current = &block;
    returned = nullptr;
    for (const CFGElement &element : block) {
        if (auto statement = element.getAs<CFGStmt>()) {
            execute(*statement->getStmt());
        } else if (auto initialiser = element.getAs<CFGInitializer>()) {
            const CXXCtorInitializer *entry = initialiser->getInitializer();
            if (const FieldDecl *field = entry->getAnyMember())
                initialise(unit.member(terms.make(Kind::This), *field), *entry->getInit());
        }
    }
    if (const auto *choice = dyn_cast_or_null<SwitchStmt>(block.getTerminatorStmt()))
        noteSeparator(valueOf(choice->getCond()));
}

State Flow::along(const CFGBlock &block, unsigned edge) const
{
    State next = state;
    if (const Expr *condition = branchCondition(block))
        next.assume(values.lookup(condition->IgnoreParens()), edge == 0 ? NonZero : Zero);
    else if (const auto *choice = dyn_cast_or_null<SwitchStmt>(block.getTerminatorStmt()))
        next.assumeSwitch(values.lookup(choice->getCond()->IgnoreParens()));
    return next;
}

// Replaces a pointer to a string that only this function can name by a new buffer with that text.
Value Flow::detach(Value pointers) const
{
    return terms.map(pointers, [&](Value pointer) {
        Value buffer = pointer->is(Kind::Inside) ? pointer->parts[0] : pointer;
        Value held = buffer->fromParameter ? nullptr : state.cells.get(buffer);
        if (!held || !alternatives(held)[0]->isText())
            return pointer;
        return terms.make(Kind::Heap, state.text(pointer));
    });
}

void Flow::leave(const CFGBlock &block)
{
    if (block.hasNoReturnElement()) {
        ends.push_back(state);
        return;
    }
    summary.result = terms.choice({summary.result, detach(returned)});
    for (unsigned sign = 0; sign < exits.size(); sign++)
        if (possibleSigns(returned) & (1U << sign))
            exits[sign].emplace_back(state).assume(returned, 1U << sign);
}

// Adds what one turn of the loop that starts here was seen to change. Checks are not carried: the
// next time round, the same variable names another file.
void Flow::enterLoop(const Changes &changes)
{
    State again = state;
    for (const auto &[place, value] : changes)
        again.cells.set(place, value);
    state.join(again);
}

void Flow::walk(const BlockOrder &order)
{
    std::vector<States> incoming(order.blocks.size());
    States entered;
    std::map<unsigned, States> around;
    for (unsigned position = 0; position < order.blocks.size(); position++) {
        const CFGBlock &block = *order.blocks[position];
        States arriving = std::move(incoming[position]);
        state = arriving.empty() ? State(terms, arena) : joinAll(arriving);
        if (auto loop = carried.find(position); loop != carried.end())
            enterLoop(loop->second);
        entered.push_back(state);
        runBlock(block);
        for (unsigned edge = 0; edge < block.succ_size(); edge++) {
            const CFGBlock *next = block.succ_begin()[edge].getReachableBlock();
            if (!next)
                continue;
            if (next == &block.getParent()->getExit()) {
                if (recording)
                    leave(block);
            } else if (order.positionOf(*next) > position) {
                incoming[order.positionOf(*next)].push_back(along(block, edge));
            } else {
                around[order.positionOf(*next)].push_back(state);
            }
        }
    }
    // Whole states from two walks would differ everywhere, and be slow to join at every loop.
    for (auto &[position, states] : around) {
        Changes &changes = carried[position];
        state = joinAll(states);
        entered[position].cells.merge(state.cells, [&](Value place, Value, Value after) {
            changes.emplace_back(place, after);
            return after;
        });
    }
}

void Flow::summariseStores()
{
    state.cells.forEach([&](Value place, Value value) {
        if (!isInherited(place) || isParameterItself(place) || place->depth > MaxPassedDepth)
            return;
        Value passed = detach(value);
        if (concernsPaths(passed) || (place->is(Kind::Content) && place->fromParameter))
            summary.stores.emplace_back(place, passed);
    });
    state.resolutions.forEach([&](Value name, Value resolved) {
        if (isInherited(name))
            summary.resolutions.push_back(resolved);
    });
}

// A helper's checks count for its callers if it only checks: it does not use the name itself.
void Flow::summariseFacts()
{
    llvm::DenseSet<Value> used, produced;
    for (const Use &use : summary.uses)
        for (Value name : alternatives(use.name))
            used.insert(terms.plain(name));
    auto produce = [&](Value value) {
        for (Value one : alternatives(value))
            for (Value name : alternatives(one->is(Kind::Heap) && one->depth ? one->parts[0] : one))
                produced.insert(terms.plain(name));
    };
    produce(summary.result);
    for (const auto &store : summary.stores)
        produce(store.second);
    for (unsigned sign = 0; sign < exits.size(); sign++) {
        if (exits[sign].empty())
            continue;
        exits[sign][0].checks.forEach([&](Value name, Value fact) {
            if ((isInherited(name) || produced.count(name)) && !used.count(name))
                summary.facts[sign].push_back(fact);
        });
    }
}

void Flow::summariseEvents()
{
    removeRepeats(summary.attributes);
    removeRepeats(summary.separators);
    if (!unit.callee(function).isCalled)
        return;
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    bool captures = method && method->getParent()->isLambda();
    std::set<std::array<const void *, 5>> seen;
    for (const Use &use : summary.uses)
        if ((captures || isInherited(use.name) || use.failure.fate == Failure::Returned) &&
            seen.insert({use.innermost().site, use.name, use.flags, use.mode, use.umask}).second)
            summary.passedUses.push_back(&use);
    for (const Comparison &test : summary.comparisons)
        if ((test.subject->fromParameter || test.prefix->fromParameter) &&
            seen.insert({test.subject, test.prefix}).second)
            summary.passedComparisons.push_back(&test);

    bool cut = false;
    auto bound = [&](auto &events) {
        cut |= events.size() > MaxPassedEvents;
        events.resize(std::min(events.size(), MaxPassedEvents));
    };
    bound(summary.passedUses);
    bound(summary.passedComparisons);
    if (cut)
        unit.limits.push_back({&function, "uses its callers' paths in more than " +
                                              std::to_string(MaxPassedEvents) +
                                              " ways; the rest are not followed into them"});
}

void Flow::run()
{
    CFG::BuildOptions build;
    build.AddInitializers = true;
    build.setAllAlwaysAdd();
    std::unique_ptr<CFG> graph = CFG::buildCFG(&function, function.getBody(), &unit.context, build);
    if (!graph) {
        unit.limits.push_back({&function, "has no control flow graph, and was not analysed"});
        return;
    }
    BlockOrder order(*graph);

    if (order.hasLoop)
        walk(order);
    recording = true;
    walk(order);
    traceFailures(unit, function, order, creations);

    States returns;
    for (States &group : exits)
        if (!group.empty())
            returns.push_back(joinAll(group));
    if (!returns.empty()) {
        state = joinAll(returns);
        summariseStores();
        summariseFacts();
    } else if (!ends.empty()) {
        state = joinAll(ends);
    }
    state.cells.forEach([&](Value place, Value value) {
        if (unit.program.isShared(place))
            unit.program.remember(place, state.text(value));
    });
    summariseEvents();
}

} // namespace cubby
