// What must hold for each fix to compile and to mean the same.
#include "checks/Fixes.h"

#include "value/IdentifierMatch.h"

#include <sstream>

namespace cubby
{
namespace
{

bool hasSideEffect(const Node &node)
{
    bool acts = node.is(Op::Call) ? !node.symbol || !node.symbol->has(ConstMethod)
                                  : node.is(Op::Assign) || node.is(Op::Increment) ||
                                        node.is(Op::Sequence) || node.is(Op::Unknown);
    return acts || llvm::any_of(node.operands, [](const Node *one) { return hasSideEffect(*one); });
}

// A scope is one stretch of the source, so a variable that is named before and after a call is in
// scope there. So is one whose block is the function's own.
bool isInScope(const Function &function, const Symbol &variable, const Node &call)
{
    bool before = variable.role != Role::Local, after = before || variable.has(Outermost);
    for (const Node &node : function.nodes) {
        if (node.is(Op::Variable) && node.symbol->canonical != &variable &&
            node.symbol->name == variable.name)
            return false;
        for (const Node *operand : node.operands)
            if (operand->is(Op::Variable) && operand->symbol->canonical == &variable)
                (node.location.offset < call.location.offset ? before : after) = true;
    }
    return before && after;
}

} // namespace

std::string octal(int64_t mode)
{
    std::ostringstream text;
    text << '0' << std::oct << mode;
    return text.str();
}

// The sticky and set-group-id bits say that the sharing is meant.
std::vector<Fix> tightenMode(const Use &use)
{
    if (use.inner || !use.mode || isGuessed(use.site) || use.model->mode < 0)
        return {};
    auto position = static_cast<size_t>(use.model->mode);
    const Node &mode = *use.site->arguments()[position];
    if (!mode.is(Op::Number) || (mode.number & ~0777) || !(mode.number & 0700))
        return {};
    return {{use.site, position, octal(mode.number & 0700), ""}};
}

std::vector<Fix> useDescriptor(const Function &function, const Use &use)
{
    const Symbol *variable = use.file.variable;
    const Symbol &called = *use.site->symbol;
    const Unit &unit = *function.unit;
    bool declared = called.name == "chmod" ? unit.declaresFchmod
                                           : called.name == "chown" && unit.declaresFchown;
    if (!variable || variable->role == Role::Global || !declared || !called.has(InSystemHeader) ||
        hasSideEffect(*use.site->operands[0]) || !isInScope(function, *variable, *use.site))
        return {};
    if (variable->type->is(Shape::Integer))
        return {{use.site, 0, variable->name, "f" + called.name}};
    if (unit.declaresFileno && variable->type->is(Shape::Pointer) &&
        isOneOf(variable->type->target->name, "_IO_FILE __sFILE"))
        return {{use.site, 0, "fileno(" + variable->name + ")", "f" + called.name}};
    return {};
}

} // namespace cubby
