// Flow between functions that do not call each other: through globals and members of structures.
#include "Events.h"

namespace cubby
{
namespace
{

// How many globals may be built one from another.
constexpr unsigned MaxExpansions = 4;

// The global or member that holds the string, or null. Members declared by the system, such as
// sun_path, serve too many purposes for one function's value to say anything about another's.
const void *holderOf(Value place)
{
    while (place->is(Kind::Content) || place->is(Kind::Element) ||
           (place->is(Kind::Field) && !place->number))
        place = place->parts[0];
    bool shared = place->is(Kind::Field) || (place->is(Kind::Variable) && place->number == Global);
    return shared ? place->key : nullptr;
}

} // namespace

bool Program::isShared(Value place)
{
    return holderOf(place);
}

void Program::remember(Value place, Value text)
{
    const void *holder = holderOf(place);
    for (Value one : alternatives(text)) {
        const void *source = one->is(Kind::Text) ? holderOf(one->parts[0]) : nullptr;
        if (holder && (!one->is(Kind::Text) || (source && source != holder)))
            remembered[holder] = terms.choice({remembered[holder], one});
    }
}

Value Program::expand(Value text, unsigned depth)
{
    if (!text || remembered.empty() || depth > MaxExpansions)
        return text;
    if (auto done = expanded.find({text, depth}); done != expanded.end())
        return done->second;
    Value result = text;
    if (text->is(Kind::Text)) {
        auto found = remembered.find(holderOf(text->parts[0]));
        if (found != remembered.end())
            result = expand(found->second, depth + 1);
    } else if (text->is(Kind::Choice) || text->is(Kind::Concat) || text->is(Kind::Descriptor)) {
        Values parts;
        for (Value part : text->parts)
            parts.push_back(expand(part, depth));
        result = text->is(Kind::Choice)   ? terms.choice(parts)
                 : text->is(Kind::Concat) ? terms.concat(parts, text->site)
                                          : terms.rebuild(text, parts);
    }
    return expanded[{text, depth}] = result;
}

} // namespace cubby
