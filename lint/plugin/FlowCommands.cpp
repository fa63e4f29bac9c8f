// The meaning of calls that run another program: the files that its command line names.
#include "Flow.h"

#include "Shell.h"

using namespace clang;

namespace cubby
{
namespace
{

bool isArgumentVector(QualType type)
{
    return type->isPointerType() && isCharPointer(type->getPointeeType());
}

bool hasConversion(Value format)
{
    Value text = findPiece(format, Kind::Literal);
    return text && text->text.find('%') != std::string::npos;
}

} // namespace

// The strings that this function has put in an array, at whatever index.
Values Flow::itemsOf(Value arrays)
{
    Values items;
    for (Value array : alternatives(arrays)) {
        if (Value list = state.cells.get(array); list && list->is(Kind::List))
            items.append(list->parts);
        for (Value element : array->members)
            items.push_back(state.cells.get(element));
    }
    for (Value &item : items)
        item = state.text(item);
    return items;
}

void Flow::runCommand(const Call &call, const Role &role)
{
    Use use;
    use.action = Action::Shell;
    use.site = call.site;
    use.function = call.callee.name;
    use.spelling = spellingOf(call.argument(role.subject));
    Value program = textOf(call.argument(role.subject));
    if (call.function.isVariadic() && hasConversion(program)) {
        use.name = formatted(call, program, call.function.getNumParams());
        record(use);
        return;
    }
    use.name = role.action == Action::Shell ? program : nullptr;
    record(use);

    // One at a time, since the alternatives of all the operands together are too many to keep.
    for (int i = role.subject + 1; const Expr *argument = call.argument(i); i++) {
        Values operands;
        if (isArgumentVector(argument->getType()))
            operands = itemsOf(valueOf(argument));
        else if (isCharPointer(argument->getType()))
            operands = {textOf(argument)};
        for (Value operand : operands) {
            use.name = operand ? terms.concat({program, terms.literal(" "), operand}) : nullptr;
            record(use);
        }
    }
}

void Flow::recordShellFiles(const Use &command)
{
    for (Value text : alternatives(command.name)) {
        // A file that the helper could already see has come from there as a use of its own.
        for (const ShellFile &file : shellFiles(terms, text)) {
            Use &use = summary.uses.emplace_back(command);
            use.action = file.how == ShellFile::Named ? Action::Hand : Action::Open;
            use.name = file.name;
            use.flags = terms.literal(file.how == ShellFile::Written ? "w" : "r");
            use.check = state.checkOf(file.name);
            use.resolution = state.resolutionOf(file.name);
        }
    }
}

} // namespace cubby
