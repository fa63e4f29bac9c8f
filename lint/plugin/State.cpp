// Reading, writing and joining the state of the analysis.
#include "State.h"

namespace cubby
{
namespace
{

// Copies of structures may form a cycle.
constexpr unsigned MaxHops = 6;

void visit(const TermMap::Node *node, TermMap::Visitor visitor)
{
    if (!node)
        return;
    if (node->value)
        visitor(node->key, node->value);
    for (const TermMap::Node *child : node->children)
        visit(child, visitor);
}

// Whether one text is the other with random characters added. The loop that adds them does run.
bool isRandomised(Value longer, Value shorter)
{
    Values pieces = piecesOf(longer);
    Values start = piecesOf(shorter);
    return pieces.size() > start.size() && std::equal(start.begin(), start.end(), pieces.begin()) &&
           std::all_of(pieces.begin() + start.size(), pieces.end(), randomPart);
}

bool isWritable(Value place)
{
    return !place->isText() && !place->is(Kind::Number);
}

} // namespace

Value TermMap::get(Value key) const
{
    const Node *node = root;
    for (unsigned route = key->id; node && route; route = (route - 1) / 4)
        node = node->children[(route - 1) % 4];
    return node ? node->value : nullptr;
}

const TermMap::Node *TermMap::set(const Node *node, unsigned route, Value key, Value value)
{
    Node copy = node ? *node : Node();
    if (route) {
        const Node *&child = copy.children[(route - 1) % 4];
        child = set(child, (route - 1) / 4, key, value);
    } else {
        copy.key = key;
        copy.value = value;
    }
    return &arena->emplace_back(copy);
}

void TermMap::set(Value key, Value value)
{
    if (get(key) != value)
        root = set(root, key->id, key, value);
}

const TermMap::Node *TermMap::merge(const Node *left, const Node *right, Merger merger)
{
    if (left == right)
        return left;
    static const Node empty;
    const Node &one = left ? *left : empty;
    const Node &other = right ? *right : empty;
    Node merged;
    merged.key = one.key ? one.key : other.key;
    merged.value =
        one.value == other.value ? one.value : merger(merged.key, one.value, other.value);
    for (size_t i = 0; i < merged.children.size(); i++)
        merged.children[i] = merge(one.children[i], other.children[i], merger);
    for (const Node *same : {right, left})
        if (same && same->value == merged.value && same->children == merged.children)
            return same;
    return &arena->emplace_back(merged);
}

void TermMap::merge(const TermMap &other, Merger merger)
{
    root = merge(root, other.root, merger);
}

void TermMap::forEach(Visitor visitor) const
{
    visit(root, visitor);
}

// The same member of whatever was last stored over the enclosing object, or null.
Value State::copiedFrom(Value place) const
{
    if (!place->is(Kind::Field) && !place->is(Kind::Element))
        return nullptr;
    Value object = cells.get(place->parts[0]);
    return terms->map(object ? object : copiedFrom(place->parts[0]), [&](Value source) {
        // The member of a string buffer that holds its text stands for that text.
        if (source->isText())
            return source;
        Values parts = place->parts;
        parts[0] = source;
        return terms->rebuild(place, parts);
    });
}

Value State::loadOne(Value place, unsigned hops) const
{
    if (place->isText())
        return place;
    if (Value value = cells.get(place))
        return value->is(Kind::List) ? terms->choice(value->parts) : value;
    if (place->is(Kind::Element) && place->parts[0]->is(Kind::List)) {
        const Values &items = place->parts[0]->parts;
        Value index = place->parts[1];
        bool exact = index->is(Kind::Number) && static_cast<size_t>(index->number) < items.size();
        return exact ? items[static_cast<size_t>(index->number)] : terms->choice(items);
    }
    // What is written through the pointer in a string buffer changes that buffer's text.
    if (Value object = place->is(Kind::Field) ? cells.get(place->parts[0]) : nullptr)
        if (llvm::all_of(alternatives(object), [](Value one) { return one->isText(); }))
            return place->parts[0];
    if (Value source = hops < MaxHops ? copiedFrom(place) : nullptr)
        return terms->map(source, [&](Value one) { return loadOne(one, hops + 1); });
    return terms->make(Kind::Content, place);
}

Value State::load(Value places) const
{
    return terms->map(
        places, [&](Value place) { return place->is(Kind::Number) ? nullptr : loadOne(place, 0); });
}

void State::forgetMembers(Value place)
{
    for (Value member : place->members) {
        cells.set(member, nullptr);
        forgetMembers(member);
    }
}

void State::store(Value places, Value value)
{
    for (Value place : alternatives(places)) {
        if (!isWritable(place))
            continue;
        forgetMembers(place);
        cells.set(place, value);
    }
}

Value State::textOne(Value pointer, unsigned hops) const
{
    if (pointer->isText() || pointer->is(Kind::Number))
        return pointer->isText() ? pointer : nullptr;
    if (pointer->is(Kind::Inside)) {
        Value offset = pointer->parts[1];
        return terms->map(textOne(pointer->parts[0], hops), [&](Value whole) {
            Values pieces = piecesOf(whole);
            auto skip = static_cast<size_t>(offset->number);
            if (offset->is(Kind::Number) && pieces[0]->is(Kind::Literal) &&
                skip <= pieces[0]->text.size()) {
                pieces[0] = terms->literal(pieces[0]->text.substr(skip), pieces[0]->site);
                return terms->concat(pieces);
            }
            Value secret = findPiece(whole, Kind::Private);
            return secret ? secret : terms->make(Kind::Text, terms->blur({whole, offset}));
        });
    }
    Value stored = cells.get(pointer);
    if (Value source = stored ? stored : copiedFrom(pointer); source && hops < MaxHops)
        return terms->map(source, [&](Value one) { return textOne(one, hops + 1); });
    return terms->make(Kind::Text, pointer);
}

Value State::text(Value pointers) const
{
    return terms->map(pointers, [&](Value pointer) { return textOne(pointer, 0); });
}

// What a write at an offset leaves of the string. An unknown offset is taken to be its end.
Value State::textBefore(Value inside) const
{
    Value offset = inside->parts[1];
    if (offset->is(Kind::Length))
        return offset->parts[0];
    // Where some ways here have filled the buffer, the offset is 0 on the others.
    Value stale = terms->make(Kind::Text, inside->parts[0]);
    Values held = alternatives(text(inside->parts[0]));
    auto isStale = [&](Value one) { return piecesOf(one)[0] == stale; };
    if (!llvm::all_of(held, isStale))
        llvm::erase_if(held, isStale);
    return terms->map(terms->choice(held), [&](Value whole) {
        Value first = piecesOf(whole)[0];
        if (!offset->is(Kind::Number) || !first->is(Kind::Literal))
            return whole;
        auto keep = static_cast<size_t>(offset->number);
        if (keep <= first->text.size())
            return terms->literal(first->text.substr(0, keep), first->site);
        // Past a terminator, as in an abstract socket address.
        return first->text.empty() ? terms->make(Kind::Text, terms->blur(inside)) : whole;
    });
}

void State::write(Value pointers, Value text, Site site)
{
    for (Value pointer : alternatives(pointers)) {
        if (pointer->is(Kind::Inside))
            store(pointer->parts[0], terms->concat({textBefore(pointer), text}, site));
        else
            store(pointer, text);
    }
}

void State::append(Value pointers, Value tail, Site site)
{
    for (Value pointer : alternatives(pointers)) {
        Value buffer = pointer->is(Kind::Inside) ? pointer->parts[0] : pointer;
        Value head = text(buffer);
        bool unwritten = isOwnStorage(buffer) && head == terms->make(Kind::Text, buffer);
        store(buffer, terms->concat({unwritten ? nullptr : head, tail}, site));
    }
}

Value State::mergeFacts(Value left, Value right) const
{
    if (!left || !right)
        return left ? left : right;
    Value weightier = left->number > right->number ? left : right;
    return terms->make(Kind::Fact, weightier->parts, left->number | right->number, weightier->site,
                       weightier->text);
}

void State::learn(Value subject, unsigned knowledge, Site site, std::string_view function)
{
    for (Value one : alternatives(subject)) {
        if (one->is(Kind::Status)) {
            // To ask lstat for a regular file is to rule out a link.
            unsigned link = one->number && (knowledge & Regular) ? Symlink : 0U;
            learn(one->parts[0], knowledge | link, one->site, one->text);
            continue;
        }
        Value name = terms->plain(one);
        Value known = checks.get(name);
        if (known && (knowledge & (Present | Absent)))
            known = terms->make(Kind::Fact, name, known->number & ~int64_t{Present | Absent},
                                known->site, known->text);
        checks.set(name,
                   mergeFacts(known, terms->make(Kind::Fact, name, knowledge, site, function)));
    }
}

void State::assumeVerdict(Value verdict, unsigned signs)
{
    llvm::SmallVector<State, 3> outcomes;
    for (unsigned i = 0; i < 3; i++) {
        if (!(signs & (1U << i)) || verdict->parts[i]->parts.empty())
            continue;
        State &outcome = outcomes.emplace_back(*this);
        for (Value fact : verdict->parts[i]->parts)
            if (fact->is(Kind::Fact))
                outcome.learn(fact->parts[0], static_cast<unsigned>(fact->number), fact->site,
                              fact->text);
    }
    for (size_t i = 1; i < outcomes.size(); i++)
        outcomes[0].join(outcomes[i]);
    if (!outcomes.empty())
        checks = outcomes[0].checks;
}

void State::assume(Value value, unsigned signs)
{
    bool truth = !(signs & Zero);
    for (Value one : alternatives(value)) {
        if (one->is(Kind::Verdict)) {
            assumeVerdict(one, signs);
        } else if (one->is(Kind::Attribute)) {
            learn(one->parts[0], static_cast<unsigned>(one->number), nullptr, "");
        } else if (one->is(Kind::Test)) {
            auto tested = static_cast<unsigned>(one->number);
            assume(one->parts[0], truth ? tested : AnySign & ~tested);
        } else if (one->is(Kind::All) || one->is(Kind::Any)) {
            bool bothKnown = one->is(Kind::All) == truth;
            for (Value part : one->parts)
                assume(part, bothKnown ? signs : AnySign);
        } else if (Value resolved = signs == Zero ? resolvedAt(one) : nullptr) {
            // The resolver failed, so it has said nothing about its input.
            for (Value name : alternatives(resolved->parts[0]))
                resolutions.set(terms->plain(name), nullptr);
        }
    }
}

void State::assumeSwitch(Value value)
{
    assume(value, AnySign);
    if (Value type = findPiece(value, Kind::Attribute); type && type->number == FileType)
        learn(type->parts[0], Regular, nullptr, "");
}

Value State::resolvedAt(Value pointer) const
{
    Value held = pointer ? cells.get(pointer) : nullptr;
    return held && held->is(Kind::Resolved) ? held : nullptr;
}

Value State::checkOf(Value name) const
{
    Value found = nullptr;
    for (Value one : alternatives(name))
        found = mergeFacts(found, checks.get(terms->plain(one)));
    return found;
}

Value State::resolutionOf(Value name) const
{
    for (Value one : alternatives(name))
        if (Value found = resolutions.get(terms->plain(one)))
            return found;
    return nullptr;
}

// A pointer that is aimed at a global buffer only on the way that fills it never sees what the
// buffer held before, so it is replaced by that text.
Value State::settled(Value pointers, const State &other) const
{
    return terms->map(pointers, [&](Value pointer) {
        bool global = pointer->is(Kind::Variable) && pointer->number == Global;
        Value held = global && !other.cells.get(pointer) ? cells.get(pointer) : nullptr;
        return held && alternatives(held)[0]->isText() ? held : pointer;
    });
}

void State::join(const State &other)
{
    const State before = *this;
    cells.merge(other.cells, [&](Value place, Value left, Value right) {
        if (left && right)
            return isRandomised(left, right) ? left
                   : isRandomised(right, left)
                       ? right
                       : terms->choice({before.settled(left, other), other.settled(right, before)});
        Value written = left ? left : right;
        const State &without = left ? other : before;
        if (isOwnStorage(place) && !without.copiedFrom(place))
            return written;
        bool isText = alternatives(written)[0]->isText();
        return terms->choice({(left ? before : other).settled(written, without),
                              isText ? without.text(place) : without.load(place)});
    });
    checks.merge(other.checks,
                 [&](Value, Value left, Value right) { return mergeFacts(left, right); });
    resolutions.merge(other.resolutions,
                      [](Value, Value left, Value right) { return right ? right : left; });
}

unsigned possibleSigns(Value value)
{
    unsigned signs = 0;
    for (Value one : alternatives(value)) {
        if (one->is(Kind::Number))
            signs |= one->number < 0 ? Negative : one->number ? Positive : Zero;
        else if (one->is(Kind::Test) || one->is(Kind::All) || one->is(Kind::Any))
            signs |= Zero | Positive;
        else
            signs |= AnySign;
    }
    return signs ? signs : AnySign;
}

} // namespace cubby
