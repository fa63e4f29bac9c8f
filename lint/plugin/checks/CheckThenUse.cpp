// cubby-check-then-use: a name is checked or opened, and then looked up again.
#include "checks/Checks.h"

#include "checks/Fixes.h"

namespace cubby
{
namespace
{

struct Race {
    const char *cure = nullptr; // null if there is no race worth reporting
    const char *problem = nullptr;
    Level severity = Level::Medium;
};

constexpr const char *Vetted = "tested for its owner or permissions, and it can be swapped";

bool wasAbsent(unsigned known)
{
    return (known & (Absent | Present)) == Absent;
}

bool isBelowDescriptor(Value name)
{
    return !piecesOf(alternatives(name)[0])[0]->isText();
}

// A check that vets nothing mostly picks a branch. Only an open that the function itself asks for,
// perhaps through a wrapper such as xopen(), is taken to rely on it.
bool isPlainOpen(const Use &use)
{
    return !use.inner || (use.inner->flags && use.inner->flags->fromParameter);
}

Race openRace(const Use &use, unsigned known)
{
    auto racy = [&](auto holds) {
        return anyFlags(use, [&](const OpenFlags &flags) {
            return !flags.exclusive && !flags.nameless && holds(flags);
        });
    };
    // A check on some ways only, and O_EXCL on some ways only, are taken to be on the same ones.
    if (!use.check->parts[1]->parts.empty() &&
        anyFlags(use, [](const OpenFlags &flags) { return flags.exclusive; }))
        return {};
    bool follows = racy([](const OpenFlags &flags) { return !flags.noFollow; });
    bool takesLetters = findPiece(use.flags, Kind::Literal);
    const char *cure = follows ? "open it with O_NOFOLLOW, then test with fstat"
                               : "open it first, then test with fstat";
    if (wasAbsent(known) && racy([](const OpenFlags &flags) { return flags.creates; }))
        return {takesLetters ? "create it with mode \"wx\"" : "create it with O_EXCL",
                "found absent, and a file or link can appear first"};
    if (!follows && isBelowDescriptor(use.name))
        return {};
    if ((known & (Owner | Permissions | Accessible)) &&
        racy([](const OpenFlags &) { return true; }))
        return {cure, Vetted, Level::High};
    if ((known & Symlink) && follows)
        return {cure, "tested for being a symlink, and it can become one", Level::High};
    if ((known & ~Statted) && !(known & Symlink) && isPlainOpen(use) &&
        racy([](const OpenFlags &flags) { return flags.writes; }))
        return {cure, "checked, and whatever replaces it is written to", Level::Low};
    return {};
}

// The race that is reported by default, if there is one.
Race raceOf(const Use &use, unsigned known)
{
    const Race swapped{"work through a descriptor", Vetted, Level::High};
    // To compare the inode and the times is to look for a change, and vets nothing.
    if (!isWithinReach(use) || ((known & Identity) && (known & Metadata)))
        return {};
    switch (use.action) {
    case Action::Open:
        return openRace(use, known);
    case Action::ChangeMode:
    case Action::ChangeOwner:
        if (!followsLinks(use) || (!isNear(use) && !(known & (Owner | Permissions | Symlink))))
            return {};
        return {use.action == Action::ChangeMode ? "open it, then use fstat and fchmod"
                                                 : "open it, then use fstat and fchown",
                "checked, and a link put there has its target changed"};
    case Action::RenameTo:
        if (!wasAbsent(known))
            return {};
        return {"use link, or RENAME_NOREPLACE", "found absent, and a new file there is replaced",
                Level::Low};
    case Action::Execute:
        if (known & (Owner | Permissions | Accessible))
            return swapped;
        return known & Symlink
                   ? Race{swapped.cure, "tested for being a symlink, and it can become one"}
                   : Race();
    case Action::Connect:
    case Action::List:
    case Action::ChangeDirectory:
    case Action::Enter:
        return (known & (Owner | Permissions)) && !hasSecret(use.name, DirectoryEntry) ? swapped
                                                                                       : Race();
    case Action::Remove:
    case Action::RenameFrom:
        // Neither follows a link, so below an open directory nothing else can be reached.
        if ((known & Metadata) || hasSecret(use.name, DirectoryEntry) ||
            isBelowDescriptor(use.name))
            return {};
        return known & (Owner | Accessible) ? swapped : Race();
    default:
        return {};
    }
}

bool isPrivate(Judge &judge, const Summary &function, const Use &use)
{
    bool vetted = use.check && (use.check->number & Owner) && !changesAttributes(use);
    return llvm::all_of(judge.namesOf(use.name), [&](Value name) {
        // Outside a sticky directory, to own a name does not stop others from replacing it.
        bool isItself = use.check && judge.isMadeDirectory(name) && !tempName(name);
        return hasSecret(name, TempDirectory) || (vetted && judge.isMadeDirectory(name)) ||
               (!isItself && judge.isGuarded(function, use, name));
    });
}

// Each such call is a cause of its own, since each has its own fix.
void reportOpenFile(Judge &judge, const Summary &function, const Use &use)
{
    std::string cure = use.action == Action::ChangeMode ? "use fchmod" : "use fchown";
    Finding finding =
        findingAt(Check::CheckThenUse, use,
                  cure + (use.file.isClosed ? " before closing: " : " on the descriptor: ") +
                      callDoes(use, "looks") +
                      " the name up again, and a link put there has its target changed",
                  {{use.file.site, "the file is opened here"}});
    if (!use.inner)
        finding.fixes = useDescriptor(*function.function, use);
    judge.reporter.add(std::move(finding), Cause(use.site), &use);
}

void reportRace(Judge &judge, const Use &use, const Race &race)
{
    Site check = use.check->site;
    Finding finding = findingAt(Check::CheckThenUse, use,
                                race.cure + (": " + callDoes(use, "uses", isGuessed(check))) +
                                    " a name that '" + use.check->text + "' " + race.problem,
                                {{check, "the name is checked here"}});
    finding.severity = race.severity;
    // Whether anyone else can write to the directory is not known.
    finding.precision = std::min(finding.precision, Level::Medium);
    noteGuess(finding, check);
    judge.reporter.add(std::move(finding), Cause(check), &use);
}

} // namespace

void checkCheckThenUse(Judge &judge, const Summary &function, const Use &use)
{
    bool strict = isStrict(function);
    bool wasOpened = use.file.site && followsLinks(use) && (strict || !use.file.isClosed);
    bool wasChecked = use.check && use.check->site;
    if ((!wasOpened && !wasChecked) || !looksUpName(use) || !alternatives(use.name)[0]->isText() ||
        judge.reporter.isReported(Check::CheckThenUse, use) || isPrivate(judge, function, use))
        return;
    if (wasOpened)
        return reportOpenFile(judge, function, use);
    auto known = static_cast<unsigned>(use.check->number);
    Race race = raceOf(use, known);
    if (!race.cure && strict && (known & ~Statted) &&
        anyFlags(use, [](const OpenFlags &flags) { return !flags.exclusive; }))
        race = {"make the call without asking, and handle its error", "checked, and it can change",
                Level::Low};
    if (race.cure && !judge.isVerifiedOpen(use, Identity | Owner))
        reportRace(judge, use, race);
}

} // namespace cubby
