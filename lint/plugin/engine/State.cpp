// Reading, writing and joining the contents of places.
#include "engine/State.h"

namespace cubby
{
namespace
{

// Copies of structures may form a cycle, and each copy may be of one of several. So one read
// follows only so many in a row, and only so many in all.
constexpr unsigned MaxHops = 6;
constexpr int MaxSteps = 64;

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

// The same member of whatever was last stored over the enclosing object, or null.
Value State::copiedFrom(Value place) const
{
    if (!place->is(Kind::Field) && !place->is(Kind::Element))
        return nullptr;
    Value object = cells.get(place->parts[0]);
    return values->map(object ? object : copiedFrom(place->parts[0]), [&](Value source) {
        // The member of a string buffer that holds its text stands for that text.
        if (source->isText())
            return source;
        Values parts = place->parts;
        parts[0] = source;
        return values->rebuild(place, parts);
    });
}

Value State::loadOne(Value place, unsigned hops, int &steps) const
{
    if (place->isText())
        return place;
    if (Value value = cells.get(place); value && !value->is(Kind::Stale))
        return value->is(Kind::List) ? values->choice(value->parts) : value;
    if (place->is(Kind::Element) && place->parts[0]->is(Kind::List)) {
        const Values &items = place->parts[0]->parts;
        Value index = place->parts[1];
        bool exact = index->is(Kind::Number) && static_cast<size_t>(index->number) < items.size();
        return exact ? items[static_cast<size_t>(index->number)] : values->choice(items);
    }
    // What is written through the pointer in a string buffer changes that buffer's text.
    if (Value object = place->is(Kind::Field) ? cells.get(place->parts[0]) : nullptr)
        if (llvm::all_of(alternatives(object), [](Value one) { return one->isText(); }))
            return place->parts[0];
    if (Value source = hops < MaxHops && steps++ < MaxSteps ? copiedFrom(place) : nullptr)
        return values->map(source, [&](Value one) { return loadOne(one, hops + 1, steps); });
    return values->make(Kind::Content, place);
}

Value State::load(Value places) const
{
    return values->map(places, [&](Value place) {
        int steps = 0;
        return place->is(Kind::Number) ? nullptr : loadOne(place, 0, steps);
    });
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
        if (Value opened = findPiece(value, Kind::Descriptor); opened && place->key)
            for (Value name : alternatives(opened->parts[0]))
                opens.set(values->plain(name), values->make(Kind::List, place, StillOpen));
    }
}

Value State::textOne(Value pointer, unsigned hops, int &steps) const
{
    if (pointer->isText() || pointer->is(Kind::Number))
        return pointer->isText() ? pointer : nullptr;
    if (pointer->is(Kind::Inside)) {
        Value offset = pointer->parts[1];
        return values->map(textOne(pointer->parts[0], hops, steps), [&](Value whole) {
            Values pieces = piecesOf(whole);
            auto skip = static_cast<size_t>(offset->number);
            if (offset->is(Kind::Number) && pieces[0]->is(Kind::Literal) &&
                skip <= pieces[0]->text.size()) {
                pieces[0] = values->literal(pieces[0]->text.substr(skip), pieces[0]->site);
                return values->concat(pieces);
            }
            Value secret = findPiece(whole, Kind::Private);
            return secret ? secret : values->make(Kind::Text, values->blur({whole, offset}));
        });
    }
    if (hops == MaxHops || steps++ >= MaxSteps)
        return values->make(Kind::Text, pointer);
    Value stored = cells.get(pointer);
    stored = stored && stored->is(Kind::Stale) ? nullptr : stored;
    if (Value source = stored ? stored : copiedFrom(pointer))
        return values->map(source, [&](Value one) { return textOne(one, hops + 1, steps); });
    return values->make(Kind::Text, pointer);
}

Value State::text(Value pointers) const
{
    return values->map(pointers, [&](Value pointer) {
        int steps = 0;
        return textOne(pointer, 0, steps);
    });
}

// What a write at an offset leaves of the string. An unknown offset is taken to be its end.
Value State::textBefore(Value inside) const
{
    Value offset = inside->parts[1];
    if (offset->is(Kind::Length))
        return offset->parts[0];
    // Where some ways here have filled the buffer, the offset is 0 on the others.
    Value stale = values->make(Kind::Text, inside->parts[0]);
    Values held = alternatives(text(inside->parts[0]));
    auto isStale = [&](Value one) { return piecesOf(one)[0] == stale; };
    if (!llvm::all_of(held, isStale))
        llvm::erase_if(held, isStale);
    return values->map(values->choice(held), [&](Value whole) {
        Value first = piecesOf(whole)[0];
        if (!offset->is(Kind::Number) || !first->is(Kind::Literal))
            return whole;
        auto keep = static_cast<size_t>(offset->number);
        if (keep <= first->text.size())
            return values->literal(first->text.substr(0, keep), first->site);
        // Past a terminator, as in an abstract socket address.
        return first->text.empty() ? values->make(Kind::Text, values->blur(inside)) : whole;
    });
}

void State::write(Value pointers, Value text, Site site)
{
    for (Value pointer : alternatives(pointers)) {
        if (pointer->is(Kind::Inside))
            store(pointer->parts[0], values->concat({textBefore(pointer), text}, site));
        else
            store(pointer, text);
    }
}

void State::append(Value pointers, Value tail, Site site)
{
    for (Value pointer : alternatives(pointers)) {
        Value buffer = pointer->is(Kind::Inside) ? pointer->parts[0] : pointer;
        Value head = text(buffer);
        bool unwritten = isOwnStorage(buffer) && head == values->make(Kind::Text, buffer);
        store(buffer, values->concat({unwritten ? nullptr : head, tail}, site));
    }
}

Value State::objectAt(Value place) const
{
    return findPiece(cells.get(place), Kind::Status) ? cells.get(place) : place;
}

void State::handOver(Value descriptors, Custody custody)
{
    Value opened = findPiece(descriptors, Kind::Descriptor);
    for (Value name : opened ? alternatives(opened->parts[0]) : Values())
        if (Value entry = opens.get(values->plain(name)); entry && entry->number < custody)
            opens.set(values->plain(name), values->make(Kind::List, entry->parts, custody));
}

void State::noteResolution(Value resolved)
{
    for (Value name : alternatives(resolved->parts[0]))
        resolutions.set(values->plain(name), resolved);
}

Value State::resolvedAt(Value pointer) const
{
    Value held = pointer ? cells.get(pointer) : nullptr;
    return held && held->is(Kind::Resolved) ? held : nullptr;
}

Value State::resolutionOf(Value name) const
{
    for (Value one : alternatives(name))
        if (Value found = resolutions.get(values->plain(one)))
            return found;
    return nullptr;
}

// A pointer that is aimed at a global buffer only on the way that fills it never sees what the
// buffer held before, so it is replaced by that text.
Value State::settled(Value pointers, const State &other) const
{
    return values->map(pointers, [&](Value pointer) {
        bool global = pointer->is(Kind::Variable) && pointer->number == Global;
        Value held = global && !other.cells.get(pointer) ? cells.get(pointer) : nullptr;
        return held && alternatives(held)[0]->isText() ? held : pointer;
    });
}

void State::join(const State &other)
{
    const State before = *this;
    cells.merge(other.cells, [&](Value place, Value left, Value right) {
        if (left && right && (left->is(Kind::Stale) || right->is(Kind::Stale)))
            return left->is(Kind::Stale) ? left : right;
        if (left && right && (isRandomised(left, right) || isRandomised(right, left)))
            return isRandomised(left, right) ? left : right;
        if (left && right)
            return values->distinct(
                values->choice({before.settled(left, other), other.settled(right, before)}), place);
        Value written = left ? left : right;
        if (written->is(Kind::Stale))
            return written;
        const State &without = left ? other : before;
        if (isOwnStorage(place) && !without.copiedFrom(place))
            return written;
        bool isText = alternatives(written)[0]->isText();
        return values->choice({(left ? before : other).settled(written, without),
                               isText ? without.text(place) : without.load(place)});
    });
    resolutions.merge(other.resolutions,
                      [](Value, Value left, Value right) { return right ? right : left; });
    opens.merge(other.opens, [](Value, Value left, Value right) -> Value {
        if (!left || !right || left->parts != right->parts)
            return nullptr;
        return left->number > right->number ? left : right;
    });
    joinKnowledge(before, other);
}

// Neighbours differ least, so joining in pairs keeps a label with many gotos cheap.
State joinAll(States &states)
{
    for (size_t step = 1; step < states.size(); step *= 2)
        for (size_t i = 0; i + step < states.size(); i += 2 * step)
            states[i].join(states[i + step]);
    return states[0];
}

} // namespace cubby
