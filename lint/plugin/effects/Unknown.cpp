// What an unknown function is likely to do with its arguments, from their types and its name.
#include "effects/Unknown.h"

#include "engine/Events.h"
#include "engine/Operators.h"
#include "value/IdentifierMatch.h"
#include "value/Paths.h"

namespace cubby
{
namespace
{

bool isRandomDevice(Value value)
{
    Value opened = findPiece(value, Kind::Descriptor);
    return opened && isOneOf(opened->parts[0]->text, "/dev/urandom /dev/random");
}

const Symbol *parameterAt(const Call &call, int position)
{
    auto index = static_cast<size_t>(position);
    return index < call.function.parameters.size() ? call.function.parameters[index] : nullptr;
}

Value randomInput(const Call &call)
{
    for (int i = 0; const Node *argument = call.argument(i); i++) {
        if (isRandomDevice(call.value(i)))
            return call.frame.values.make(Kind::Private, {}, Random, &call.site);
        if (Value random = argument->type->isPointer()      ? randomPart(call.text(i))
                           : argument->type->isArithmetic() ? randomPart(call.value(i))
                                                            : nullptr)
            return random;
    }
    return nullptr;
}

// Much code takes char * only to read it. A pointer from elsewhere, given no size, is such a case.
bool rewritesString(const Call &call, int position)
{
    const Symbol *parameter = parameterAt(call, position);
    if (parameter && !parameter->type->pointsAtWritable())
        return false;
    const Symbol *next = parameterAt(call, position + 1);
    bool sized = next && next->type->isInteger() && !mentions(next->name, "mode flag perm");
    bool reads =
        call.value(position)->is(Kind::Content) || call.callee.effect() == Effect::Use ||
        hasWord(call.callee.name, "log debug trace warn error check exists is unlink remove");
    return sized || !reads;
}

// The name with this call as its origin, so that a finding is worded as a guess.
Value asGuess(const Call &call, Value name)
{
    Values pieces = piecesOf(name);
    if (pieces[0]->parts.empty())
        pieces[0] = call.frame.values.make(pieces[0]->kind, {}, 0, &call.site, pieces[0]->text);
    return call.frame.values.concat(pieces);
}

// What a function that makes a string is likely to make of a temp name: option("log", "/tmp/log")
// may give its default, and child("/tmp", "log") a name in that directory.
Value tempInput(const Call &call)
{
    ValueFactory &values = call.frame.values;
    const std::string &name = call.callee.name;
    Value made = nullptr;
    bool first = true;
    for (int i = 0; const Node *argument = call.argument(i); i++) {
        if (!argument->type->isString() ||
            (llvm::none_of(alternatives(call.value(i)), [](Value one) { return one->isText(); }) &&
             parameterAt(call, i) && rewritesString(call, i)))
            continue;
        Value text = call.text(i);
        if (made) {
            made = values.map(made, [&](Value head) {
                Value separator = endsWithSlash(head) ? nullptr : values.literal("/");
                std::optional<TempName> temp = tempName(head);
                return temp && temp->isEntry() ? head : values.concat({head, separator, text});
            });
        } else if (!first || !mentions(name, "read load content slurp")) {
            made = text;
        }
        first = false;
        made = values.map(made, [](Value one) { return tempName(one) ? one : nullptr; });
    }
    if (!made || call.callee.models[0].action == Action::Shell ||
        mentions(name, "temp tmp private secure safe base suffix extension hash"))
        return nullptr;
    return values.map(made, [&](Value one) { return asGuess(call, one); });
}

void forgetArguments(const Call &call, Value random, Value temp)
{
    Frame &frame = call.frame;
    for (int i = 0; const Node *argument = call.argument(i); i++) {
        const Symbol *parameter = parameterAt(call, i);
        bool isAddress = argument->bare().is(Op::Address);
        if (parameter ? !parameter->type->pointsAtWritable()
                      : !isAddress && !mentions(call.callee.name, "scanf"))
            continue;
        Value target = call.value(i);
        const CType &pointee = pointeeOf(*argument);
        if (pointee.is(Shape::Char) || pointee.is(Shape::String)) {
            Value text = frame.values.choice({frame.unknownText(&call.site, i + 1), temp});
            if (random || rewritesString(call, i))
                frame.state.write(target, random ? random : text, nullptr);
        } else if (isStringBuffer(&pointee)) {
            frame.state.store(target, random ? random : frame.unknownText(&call.site, i + 1));
        } else if (isAddress || isOwnStorage(target)) {
            frame.state.store(target, random ? random : frame.values.opaque(&call.site, i + 1));
        }
    }
}

// file.create(), defined elsewhere, on an object that was given its path here.
void handOverObject(const Call &call)
{
    const State &state = call.frame.state;
    if (!call.object || call.callee.summary ||
        !hasWord(call.callee.name, "create open write save listen bind connect lock"))
        return;
    for (Value object : {call.object, state.cells.get(call.object)}) {
        // A copy, since reading the members may make more of them.
        for (Value member : object ? object->members : std::vector<Value>()) {
            Use use = call.use(Action::Hand, nullptr);
            if (findPiece(state.text(state.cells.get(member)), Kind::Literal))
                use.name = state.text(member);
            recordUse(call.frame, use);
        }
    }
}

} // namespace

Value unknownCall(const Call &call, Value random)
{
    Frame &frame = call.frame;
    ValueFactory &values = frame.values;
    if (call.callee.effect() == Effect::Unknown)
        handOverObject(call);
    Values inputs;
    for (const Node *operand : call.site.operands)
        inputs.push_back(frame.valueOf(operand));
    random = random ? random : randomInput(call);
    Value temp = tempInput(call);
    forgetArguments(call, random, temp);
    // A global that is copied before and after the call is probably one that the call moves on.
    if (!frame.copied.empty() && !call.function.has(InSystemHeader))
        frame.outdate([&](const Symbol &global) {
            Value held = frame.state.cells.get(frame.variable(global));
            return global.has(External) && frame.copied.count(&global) &&
                   (!held || held->is(Kind::Content));
        });

    const CType &result = *call.function.type;
    if (!result.isString())
        return random               ? random
               : result.isInteger() ? derivedFrom(values, inputs, &call.site)
                                    : nullptr;
    // What comes back as const char * is usually looked up, and the same when asked for again.
    if (!random && result.isCharPointer() && result.target->isConst)
        return values.choice(
            {values.make(Kind::Text, values.blur(inputs, call.function.canonical)), temp});
    Value text = random ? random : values.choice({frame.unknownText(&call.site), temp});
    return result.isStringClass() ? text : frame.allocate(&call.site, text);
}

} // namespace cubby
