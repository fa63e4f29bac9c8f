// The text that each kind of builder makes.
#include "effects/Strings.h"

#include "value/Paths.h"

namespace cubby
{

Value formatBraces(const Call &call, const FunctionModel &model)
{
    auto argument = [&](unsigned index) {
        Value text = call.printed(model.subject + 1 + static_cast<int>(index));
        return text ? text : call.frame.unknownText(&call.site, index + 1);
    };
    return call.deliver(
        model, expandBraces(call.frame.values, call.text(model.subject), argument, &call.site));
}

Value joinStrings(const Call &call, const FunctionModel &model)
{
    ValueFactory &values = call.frame.values;
    // operator+ also adds iterators and durations.
    if (model.out == None && !call.site.type->isString())
        return nullptr;
    Values texts;
    for (int i = model.subject; const Node *argument = call.argument(i); i++) {
        bool adds = argument->type->isString() || argument->type->is(Shape::Char);
        Value text = adds ? call.printed(i) : nullptr;
        if (text && model.detail && (!texts.empty() || model.out == Object))
            texts.push_back(values.literal("/"));
        if (text)
            texts.push_back(text);
    }
    return call.deliver(model, values.concat(texts, &call.site));
}

Value copyString(const Call &call, const FunctionModel &model)
{
    const Node *source = call.argument(model.subject);
    if (source && call.argument(model.out) && pointeeOf(*source).is(Shape::Record)) {
        call.frame.state.store(call.value(model.out), call.value(model.subject));
        return call.value(model.out);
    }
    // A string stream may be given only its mode.
    if (call.site.is(Op::Construct) &&
        (!source || (!source->type->isString() && !call.site.type->isString())))
        return call.frame.values.literal("");
    return call.deliver(model, call.printed(model.subject));
}

Value clearString(const Call &call, const FunctionModel &model)
{
    const Node *out = call.argument(model.out);
    Value target = call.value(model.out);
    if (out && (pointeeOf(*out).is(Shape::Char) || pointeeOf(*out).is(Shape::String)))
        call.frame.state.write(target, call.frame.values.literal(""), nullptr);
    else
        call.frame.state.store(target, nullptr);
    return target;
}

} // namespace cubby
