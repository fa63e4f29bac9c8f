// Methods of strings, copies of objects, and operator<<.
#include "effects/Classes.h"

#include "engine/Events.h"
#include "engine/Operators.h"

namespace cubby
{

bool isStringMethod(const Call &call)
{
    return call.object && pointeeOf(*call.argument(Object)).is(Shape::String);
}

Value unknownStringMethod(const Call &call)
{
    Value unknown = call.frame.unknownText(&call.site);
    if (call.function.has(ConstMethod))
        return call.site.type->isString() ? unknown : nullptr;
    call.frame.state.store(call.object, unknown);
    return call.site.type->isString() ? call.object : nullptr;
}

Value copyObject(const Call &call)
{
    State &state = call.frame.state;
    Value source =
        call.frame.values.map(call.value(0), [&](Value place) { return state.objectAt(place); });
    state.store(call.object, source);
    return call.object ? call.object : source;
}

Value stringElement(const Call &call, const FunctionModel &model)
{
    ValueFactory &values = call.frame.values;
    Value index = call.argument(model.start) ? call.value(model.start) : values.opaque(&call.site);
    return offsetInText(values, call.value(model.subject), index, &call.site);
}

Value substring(const Call &call, const FunctionModel &model)
{
    ValueFactory &values = call.frame.values;
    Value text = call.text(model.subject);
    if (constantOf(call.value(model.start)) == 0)
        return values.make(Kind::Text, values.make(Kind::Head, {text, call.value(model.length)}));
    return call.frame.unknownText(&call.site);
}

Value insertIntoStream(const Call &call)
{
    State &state = call.frame.state;
    Value stream = call.object ? call.object : call.value(0);
    Value text = call.printed(static_cast<int>(call.site.arguments().size()) - 1);
    if (Value held = stream ? state.cells.get(stream) : nullptr;
        held && alternatives(held)[0]->isText())
        state.append(stream, text, &call.site);
    else
        markResolved(text, call.frame.program.displayed);
    return stream;
}

} // namespace cubby
