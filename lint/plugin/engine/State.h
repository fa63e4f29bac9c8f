// What is known at one point of a function: the contents of places, and facts about names.
//
// A Fact is what some way here has found out by checking a name, so a later use of it may race.
// Its parts[1] lists Conditions that all held on that way: where one cannot hold, it is void.
// A Guard is what every way here has proved of a directory. If its parts[1] lists Conditions, it
// is proved only where one of them holds, as when a status variable tells the ways apart.
#pragma once

#include "value/ValueMap.h"

namespace cubby
{

// What has become of a descriptor, the least usable last.
enum Custody {
    StillOpen,
    Lent, // to a function that may have closed it
    Closed
};

class State
{
public:
    State(ValueFactory &factory, ValueMap::Arena &arena)
        : cells(arena), checks(arena), resolutions(arena), opens(arena), signs(arena),
          values(&factory)
    {
    }

    // State.cpp
    Value load(Value places) const;
    void store(Value places, Value value);
    Value text(Value pointers) const; // the string that the pointers point at
    void write(Value pointers, Value text, Site site);
    void append(Value pointers, Value tail, Site site);
    Value objectAt(Value place) const; // what a copy of the structure there is made from
    void handOver(Value descriptors, Custody custody);
    void noteResolution(Value resolved);
    Value resolutionOf(Value name) const;
    Value resolvedAt(Value pointer) const; // the Resolved text that it points at, or null
    void join(const State &other);

    // Knowledge.cpp
    Value fact(Value name, unsigned knowledge, Site site, std::string_view function) const;
    Value guard(Value name, unsigned knowledge, Site site) const;
    // Records Knowledge about a name, or about the name behind a Status.
    void learn(Value subject, unsigned knowledge, Site site, std::string_view function);
    // Records a Guard that holds if the result has one of these Signs.
    void proveIf(Value proved, Value result, unsigned allowed);
    // Records what follows from the value having one of these Signs.
    void assume(Value value, unsigned allowed);
    void assumeSwitch(Value value);
    unsigned signsOf(Value value) const;
    Value checkOf(Value name) const; // the Fact about any alternative of the name, or null
    Values provedGuards() const;

    ValueMap cells;       // place -> value
    ValueMap checks;      // plain name -> Fact
    ValueMap resolutions; // plain name -> Resolved
    ValueMap
        opens; // plain name -> List of the variable or member with its descriptor; number: Custody

private:
    Value copiedFrom(Value place) const;
    Value loadOne(Value place, unsigned hops, int &steps) const;
    Value textOne(Value pointer, unsigned hops, int &steps) const;
    Value textBefore(Value inside) const;
    Value settled(Value pointers, const State &other) const;
    void forgetMembers(Value place);

    Value mergeFacts(Value left, Value right) const;
    bool isVoid(Value known) const;
    Value guardOf(Value name) const;
    void prove(Value made);
    unsigned safeSigns(Value proved, Value subject, bool isPlace) const;
    Value joinGuard(Value name, const State &left, const State &right) const;
    Value conditionsAgainst(const State &other) const;
    void joinKnowledge(const State &left, const State &right);
    void deduce(Value value, unsigned allowed, bool certain);
    void assumeVerdict(Value verdict, unsigned allowed);
    Value ownerGuard(Value status) const;

    ValueMap signs; // value -> the Signs that tests have left it
    Values guards;
    ValueFactory *values;
};

using States = std::vector<State>;

// There must be at least one. They are used up.
State joinAll(States &states);

} // namespace cubby
