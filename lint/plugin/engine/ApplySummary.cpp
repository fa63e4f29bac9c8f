// Replays a helper's uses, checks and stores in its caller.
#include "engine/ApplySummary.h"

#include "effects/Commands.h"
#include "engine/Binding.h"
#include "engine/Events.h"

#include "llvm/ADT/MapVector.h"

namespace cubby
{
namespace
{

void replayUse(const Call &call, Binding &binding, const Use &inner)
{
    Use use = inner;
    use.site = &call.site;
    use.function = call.callee.name;
    use.spelling = binding.spelling(inner.name, inner.spelling);
    for (Value *part : {&use.name, &use.flags, &use.mode})
        *part = binding(*part);
    for (Value &guard : use.guards)
        guard = binding(guard);
    llvm::erase_if(use.guards, [](Value guard) { return !guard || !guard->is(Kind::Guard); });
    use.failure = {};
    use.isPassed = false;
    use.hops++;
    use.inner = &inner;
    recordUse(call.frame, use);
}

void replayComparison(const Call &call, Binding &binding, const Comparison &inner)
{
    Comparison test = inner;
    test.site = &call.site;
    test.function = call.callee.name;
    test.subjectSpelling = binding.spelling(inner.subject, inner.subjectSpelling);
    test.prefixSpelling = binding.spelling(inner.prefix, inner.prefixSpelling);
    for (Value *part : {&test.subject, &test.prefix, &test.length, &test.given})
        *part = binding(*part);
    test.isPassed = false;
    test.hops++;
    test.inner = &inner;
    recordComparison(call.frame, test);
}

void replayEvents(const Call &call, Binding &binding, const Summary &helper)
{
    Frame &frame = call.frame;
    for (const Use *inner : helper.passedUses)
        replayUse(call, binding, *inner);
    for (const Comparison *inner : helper.passedComparisons)
        replayComparison(call, binding, *inner);
    for (Value attribute : helper.attributes)
        if (attribute->fromParameter)
            noteTested(frame, binding(attribute));
    for (Value mark : helper.separators)
        for (Value text : alternatives(binding(mark->parts[0])))
            frame.separators.insert(separatorAt(frame.values, text, binding(mark->parts[1])));
    for (Value vector : helper.vectors)
        runVector(call, nullptr, binding(vector));
    for (const auto &[descriptor, locking] : helper.locks)
        noteLock(frame, binding(descriptor), locking);
    frame.summary.readsLinks |= helper.readsLinks;
}

void noteHops(Frame &frame, Value keys, const Passed &passed)
{
    for (Value key : alternatives(keys))
        frame.hops[frame.values.plain(key)] = passed.hops + 1;
}

// Gives the Verdict of a helper that checks names, or null for any other.
Value verdictOf(const Call &call, Binding &binding, const Summary &helper)
{
    Frame &frame = call.frame;
    for (const Passed &inner : helper.resolutions)
        if (Value resolved = binding(inner.value); resolved && resolved->is(Kind::Resolved)) {
            noteHops(frame, resolved->parts[0], inner);
            frame.state.noteResolution(resolved);
        }
    if (llvm::all_of(helper.facts, [](const auto &facts) { return facts.empty(); }))
        return nullptr;
    Values lists;
    for (size_t sign = 0; sign < helper.facts.size(); sign++) {
        Values known;
        for (const Passed &inner : helper.facts[sign])
            if (Value fact = binding(inner.value); fact && fact->is(Kind::Fact)) {
                noteHops(frame, fact->parts[0], inner);
                known.push_back(fact);
            }
        lists.push_back(
            frame.values.make(Kind::List, known, helper.signs & (1U << sign) ? 0 : Impossible));
    }
    return frame.values.make(Kind::Verdict, lists, 0, &call.site);
}

// Each Guard, and the Signs of the result with which it holds.
llvm::MapVector<Value, unsigned> guardsOf(Binding &binding, const Summary &helper)
{
    llvm::MapVector<Value, unsigned> guards;
    for (size_t sign = 0; sign < helper.guards.size(); sign++)
        for (Value inner : helper.guards[sign])
            if (Value guard = binding(inner); guard && guard->is(Kind::Guard))
                guards[guard] |= (1U << sign) | (AnySign & ~helper.signs);
    return guards;
}

// To test is_trusted(st.st_uid) is to test the owner, however the helper does it.
Value attributeArgument(const Call &call)
{
    for (const Node *argument : call.site.operands)
        if (Value attribute = findPiece(call.frame.valueOf(argument), Kind::Attribute))
            return attribute;
    return nullptr;
}

void replayStores(Frame &frame, Binding &binding, const Summary &helper)
{
    std::vector<Passed> stores;
    for (const Passed &inner : helper.stores)
        if (Value place = binding(inner.key), value = binding(inner.value); place && value)
            stores.push_back({place, value, inner.hops});
    // A whole object first, since storing one forgets its members.
    llvm::stable_sort(stores, [](const Passed &left, const Passed &right) {
        return left.key->depth < right.key->depth;
    });
    for (const Passed &store : stores) {
        noteHops(frame, store.key, store);
        frame.state.write(store.key, store.value, nullptr);
    }
}

} // namespace

Value applySummary(const Call &call)
{
    Frame &frame = call.frame;
    const Summary &helper = *call.callee.summary;
    Binding binding(call);
    if (frame.recording)
        replayEvents(call, binding, helper);
    Value verdict = verdictOf(call, binding, helper);
    llvm::MapVector<Value, unsigned> guards = guardsOf(binding, helper);
    Value result = frame.values.distinct(binding(helper.result), &call.site);
    replayStores(frame, binding, helper);

    if (!call.function.type->isInteger() || findPiece(result, Kind::Descriptor))
        frame.state.assume(verdict, Positive);
    else if (verdict)
        result = verdict;
    else if (Value judged = attributeArgument(call))
        result = judged;
    // A Guard must not hang on a value that another call could give too.
    if (!result || (!guards.empty() && result->is(Kind::Number)))
        result = frame.values.opaque(&call.site);
    for (const auto &[guard, signs] : guards)
        frame.state.proveIf(guard, result, signs);
    return result;
}

} // namespace cubby
