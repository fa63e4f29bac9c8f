// Summarises every function, callees first, and then runs each check on the summaries.
#include "checks/Analysis.h"

#include "checks/Checks.h"
#include "engine/Interpreter.h"

namespace cubby
{
namespace
{

const Function *calledBy(const Node &node)
{
    return (node.is(Op::Call) || node.is(Op::Construct)) && node.symbol ? node.symbol->definition
                                                                        : nullptr;
}

void noteCallers(Program &program, const Function &caller)
{
    for (const Node &node : caller.nodes) {
        if (const Function *callee = calledBy(node); callee && callee != &caller) {
            Summary &summary = program.summaryOf(*callee);
            summary.isCalled = true;
            summary.isCalledFromAfar |= callee->unit != caller.unit;
        } else if (node.is(Op::FunctionAddress) && node.symbol->definition) {
            program.summaryOf(*node.symbol->definition).isAddressTaken = true;
        }
    }
}

// Within a cycle, the call that closes it is an unknown one. Call chains can be too long to
// recurse.
void interpretFrom(Program &program, const Function &root, llvm::DenseSet<const Function *> &seen)
{
    std::vector<std::pair<const Function *, size_t>> stack;
    auto enter = [&](const Function *function) {
        if (function && seen.insert(function).second)
            stack.emplace_back(function, 0);
    };
    for (enter(&root); !stack.empty();) {
        auto [function, done] = stack.back();
        if (done < function->nodes.size()) {
            stack.back().second++;
            enter(calledBy(function->nodes[done]));
        } else {
            stack.pop_back();
            interpret(program, *program.order.emplace_back(&program.summaryOf(*function)));
        }
    }
}

} // namespace

Report analyse(const std::vector<const Function *> &functions, const ModelTable &models)
{
    Program program(models);
    for (const Function *function : functions)
        noteCallers(program, *function);
    llvm::DenseSet<const Function *> seen;
    for (const Function *function : functions)
        interpretFrom(program, *function, seen);

    Judge judge(program);
    // Helpers come first, so a fault is reported in the innermost function that shows all of it.
    for (const Summary *function : program.order) {
        for (const Use &use : function->uses) {
            checkFixedTempPath(judge, *function, use);
            checkInsecureTempName(judge, *function, use);
            checkLoosePermissions(judge, *function, use);
            checkRealpathThenOpen(judge, *function, use);
            checkCheckThenUse(judge, *function, use);
        }
        checkSwallowedEacces(judge, *function);
        checkPrefixCompare(judge, *function);
    }
    return {judge.reporter.finish(), std::move(program.limits)};
}

} // namespace cubby
