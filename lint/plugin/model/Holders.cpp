// What any function leaves in each global and member, and names with that filled in.
#include "model/Holders.h"

#include "code/Code.h"

namespace cubby
{
namespace
{

// How many globals may be built one from another.
constexpr unsigned MaxExpansions = 4;

// An array or a member that is filled in more ways than this is a scratch buffer: what one
// function leaves in it says nothing about what another finds.
constexpr size_t MaxFillings = 8;

// Members declared by the system, such as sun_path, serve too many purposes to be holders.
Value holdingPlace(Value place)
{
    while (place->is(Kind::Content) || place->is(Kind::Element) ||
           (place->is(Kind::Field) && !place->number))
        place = place->parts[0];
    return place;
}

bool isBuiltOn(Value text, const void *holder)
{
    return llvm::any_of(piecesOf(text), [&](Value piece) { return holderOfText(piece) == holder; });
}

// Whether every function that names this place means the same object.
bool isOneObject(Value place)
{
    while (place->is(Kind::Field) || place->is(Kind::Content))
        place = place->parts[0];
    return place->is(Kind::This) || (place->is(Kind::Variable) && place->number == Global);
}

} // namespace

const void *holderOf(Value place)
{
    place = holdingPlace(place);
    bool shared = place->is(Kind::Field) || (place->is(Kind::Variable) && place->number == Global);
    return shared ? place->key : nullptr;
}

const void *holderOfText(Value text)
{
    return text->is(Kind::Text) ? holderOf(text->parts[0]) : nullptr;
}

void Holders::remember(Value place, Value text)
{
    place = holdingPlace(place);
    const void *holder = place->key;
    if (!holder || !holderOf(place))
        return;
    for (Value one : alternatives(text)) {
        const void *source = holderOfText(one);
        if (one->is(Kind::Text) && (!source || source == holder))
            continue;
        // A mkstemp file belongs to one object, and says nothing of that member in the others.
        bool isFile = hasSecret(one, TempFile);
        if (isFile && !isOneObject(place))
            continue;
        Held &held = remembered[isFile ? place : holder];
        if (held.fillings.size() > MaxFillings)
            continue;
        held.texts = values.choice({held.texts, one});
        if (place->is(Kind::Field))
            held.fillings.insert(values.plain(one));
        else if (one->is(Kind::Concat) && one->site && place->symbol().type->is(Shape::Array))
            held.fillings.insert(one->site);
    }
}

Values Holders::heldAt(Value place) const
{
    Values texts;
    for (const void *key : {holderOf(place), static_cast<const void *>(holdingPlace(place))})
        if (auto found = remembered.find(key);
            found != remembered.end() && found->second.fillings.size() <= MaxFillings)
            texts.append(alternatives(found->second.texts));
    return texts;
}

Value Holders::expand(Value text, unsigned depth, const void *within)
{
    if (!text || remembered.empty() || depth > MaxExpansions)
        return text;
    if (auto done = expanded.find({text, depth, within}); done != expanded.end())
        return done->second;
    Value result = text;
    if (text->is(Kind::Text)) {
        const void *holder = holderOf(text->parts[0]);
        Values held = heldAt(text->parts[0]);
        // A function that adds to a global starts from what the others have set it to.
        llvm::erase_if(held, [&](Value one) { return holder == within && isBuiltOn(one, holder); });
        result = held.empty() ? text : expand(values.choice(held), depth + 1, holder);
    } else if (text->is(Kind::Choice) || text->is(Kind::Concat) || text->is(Kind::Descriptor)) {
        Values parts;
        for (Value part : text->parts)
            parts.push_back(expand(part, depth, within));
        result = text->is(Kind::Choice)   ? values.choice(parts)
                 : text->is(Kind::Concat) ? values.concat(parts, text->site)
                                          : values.rebuild(text, parts);
    }
    return expanded[{text, depth, within}] = result;
}

} // namespace cubby
