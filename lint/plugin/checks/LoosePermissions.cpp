// cubby-loose-permissions: an entry of a shared temp directory that others may read or write.
#include "checks/Checks.h"

#include "checks/Fixes.h"

namespace cubby
{
namespace
{

// The mode that the use grants, if group or others get any of it, or else 0.
int64_t looseMode(const Use &use)
{
    bool changes = use.action == Action::ChangeMode;
    if (!changes && (!creates(use) || use.action == Action::RenameTo))
        return 0;
    Value mask = changes ? nullptr : findPiece(use.umask, Kind::Number);
    int64_t allowed = mask ? ~mask->number : -1;
    if (!use.mode) {
        // fopen and bind take no mode, so only a umask that the program itself loosened counts.
        bool implied = use.action == Action::Bind || use.action == Action::Open;
        return implied && mask && (allowed & 022) ? 0666 & allowed : 0;
    }
    for (Value mode : alternatives(use.mode))
        if ((mode->is(Kind::Number) || mode->is(Kind::Bits)) && (mode->number & allowed & 077))
            return mode->number & allowed & 07777;
    return 0;
}

} // namespace

void checkLoosePermissions(Judge &judge, const Summary &function, const Use &use)
{
    int64_t mode = looseMode(use);
    if (!mode || isLeftToCallers(function, use) || isNameless(use))
        return;
    Values names = judge.namesOf(use.name);
    for (Value name : names) {
        std::optional<TempName> temp = tempName(name);
        if (!temp || !temp->isEntry() || (temp->exempt && !temp->secret) ||
            (temp->secret && temp->secret->isSecret(DirectoryEntry)) ||
            (temp->nested && (temp->secret || judge.isGuarded(function, use, name))))
            continue;
        const Use &shown = use.inner && !looseMode(*use.inner) ? use : whereTempIsKnown(judge, use);
        Finding finding = findingAt(
            Check::LoosePermissions, shown,
            (use.mode ? "use mode " + octal(mode & 0700) : "use umask 077") + ": " +
                callDoes(shown, "gives") + " '" + describe(name) + "' mode " + octal(mode) +
                ", so other users can " + (mode & 022 ? "change" : "read") + " it",
            traceTempName(name, *temp));
        finding.severity = mode & 022 ? Level::Medium : Level::Low;
        // The same call may also make files elsewhere, which others are meant to read.
        if (&shown == &use && llvm::all_of(names, tempName))
            finding.fixes = tightenMode(use);
        judge.reporter.add(std::move(finding), Cause(shown.site));
    }
}

} // namespace cubby
