// The places and values that the nodes of a function stand for.
#include "engine/Frame.h"

namespace cubby
{

Frame::Frame(Program &shared, Summary &result)
    : program(shared), values(shared.values), function(*result.function), summary(result),
      state(values, arena), results(function.nodes.size())
{
}

Value Frame::valueOf(const Node *node)
{
    if (!node)
        return nullptr;
    if (node->is(Op::Number))
        return values.number(node->number);
    if (node->is(Op::This))
        return values.make(Kind::This);
    Value value = results[node->id];
    if (node->is(Op::Variable)) {
        value = value ? value : results[node->id] = variable(*node->symbol);
        value = node->symbol->type->is(Shape::Reference) ? state.load(value) : value;
    }
    return value ? value : values.opaque(node);
}

Value Frame::textOf(const Node *node)
{
    return state.text(valueOf(node));
}

Value Frame::variable(const Symbol &symbol)
{
    Scope scope = symbol.role == Role::Parameter ? Parameter
                  : symbol.role == Role::Local   ? Local
                                                 : Global;
    return values.make(Kind::Variable, {}, scope, nullptr, {}, symbol.canonical);
}

Value Frame::member(Value objects, const Symbol &field)
{
    if (field.name == "d_name")
        return values.make(Kind::Private, objects, DirectoryEntry);
    return values.map(objects, [&](Value object) {
        // bind() finds this member without knowing its declaration.
        if (field.name == "sun_path" || field.name == "sa_data")
            return values.make(Kind::Field, object, 0, nullptr, "sun_path");
        return values.make(Kind::Field, object, !field.has(InSystemHeader), nullptr, {},
                           field.canonical);
    });
}

Value Frame::setting(std::string_view name)
{
    return values.make(Kind::Setting, {}, 0, nullptr, name);
}

Value Frame::unknownText(Site site, int64_t which)
{
    return values.make(Kind::Text, values.opaque(site, which));
}

Value Frame::allocate(Site site, Value text, int64_t which)
{
    Value buffer = values.make(Kind::Heap, {}, which, site);
    state.store(buffer, text);
    return buffer;
}

// The first read of a Stale global names what it holds, so that "case 'a': a = optarg" and
// "case 'b': b = optarg" differ. The system's globals start out that way.
Value Frame::load(Value place, Site site)
{
    if (place->is(Kind::Variable) && place->number == Global &&
        place->symbol().type->isCharPointer()) {
        globalStrings.insert(place);
        Value held = state.cells.get(place);
        if (held ? held->is(Kind::Stale) : place->symbol().has(InSystemHeader))
            state.cells.set(place, values.make(Kind::Content, place, 0, site));
    }
    return state.load(place);
}

void Frame::outdate(llvm::function_ref<bool(const Symbol &)> changed)
{
    for (Value place : globalStrings)
        if (changed(place->symbol()))
            state.cells.set(place, values.make(Kind::Stale));
}

} // namespace cubby
