// The map in which the state of the analysis is kept.
#pragma once

#include "value/SymValue.h"

#include <array>

namespace cubby
{

// A map from values to values whose copies share structure. Copying is free and merging costs only
// what differs, which keeps the analysis near linear in the size of a function.
class ValueMap
{
public:
    struct Branch {
        Value key = nullptr;
        Value value = nullptr;
        std::array<const Branch *, 4> children{};
    };
    using Arena = std::deque<Branch>;
    using Merger = llvm::function_ref<Value(Value key, Value left, Value right)>;
    using Visitor = llvm::function_ref<void(Value key, Value value)>;
    using Comparer = llvm::function_ref<void(Value key, Value mine, Value theirs)>;

    explicit ValueMap(Arena &nodes) : arena(&nodes)
    {
    }

    Value get(Value key) const;
    void set(Value key, Value value);
    void merge(const ValueMap &other, Merger merger);
    void forEach(Visitor visitor) const;
    void forEachDifference(const ValueMap &other, Comparer comparer) const;

private:
    const Branch *set(const Branch *node, unsigned route, Value key, Value value);
    const Branch *merge(const Branch *left, const Branch *right, Merger merger);

    Arena *arena;
    const Branch *root = nullptr;
};

} // namespace cubby
