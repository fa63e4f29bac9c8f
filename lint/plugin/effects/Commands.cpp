// Each operand is recorded as a command line of its own, since the alternatives of all of them
// together are too many to keep.
#include "effects/Commands.h"

#include "engine/Events.h"

namespace cubby
{
namespace
{

bool hasConversion(Value format)
{
    Value text = findPiece(format, Kind::Literal);
    return text && text->text.find('%') != std::string::npos;
}

void recordCommand(const Call &call, Action action, Value line)
{
    Use use = call.use(action, nullptr);
    use.name = line;
    recordUse(call.frame, use);
}

void recordOperand(const Call &call, Value program, Value operand)
{
    ValueFactory &values = call.frame.values;
    if (operand)
        recordCommand(call, Action::Shell, values.concat({program, values.literal(" "), operand}));
}

// The strings that this function has put in an array, at whatever index.
Values itemsOf(const State &state, Value array)
{
    Values items;
    if (Value list = state.cells.get(array); list && list->is(Kind::List))
        items.append(list->parts);
    for (Value element : array->members)
        items.push_back(state.cells.get(element));
    for (Value &item : items)
        item = state.text(item);
    return items;
}

} // namespace

void runVector(const Call &call, Value program, Value vectors)
{
    Frame &frame = call.frame;
    for (Value vector : frame.recording ? alternatives(vectors) : Values()) {
        if (isParameterValue(vector))
            frame.summary.vectors.insert(vector);
        Values items = itemsOf(frame.state, vector);
        Value first = program || items.empty() ? nullptr : items[0];
        recordCommand(call, Action::Execute, first);
        for (Value item : items)
            if (item != first)
                recordOperand(call,
                              program ? program
                              : first ? first
                                      : frame.unknownText(&call.site),
                              item);
    }
}

void runCommand(const Call &call, const FunctionModel &model)
{
    Value program = call.text(model.subject);
    if (model.argv != None)
        return runVector(call, program, call.value(model.argv));
    if (call.function.has(Variadic) && hasConversion(program))
        return recordCommand(call, Action::Shell, call.formatted(program));
    if (model.action == Action::Shell)
        recordCommand(call, Action::Shell, program);
    for (int i = model.subject + 1; const Node *argument = call.argument(i); i++) {
        if (argument->type->isStringPointer())
            runVector(call, program, call.value(i));
        else if (argument->type->isCharPointer())
            recordOperand(call, program, call.text(i));
    }
}

} // namespace cubby
