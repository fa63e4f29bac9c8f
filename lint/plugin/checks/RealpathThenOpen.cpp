// cubby-realpath-then-open: a path is resolved, and then looked up again.
#include "checks/Checks.h"

namespace cubby
{
namespace
{

// The Resolved text that makes the use a second lookup, or null.
Value resolutionBehind(Judge &judge, const Use &use)
{
    const Program &program = judge.program;
    for (Value name : judge.namesOf(use.name)) {
        Values pieces = piecesOf(name);
        // A directory that is resolved only to build names below it has vouched for nothing.
        if (pieces[0]->is(Kind::Resolved) &&
            (pieces.size() == 1 || program.compared.count(pieces[0]->site)))
            return pieces[0];
    }
    Value input = use.resolution;
    bool onlyShown =
        input && program.displayed.count(input->site) && !program.examined.count(input->site);
    return onlyShown ? nullptr : input;
}

// Most programs resolve a path only to make it absolute. Unless they compare the result, a second
// lookup is reported only close by, or if it mounts. To enter a directory does nothing to it.
bool mattersUnvetted(const Summary &function, const Use &use, Site resolver)
{
    const std::deque<Node> &nodes = function.function->nodes;
    bool isOwn = resolver->id < nodes.size() && &nodes[resolver->id] == resolver;
    bool isKept = !findPiece(use.name, Kind::Resolved) && !use.resolution && !use.inner;
    bool isInThisFile = *use.innermost().site->location.file == *use.site->location.file;
    return use.action == Action::Enter ||
           ((isOwn || isKept) && isNear(use) && isInThisFile &&
            use.action != Action::ChangeDirectory && use.action != Action::Hand);
}

} // namespace

void checkRealpathThenOpen(Judge &judge, const Summary &function, const Use &use)
{
    Value resolved = looksUpName(use) || use.isOperand ? resolutionBehind(judge, use) : nullptr;
    if (!resolved || judge.reporter.isReported(Check::RealpathThenOpen, use) ||
        judge.isVerifiedOpen(use, Identity))
        return;
    bool isVetted = judge.program.compared.count(resolved->site);
    if (!isStrict(function) &&
        !(isVetted ? isWithinReach(use) : mattersUnvetted(function, use, resolved->site)))
        return;
    Finding finding = findingAt(
        Check::RealpathThenOpen, use,
        "open it beneath a directory descriptor: " +
            callDoes(use, use.isOperand ? "hands on" : "looks up", isGuessed(resolved->site)) +
            " a path that '" + resolved->text + "' resolved, and a link can be swapped in first",
        {{resolved->site, "the path is resolved here"}});
    finding.severity = isVetted ? Level::High : Level::Low;
    if (!isVetted)
        finding.precision = std::min(finding.precision, Level::Medium);
    noteGuess(finding, resolved->site);
    judge.reporter.add(std::move(finding), Cause(resolved->site), &use);
}

} // namespace cubby
