// One function while it is being interpreted: its state, and the values of its nodes so far.
#pragma once

#include "engine/State.h"
#include "model/Program.h"

namespace cubby
{

// A call that creates a file, and the position of its block.
struct Creation {
    Use *use;
    size_t block;
};

class Frame
{
public:
    Frame(Program &shared, Summary &result);

    Value valueOf(const Node *node);
    Value textOf(const Node *node);
    Value variable(const Symbol &symbol);
    Value member(Value objects, const Symbol &field);
    Value setting(std::string_view name);
    Value unknownText(Site site, int64_t which = 0);
    Value allocate(Site site, Value text, int64_t which = 0);

    // The value at a place that is read at this site. See Stale.
    Value load(Value place, Site site);
    // Makes each global string that has been read and that `changed` accepts Stale.
    void outdate(llvm::function_ref<bool(const Symbol &)> changed);

    Program &program;
    ValueFactory &values;
    const Function &function;
    Summary &summary;

    ValueMap::Arena arena;
    State state;
    std::vector<Value> results; // by node
    size_t block = 0;
    Value returned = nullptr;
    bool recording = false; // only the last walk records events

    std::vector<Creation> creations;
    ValueSet separators;                   // those of the summary, and its helpers' too
    llvm::DenseSet<Value> equated;         // numbers that are tested for being equal to another
    llvm::DenseMap<Value, unsigned> hops;  // for places and names that a helper spoke of
    llvm::DenseMap<Site, Locking> locks;   // by the call that gave the descriptor
    llvm::DenseSet<const Symbol *> copied; // global strings that a variable was set from
    // The result of a search for a prefix -> what it equals if found at the start, and that test.
    llvm::DenseMap<Value, std::pair<Value, Comparison>> searches;

private:
    ValueSet globalStrings;
};

} // namespace cubby
