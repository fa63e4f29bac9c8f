// cubby-insecure-temp-name: mktemp and its kin, and a mkstemp file that is used by name.
#include "checks/Checks.h"

namespace cubby
{
namespace
{

// Whether mkstemp ran on only some of the ways here: the use is then probably for the others.
bool isOptional(const Values &names)
{
    return llvm::any_of(names, [](Value name) { return name->is(Kind::Text); });
}

} // namespace

void checkInsecureTempName(Judge &judge, const Summary &function, const Use &use)
{
    if (use.action == Action::GuessName) {
        Finding finding =
            findingAt(Check::InsecureTempName, use,
                      "use mkstemp or mkdtemp: " + callDoes(use, "picks") +
                          " a name without creating the file, so another user can create it first",
                      {});
        finding.severity = Level::High;
        if (!use.inner)
            judge.reporter.add(std::move(finding), Cause(use.site), &use);
        return;
    }
    bool reopens = use.action == Action::Open || (creates(use) && use.action != Action::RenameTo);
    if ((!reopens && !(changesAttributes(use) && isStrict(function))) ||
        judge.reporter.isReported(Check::InsecureTempName, use) ||
        judge.isVerifiedOpen(use, Identity))
        return;
    Values names = judge.namesOf(use.name);
    for (Value name : names) {
        Value secret = findPiece(name, Kind::Private);
        if (!secret || !secret->isSecret(TempFile) || hasSecret(name, TempDirectory) ||
            judge.isGuarded(function, use, name))
            continue;
        bool same = piecesOf(name).back() == secret;
        if (same ? isOptional(names) || !isNear(use) : !creates(use) || isExclusive(use))
            continue;
        Finding finding = findingAt(
            Check::InsecureTempName, use,
            same
                ? "keep the descriptor, or use mkdtemp: " + callDoes(use, "goes") +
                      " back by name to a '" + secret->text + "' file, which may have been replaced"
                : "use mkstemps or mkdtemp: " + callDoes(use, "creates") +
                      " a name derived from a '" + secret->text + "' file, which anyone can see",
            {{secret->site, "the file is created here"}});
        finding.severity = same ? Level::Low : Level::High;
        noteGuess(finding, secret->site);
        judge.reporter.add(std::move(finding), Cause(secret->site, same ? "again" : "derived"),
                           &use);
    }
}

} // namespace cubby
