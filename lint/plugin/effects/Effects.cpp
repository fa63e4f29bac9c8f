// Sends each call to the function that carries out its effect.
#include "effects/Effects.h"

#include "effects/Classes.h"
#include "effects/Comparisons.h"
#include "effects/Files.h"
#include "effects/Questions.h"
#include "effects/Strings.h"
#include "effects/Unknown.h"
#include "engine/ApplySummary.h"
#include "engine/Events.h"
#include "engine/Operators.h"
#include "value/IdentifierMatch.h"
#include "value/Paths.h"

namespace cubby
{
namespace
{

Value perform(const Call &call, const FunctionModel &model)
{
    Frame &frame = call.frame;
    ValueFactory &values = frame.values;
    switch (model.effect) {
    case Effect::Unknown:
        return isStringMethod(call) ? unknownStringMethod(call) : unknownCall(call);
    case Effect::Nothing:
    case Effect::Print:
        return nullptr;
    case Effect::Change:
        frame.outdate([&](const Symbol &global) { return global.name == model.global; });
        return nullptr;
    case Effect::Use:
        return useFile(call, model);
    case Effect::Close:
        frame.state.handOver(call.value(model.subject), Closed);
        return nullptr;
    case Effect::Lock:
        return lockFile(call, model);
    case Effect::Stat:
    case Effect::Access:
    case Effect::Predicate:
    case Effect::GlibTest:
        return checkFile(call, model);
    case Effect::Guard:
        return guardDirectory(call, model);
    case Effect::Resolve:
        return resolveName(call, model);
    case Effect::ReadLink:
        frame.summary.readsLinks = true;
        return unknownCall(call);
    case Effect::MakeTemp:
        return makeTemp(call, model);
    case Effect::Umask: {
        Value before = frame.state.load(frame.setting("umask"));
        frame.state.store(frame.setting("umask"), call.value(model.subject));
        return before;
    }
    case Effect::Format:
        return call.deliver(model, call.formatted(call.text(model.subject)));
    case Effect::BraceFormat:
        return formatBraces(call, model);
    case Effect::Join:
        return joinStrings(call, model);
    case Effect::Copy:
        return copyString(call, model);
    case Effect::Clear:
        return clearString(call, model);
    case Effect::Allocate:
        return frame.allocate(&call.site, nullptr);
    case Effect::Parent:
        return call.deliver(model, parentOf(values, call.text(model.subject)));
    case Effect::Length:
        return values.make(Kind::Length, call.text(model.subject));
    case Effect::Search:
        return offsetInText(values, call.value(model.subject),
                            values.opaque(&call.site, model.detail ? LastSeparator : 0),
                            &call.site);
    case Effect::PassOn:
        return constantOf(call.value(model.subject)) == 0 && call.site.type->isPointer()
                   ? frame.allocate(&call.site, nullptr)
                   : call.value(model.subject);
    case Effect::Getenv:
        return values.environment(call.text(model.subject), &call.site);
    case Effect::TempDirectory:
        return call.deliver(
            model, values.make(Kind::TempRoot, {}, 0, &call.site, call.callee.name + "()"));
    case Effect::Predictable: {
        Value text = values.make(Kind::Predictable, {}, 0, nullptr, call.callee.name);
        return call.argument(model.out) ? call.deliver(model, text) : text;
    }
    case Effect::Random:
        return unknownCall(call, values.make(Kind::Private, {}, model.detail, &call.site));
    case Effect::Compare:
        return compareStrings(call, model);
    case Effect::StartsWith:
    case Effect::Find:
        return findPrefix(call, model);
    case Effect::Digits:
        return values.digits(call.value(model.subject));
    case Effect::Element:
        return stringElement(call, model);
    case Effect::Substring:
        return substring(call, model);
    case Effect::Insert:
        return insertIntoStream(call);
    }
    return nullptr;
}

// What the call says about its arguments, whatever else it does.
void noteArguments(const Call &call)
{
    Frame &frame = call.frame;
    Effect effect = call.callee.effect();
    bool examines = effect == Effect::Unknown || effect == Effect::Use ||
                    effect == Effect::Compare || effect == Effect::StartsWith ||
                    effect == Effect::Find;
    bool mayClose = !call.function.has(InSystemHeader) && call.callee.isGuess;
    for (const Node *argument : call.site.operands) {
        Value value = frame.valueOf(argument);
        if (argument->type->isString() && (examines || effect == Effect::Print))
            markResolved(frame.state.text(value),
                         examines ? frame.program.examined : frame.program.displayed);
        if (effect == Effect::Unknown || effect == Effect::Search)
            noteSeparator(frame, value);
        if (mayClose && findPiece(value, Kind::Descriptor))
            frame.state.handOver(value, mentions(call.callee.name, "close") ? Closed : Lent);
    }
}

Value performModels(const Call &call)
{
    // A call that closes a cycle has a body, so nothing is guessed from its name.
    if (call.callee.summary && !call.callee.summary->isDone)
        return unknownCall(call);
    Value result = nullptr;
    for (const FunctionModel &model : call.callee.models)
        result = perform(call, model);
    return result;
}

} // namespace

Value performCall(Frame &frame, const Node &site)
{
    if (!site.symbol)
        return nullptr;
    Call call{frame, site, *site.symbol, frame.program.callee(*site.symbol)};
    call.object = frame.valueOf(call.argument(Object));
    if (call.function.has(Copies) && call.callee.isGuess)
        return copyObject(call);
    if (frame.recording && call.callee.summary)
        frame.summary.calls.push_back({call.callee.summary, noteGuards(frame, frame.state)});
    noteArguments(call);
    if (!site.is(Op::Construct) || !call.callee.isGuess)
        return call.callee.followsBody() ? applySummary(call) : performModels(call);
    call.object = frame.allocate(&site, nullptr);
    if (call.callee.followsBody())
        applySummary(call);
    return call.object;
}

} // namespace cubby
