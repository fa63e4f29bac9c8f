// Parameters become arguments, and what the callee made or left unknown becomes new at each call.
#include "engine/Binding.h"

namespace cubby
{

Value Binding::operator()(Value value)
{
    if (!value)
        return nullptr;
    if (auto done = translated.find(value); done != translated.end())
        return done->second;
    Value result = translate(value);
    return translated[value] = result;
}

std::string Binding::spelling(Value text, const std::string &otherwise) const
{
    const Node *given = isParameterText(text) ? argumentFor(text->parts[0]->parts[0]) : nullptr;
    return given ? spellingOf(given) : otherwise;
}

// A lambda also names the parameters of the function around it, and those are not bound.
const Node *Binding::argumentFor(Value variable) const
{
    if (!variable->is(Kind::Variable) || variable->number != Parameter ||
        !llvm::is_contained(call.callee.summary->function->symbol->parameters, variable->key))
        return nullptr;
    return call.argument(variable->symbol().index);
}

Value Binding::renamed(Value value)
{
    return values.opaque(&call.site, int64_t{value->id} << 8);
}

Value Binding::translate(Value value)
{
    if (const Node *given = argumentFor(value->is(Kind::Content) ? value->parts[0] : value))
        return frame.valueOf(given);
    if (value->is(Kind::This) && !call.function.has(Lambda))
        return call.object ? call.object : renamed(value);
    if (value->is(Kind::Heap) && !value->parts.empty())
        return frame.allocate(&call.site, (*this)(value->parts[0]), value->id);
    if (value->is(Kind::Heap))
        return values.make(Kind::Heap, {}, value->id, &call.site);
    if (value->is(Kind::Opaque))
        return value->key && !value->site ? value : renamed(value);
    if (value->isSecret(TempFile))
        return values.make(Kind::Private, {}, TempFile, &call.site, value->text);
    if (value->parts.empty())
        return value;
    Values parts;
    for (Value part : value->parts)
        parts.push_back((*this)(part));
    return combine(value, parts);
}

// A wrapper that checks or resolves whatever it is given is a new cause at each of its calls.
Value Binding::atCall(Value value, llvm::ArrayRef<Value> parts)
{
    if (!value->site || !value->fromParameter)
        return values.rebuild(value, parts);
    Program &program = frame.program;
    for (Sites *sites : {&program.displayed, &program.examined, &program.compared, &program.probes})
        if (sites->count(value->site))
            sites->insert(&call.site);
    return values.make(value->kind, parts, value->number, &call.site,
                       value->text.empty() ? std::string_view() : call.callee.name);
}

Value Binding::combine(Value value, Values &parts)
{
    switch (value->kind) {
    case Kind::Choice:
        return values.choice(parts);
    case Kind::Concat:
        return llvm::is_contained(parts, nullptr) ? nullptr : concat(value, parts);
    case Kind::Content:
        return frame.state.load(parts[0]);
    case Kind::Text:
        return frame.state.text(parts[0]);
    case Kind::Descriptor:
        return values.make(Kind::Descriptor, parts, value->number, &call.site);
    case Kind::Bits:
        return values.bits(parts[0], value->number);
    case Kind::Digits:
        return values.digits(parts[0]);
    case Kind::Environment:
        return values.environment(parts[0], &call.site);
    case Kind::Formatted:
        return call.formatted(parts[0]);
    case Kind::Resolved:
    case Kind::Status:
    case Kind::Fact:
    case Kind::Guard:
        return atCall(value, parts);
    case Kind::Field:
    case Kind::Element:
    case Kind::Inside:
    case Kind::Attribute:
    case Kind::SameOwner:
        return values.map(parts[0], [&](Value base) {
            parts[0] = base;
            return values.rebuild(value, parts);
        });
    default:
        return values.rebuild(value, parts);
    }
}

// A name relative to a descriptor that turns out to be the working directory is just a name.
Value Binding::concat(Value value, llvm::ArrayRef<Value> parts)
{
    if (!parts[0]->is(Kind::Number) || parts.size() < 2 || !parts[1]->is(Kind::Literal))
        return values.concat(parts, value->site);
    Values rest(parts.begin() + 1, parts.end());
    rest[0] = values.literal(rest[0]->text.substr(1), rest[0]->site);
    return values.concat(rest, value->site);
}

} // namespace cubby
