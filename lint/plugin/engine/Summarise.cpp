// Chooses what a summary passes on. The bounds here keep a whole program's analysis linear.
#include "engine/Summarise.h"

#include "engine/Events.h"
#include "value/Paths.h"

#include <set>

namespace cubby
{
namespace
{

// Helpers that each call the next with several different names multiply their uses.
constexpr size_t MaxPassedEvents = 10000;

// What concerns a global or a member would reach every function above it, so it is passed through
// only this many calls. A name that starts with a parameter is passed through any number.
constexpr unsigned MaxPassedHops = 3;

// Places reached through more pointers and members than this are not passed to callers.
constexpr unsigned MaxPassedDepth = 6;
constexpr size_t MaxPassedStores = 64;

bool isParameterItself(Value place)
{
    while (place->is(Kind::Field))
        place = place->parts[0];
    return place->is(Kind::Variable) && place->number == Parameter;
}

bool startsWithParameter(Value value)
{
    return llvm::any_of(alternatives(value), [](Value one) {
        Value first = piecesOf(one)[0];
        bool wraps = first->is(Kind::Resolved) || first->is(Kind::Formatted);
        return wraps ? startsWithParameter(first->parts[0]) : isParameterText(first);
    });
}

bool travels(Value subject, unsigned hops)
{
    return hops < MaxPassedHops || isParameterValue(subject) || startsWithParameter(subject);
}

bool concernsPaths(Value value)
{
    return llvm::any_of(alternatives(value), [](Value one) {
        return one->isText() || one->is(Kind::Status) || one->is(Kind::Descriptor) ||
               (one->is(Kind::Heap) && !one->parts.empty()) ||
               (one->is(Kind::Content) && isParameterItself(one->parts[0]));
    });
}

// The texts behind a result or a stored value.
Values textsIn(Value value)
{
    Values texts;
    for (Value one : alternatives(value))
        texts.append(alternatives(one->is(Kind::Heap) && one->depth ? one->parts[0] : one));
    return texts;
}

// A loop that copies a byte at a time leaves only unknown pieces, a '/', and what was there before.
bool showsText(Value value, Value place)
{
    auto isKnown = [&](Value piece) {
        if (piece->is(Kind::Text))
            return isInherited(piece) && piece->parts[0] != place;
        return piece->is(Kind::Literal) ? piece->text.size() > 1 : piece->isText();
    };
    return llvm::any_of(textsIn(value),
                        [&](Value text) { return llvm::any_of(piecesOf(text), isKnown); });
}

// A name in a temp directory whose owner has been tested is private wherever it goes next.
Value shelter(Frame &frame, Value texts, llvm::ArrayRef<Value> guards)
{
    for (Value guard : guards)
        for (Value directory : alternatives(guard->parts[0]))
            if (std::optional<TempName> temp = tempName(directory);
                temp && temp->isEntry() && (guard->number & Owner) && frame.program.isSound(guard))
                texts = privateWithin(frame.values, texts, directory);
    return texts;
}

// Replaces a pointer to a string that only this function can name by a new buffer with that text.
Value detach(Frame &frame, const State &state, Value pointers, llvm::ArrayRef<Value> guards)
{
    return frame.values.map(pointers, [&](Value pointer) {
        if (pointer->isText())
            return shelter(frame, pointer, guards);
        if ((pointer->is(Kind::Test) || pointer->is(Kind::All) || pointer->is(Kind::Any) ||
             pointer->is(Kind::Operation)) &&
            !pointer->decides)
            return frame.values.opaque(nullptr);
        Value buffer = pointer->is(Kind::Inside) ? pointer->parts[0] : pointer;
        Value held = buffer->fromParameter ? nullptr : state.cells.get(buffer);
        if (!held || !alternatives(held)[0]->isText())
            return pointer;
        return frame.values.make(Kind::Heap, shelter(frame, state.text(pointer), guards));
    });
}

void summariseStores(Frame &frame, const State &state)
{
    Summary &summary = frame.summary;
    state.cells.forEach([&](Value place, Value value) {
        unsigned hops = frame.hops.lookup(place);
        if (!isInherited(place) || isParameterItself(place) || place->depth > MaxPassedDepth ||
            !travels(place, hops) || (value->is(Kind::Content) && value->parts[0] == place))
            return;
        Value passed = detach(frame, state, value, summary.vetted.getArrayRef());
        if (concernsPaths(passed) || (place->is(Kind::Content) && place->fromParameter))
            summary.stores.push_back({place, passed, hops});
        else if (place->is(Kind::Variable) && place->symbol().type->isCharPointer())
            summary.stores.push_back({place, frame.values.make(Kind::Stale), hops});
        summary.showsText |= place->fromParameter && showsText(passed, place);
    });
    llvm::stable_sort(summary.stores, [](const Passed &left, const Passed &right) {
        return std::pair(left.hops, left.key->depth) < std::pair(right.hops, right.key->depth);
    });
    summary.stores.resize(std::min(summary.stores.size(), MaxPassedStores));
}

// The names that the function gives back, in its result or through its arguments.
llvm::DenseSet<Value> producedBy(ValueFactory &values, const Summary &summary)
{
    llvm::DenseSet<Value> produced;
    auto produce = [&](Value value) {
        for (Value name : textsIn(value))
            produced.insert(values.plain(name));
    };
    produce(summary.result);
    for (const Passed &store : summary.stores)
        produce(store.value);
    return produced;
}

// A caller relies on a resolver that gives it the answer, or that only says yes or no.
void summariseResolutions(Frame &frame, const State &state)
{
    Summary &summary = frame.summary;
    llvm::DenseSet<Value> produced = producedBy(frame.values, summary);
    bool onlyAnswers = summary.uses.empty() && !frame.function.symbol->type->is(Shape::Void);
    state.resolutions.forEach([&](Value name, Value resolved) {
        unsigned hops = frame.hops.lookup(name);
        if (!isInherited(name))
            return;
        if (produced.count(frame.values.plain(resolved)))
            summary.resolutions.push_back({name, resolved, 0});
        else if (onlyAnswers && hops < MaxPassedHops)
            summary.resolutions.push_back({name, resolved, hops});
    });
}

// A helper's checks count for its callers if it only checks: it does not use the name itself.
void summariseKnowledge(Frame &frame, const State &state, size_t sign)
{
    Summary &summary = frame.summary;
    llvm::DenseSet<Value> used, produced = producedBy(frame.values, summary);
    for (const Use &use : summary.uses)
        for (Value name : alternatives(use.name))
            used.insert(frame.values.plain(name));
    state.checks.forEach([&](Value name, Value) {
        unsigned hops = frame.hops.lookup(name);
        Value fact = state.checkOf(name);
        if (fact && (isInherited(name) || produced.count(name)) && !used.count(name) &&
            hops < (summary.uses.empty() ? MaxPassedHops : 1))
            summary.facts[sign].push_back(
                {name,
                 state.fact(name, static_cast<unsigned>(fact->number), fact->site, fact->text),
                 hops});
    });
    for (Value guard : state.provedGuards())
        if (Value name = guard->parts[0];
            isInherited(name) || llvm::any_of(alternatives(name), tempName))
            summary.guards[sign].push_back(guard);
}

// Gives the state in which the function returns, or else that in which it ends the program.
State summariseExits(Frame &frame, llvm::ArrayRef<Exit> exits)
{
    Summary &summary = frame.summary;
    std::array<States, 3> bySign;
    States returns, ends{State(frame.values, frame.arena)};
    for (const Exit &exit : exits) {
        Values guards = noteGuards(frame, exit.state);
        (exit.returns ? returns : ends).push_back(exit.state);
        if (!exit.returns)
            continue;
        summary.result =
            frame.values.choice({summary.result, detach(frame, exit.state, exit.result, guards)});
        if (exit.result && !exit.result->is(Kind::Attribute))
            noteTested(frame, exit.result);
        unsigned signs = exit.result ? exit.state.signsOf(exit.result) : Positive;
        summary.signs |= signs;
        for (size_t sign = 0; sign < bySign.size(); sign++) {
            if (!(signs & (1U << sign)))
                continue;
            bySign[sign].emplace_back(exit.state).assume(exit.result, 1U << sign);
            noteGuards(frame, bySign[sign].back());
        }
    }
    summary.showsText |= showsText(summary.result, nullptr);
    if (returns.empty())
        return joinAll(ends);
    State last = joinAll(returns);
    if (!summary.isCalled)
        return last;
    summariseStores(frame, last);
    summariseResolutions(frame, last);
    for (size_t sign = 0; sign < bySign.size(); sign++)
        if (!bySign[sign].empty())
            summariseKnowledge(frame, joinAll(bySign[sign]), sign);
    return last;
}

// A test that goes on to look for the separator, or that wants equal lengths, is sound whoever
// calls it.
void dropSoundComparisons(Frame &frame)
{
    ValueFactory &values = frame.values;
    auto looksAt = [&](Value text, Value offset) {
        return llvm::any_of(alternatives(text), [&](Value one) {
            return frame.separators.count(separatorAt(values, one, nullptr)) ||
                   frame.separators.count(separatorAt(values, one, offset));
        });
    };
    llvm::erase_if(frame.summary.comparisons, [&](const Comparison &test) {
        return frame.equated.count(test.given) ||
               looksAt(test.subject, values.make(Kind::Length, test.prefix)) ||
               looksAt(test.subject, test.given) || looksAt(test.prefix, test.given);
    });
}

void markVetted(Frame &frame)
{
    llvm::DenseSet<Value> names;
    for (Value guard : frame.summary.vetted)
        if (frame.program.isSound(guard))
            names.insert(guard->parts[0]);
    for (Use &use : frame.summary.uses)
        use.isVetted |= !names.empty() && names.count(frame.values.plain(use.name));
}

void passEvents(Frame &frame)
{
    Summary &summary = frame.summary;
    bool captures = frame.function.symbol->has(Lambda);
    std::set<std::array<const void *, 7>> seen;
    for (Use &use : summary.uses) {
        use.isPassed =
            captures || ((use.failure.fate == Failure::Returned || isInherited(use.name)) &&
                         travels(use.name, use.hops));
        Value guard = use.guards.empty() ? nullptr : use.guards.back();
        // Far from the calls, one stands for all that do the same to the same name.
        const void *call = use.hops < MaxPassedHops ? use.innermost().site : nullptr;
        if (use.isPassed &&
            seen.insert({call, frame.values.number(static_cast<int64_t>(use.action)),
                         frame.values.plain(use.name), use.flags, use.mode, use.umask, guard})
                .second)
            summary.passedUses.push_back(&use);
    }
    for (Comparison &test : summary.comparisons) {
        test.isGeneral = startsWithParameter(test.subject) && startsWithParameter(test.prefix);
        test.isPassed = test.isGeneral ? test.hops < MaxPassedHops
                                       : !test.hops && (test.subject->fromParameter ||
                                                        test.prefix->fromParameter);
        if (test.isPassed && seen.insert({test.subject, test.prefix, test.length}).second)
            summary.passedComparisons.push_back(&test);
    }
    bool cut = false;
    auto bound = [&](auto &events) {
        cut |= events.size() > MaxPassedEvents;
        events.resize(std::min(events.size(), MaxPassedEvents));
    };
    bound(summary.passedUses);
    bound(summary.passedComparisons);
    if (cut)
        frame.program.limits.push_back(
            {&frame.function, "uses its callers' paths in more than " +
                                  std::to_string(MaxPassedEvents) +
                                  " ways; the rest are not followed into them"});
}

} // namespace

void summarise(Frame &frame, llvm::ArrayRef<Exit> exits)
{
    State last = summariseExits(frame, exits);
    last.cells.forEach([&](Value place, Value value) {
        if (!holderOf(place) || value->is(Kind::Stale))
            return;
        Value text = last.text(value);
        frame.program.holders.remember(place,
                                       shelter(frame, text, frame.summary.vetted.getArrayRef()));
        if (text && isParameterText(text))
            frame.summary.kept.emplace_back(place, text);
    });
    dropSoundComparisons(frame);
    markVetted(frame);
    if (frame.summary.isCalled)
        passEvents(frame);
}

} // namespace cubby
