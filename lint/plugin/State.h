// What is known at one point of a function: the contents of places, and facts about names.
#pragma once

#include "Term.h"

#include <array>

namespace cubby
{

// A map from terms to terms whose copies share structure. Copying is free and merging costs only
// what differs, which keeps the analysis near linear in the size of a function.
class TermMap
{
public:
    struct Node {
        Value key = nullptr;
        Value value = nullptr;
        std::array<const Node *, 4> children{};
    };
    using Arena = std::deque<Node>;
    using Merger = llvm::function_ref<Value(Value key, Value left, Value right)>;
    using Visitor = llvm::function_ref<void(Value key, Value value)>;

    explicit TermMap(Arena &nodes) : arena(&nodes)
    {
    }

    Value get(Value key) const;
    void set(Value key, Value value);
    void merge(const TermMap &other, Merger merger);
    void forEach(Visitor visitor) const;

private:
    const Node *set(const Node *node, unsigned route, Value key, Value value);
    const Node *merge(const Node *left, const Node *right, Merger merger);

    Arena *arena;
    const Node *root = nullptr;
};

class State
{
public:
    State(Terms &factory, TermMap::Arena &arena)
        : cells(arena), checks(arena), resolutions(arena), terms(&factory)
    {
    }

    Value load(Value places) const;
    void store(Value places, Value value);

    // The string that the pointers point at.
    Value text(Value pointers) const;
    void write(Value pointers, Value text, Site site);
    void append(Value pointers, Value tail, Site site);

    // Records Knowledge about a name, or about the name behind a Status.
    void learn(Value subject, unsigned knowledge, Site site, std::string_view function);

    // Records what follows from the value having one of these Signs.
    void assume(Value value, unsigned signs);
    void assumeSwitch(Value value);

    // The Fact, and the Resolved term, on record for any alternative of the name.
    Value checkOf(Value name) const;
    Value resolutionOf(Value name) const;

    // The Resolved term that the pointer points at, or null.
    Value resolvedAt(Value pointer) const;

    void join(const State &other);

    TermMap cells;       // place -> value
    TermMap checks;      // plain name -> Fact
    TermMap resolutions; // plain name -> Resolved

private:
    Value copiedFrom(Value place) const;
    Value loadOne(Value place, unsigned hops) const;
    Value textOne(Value pointer, unsigned hops) const;
    Value textBefore(Value inside) const;
    Value mergeFacts(Value left, Value right) const;
    Value settled(Value pointers, const State &other) const;
    void forgetMembers(Value place);
    void assumeVerdict(Value verdict, unsigned signs);

    Terms *terms;
};

// The Signs that a value may have.
unsigned possibleSigns(Value value);

} // namespace cubby
