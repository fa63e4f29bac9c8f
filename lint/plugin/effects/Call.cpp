// The arguments of a call, and where its result goes.
#include "effects/Call.h"

#include "engine/Operators.h"
#include "value/Paths.h"

namespace cubby
{

const CType &pointeeOf(const Node &argument)
{
    const Node *node = &argument;
    while (node->is(Op::Cast) && node->operands[0]->type->isPointer())
        node = node->operands[0];
    return node->type->isPointer() ? *node->type->target : *node->type;
}

const Node *Call::argument(int position) const
{
    if (position == Object)
        return site.number & HasObject ? site.operands[0] : nullptr;
    auto index = static_cast<size_t>(position);
    return index < site.arguments().size() ? site.arguments()[index] : nullptr;
}

Value Call::value(int position) const
{
    return position == Object ? object : frame.valueOf(argument(position));
}

Value Call::text(int position) const
{
    return frame.state.text(value(position));
}

Value Call::printed(int position) const
{
    const Node *given = argument(position);
    if (!given || !given->type->isArithmetic())
        return text(position);
    // A template takes its numbers by reference.
    bool isPlace = given->is(Op::Variable) || given->is(Op::Member);
    Value number = isPlace ? frame.state.load(value(position)) : value(position);
    if (given->type->is(Shape::Char) && constantOf(number))
        return frame.values.literal(std::string(1, static_cast<char>(number->number)), &site);
    return frame.values.digits(number);
}

Value Call::formatted(Value format) const
{
    if (!function.has(Variadic)) {
        frame.summary.formats |= frame.function.symbol && frame.function.symbol->has(Variadic);
        return frame.values.make(Kind::Formatted, format);
    }
    auto variable = [&](unsigned index, bool asText) {
        int position = static_cast<int>(function.parameters.size() + index);
        Value given = asText ? text(position) : value(position);
        return given ? given : frame.unknownText(&site, index + 1);
    };
    return expandFormat(frame.values, format, variable, &site);
}

Use Call::use(Action action, const FunctionModel *model) const
{
    Use made;
    made.action = action;
    made.site = &site;
    made.model = model;
    made.function = callee.name;
    made.spelling = model ? spellingOf(argument(model->subject)) : "";
    return made;
}

Value Call::deliver(const FunctionModel &model, Value text) const
{
    State &state = frame.state;
    const Node *out = argument(model.out);
    Value target = value(model.out);
    text = text ? text : frame.unknownText(&site);
    if (!out || constantOf(target) == 0)
        return site.type->isObject() ? text : frame.allocate(&site, text);
    // A temporary string is its text, and has no place.
    if (model.out == Object && alternatives(target)[0]->isText())
        return model.appends ? frame.values.concat({target, text}, &site) : text;
    if (out->type->isStringPointer()) {
        Value head = model.appends ? state.text(state.load(target)) : nullptr;
        Value buffer =
            frame.allocate(&site, head ? frame.values.concat({head, text}, &site) : text);
        state.store(target, buffer);
        return site.type->isPointer() ? buffer : nullptr;
    }
    if (model.appends)
        state.append(target, text, &site);
    else
        state.write(target, text, &site);
    if (model.returnsEnd)
        return offsetInText(frame.values, target, frame.values.opaque(&site), &site);
    if (!site.type->isInteger())
        return target;
    return findPiece(target, Kind::Inside) ? nullptr
                                           : frame.values.make(Kind::Length, state.text(target));
}

} // namespace cubby
