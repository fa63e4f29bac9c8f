// Flow between functions that do not call each other: through globals and members of structures.
#include "Events.h"

#include "clang/AST/Decl.h"

namespace cubby
{
namespace
{

// How many globals may be built one from another.
constexpr unsigned MaxExpansions = 4;

// A global array that is filled in more places than this is a scratch buffer: what one function
// leaves in it says nothing about what another finds.
constexpr size_t MaxFillings = 8;

bool isGlobalArray(Value place)
{
    return place->is(Kind::Variable) &&
           static_cast<const clang::VarDecl *>(place->key)->getType()->isArrayType();
}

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

bool isBuiltOn(Value text, const void *holder)
{
    return llvm::any_of(piecesOf(text), [&](Value piece) {
        return piece->is(Kind::Text) && holderOf(piece->parts[0]) == holder;
    });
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
        if (holder && one->is(Kind::Concat) && one->site && isGlobalArray(place))
            fillings[holder].insert(one->site);
    }
}

Value Program::expand(Value text, unsigned depth, const void *within)
{
    if (!text || remembered.empty() || depth > MaxExpansions)
        return text;
    if (auto done = expanded.find({text, depth, within}); done != expanded.end())
        return done->second;
    Value result = text;
    if (text->is(Kind::Text)) {
        const void *holder = holderOf(text->parts[0]);
        auto found = remembered.find(holder);
        if (found != remembered.end() && fillings[holder].size() <= MaxFillings) {
            // A function that adds to a global starts from what the others have set it to.
            Values held = alternatives(found->second);
            llvm::erase_if(held,
                           [&](Value one) { return holder == within && isBuiltOn(one, holder); });
            result = held.empty() ? text : expand(terms.choice(held), depth + 1, holder);
        }
    } else if (text->is(Kind::Choice) || text->is(Kind::Concat) || text->is(Kind::Descriptor)) {
        Values parts;
        for (Value part : text->parts)
            parts.push_back(expand(part, depth, within));
        result = text->is(Kind::Choice)   ? terms.choice(parts)
                 : text->is(Kind::Concat) ? terms.concat(parts, text->site)
                                          : terms.rebuild(text, parts);
    }
    return expanded[{text, depth, within}] = result;
}

} // namespace cubby
