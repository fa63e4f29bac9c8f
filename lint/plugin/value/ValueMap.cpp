// A tree with four ways at each level, in which a key's id spells the route to it.
#include "value/ValueMap.h"

namespace cubby
{
namespace
{

void visit(const ValueMap::Branch *node, ValueMap::Visitor visitor)
{
    if (!node)
        return;
    if (node->value)
        visitor(node->key, node->value);
    for (const ValueMap::Branch *child : node->children)
        visit(child, visitor);
}

void compareBranches(const ValueMap::Branch *left, const ValueMap::Branch *right,
                     ValueMap::Comparer comparer)
{
    if (left == right)
        return;
    static const ValueMap::Branch empty;
    const ValueMap::Branch &one = left ? *left : empty;
    const ValueMap::Branch &other = right ? *right : empty;
    if (one.value != other.value)
        comparer(one.key ? one.key : other.key, one.value, other.value);
    for (size_t i = 0; i < one.children.size(); i++)
        compareBranches(one.children[i], other.children[i], comparer);
}

} // namespace

Value ValueMap::get(Value key) const
{
    const Branch *node = root;
    for (unsigned route = key->id; node && route; route = (route - 1) / 4)
        node = node->children[(route - 1) % 4];
    return node ? node->value : nullptr;
}

const ValueMap::Branch *ValueMap::set(const Branch *node, unsigned route, Value key, Value value)
{
    Branch copy = node ? *node : Branch();
    if (route) {
        const Branch *&child = copy.children[(route - 1) % 4];
        child = set(child, (route - 1) / 4, key, value);
    } else {
        copy.key = key;
        copy.value = value;
    }
    return &arena->emplace_back(copy);
}

void ValueMap::set(Value key, Value value)
{
    if (get(key) != value)
        root = set(root, key->id, key, value);
}

const ValueMap::Branch *ValueMap::merge(const Branch *left, const Branch *right, Merger merger)
{
    if (left == right)
        return left;
    static const Branch empty;
    const Branch &one = left ? *left : empty;
    const Branch &other = right ? *right : empty;
    Branch merged;
    merged.key = one.key ? one.key : other.key;
    merged.value =
        one.value == other.value ? one.value : merger(merged.key, one.value, other.value);
    for (size_t i = 0; i < merged.children.size(); i++)
        merged.children[i] = merge(one.children[i], other.children[i], merger);
    for (const Branch *same : {right, left})
        if (same && same->value == merged.value && same->children == merged.children)
            return same;
    return &arena->emplace_back(merged);
}

void ValueMap::merge(const ValueMap &other, Merger merger)
{
    root = merge(root, other.root, merger);
}

void ValueMap::forEach(Visitor visitor) const
{
    visit(root, visitor);
}

void ValueMap::forEachDifference(const ValueMap &other, Comparer comparer) const
{
    compareBranches(root, other.root, comparer);
}

} // namespace cubby
