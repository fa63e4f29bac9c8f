// The checks about trusting a name: cubby-realpath-then-open, cubby-check-then-use and
// cubby-path-prefix-compare.
#include "Checks.h"

#include "Words.h"

#include "llvm/ADT/DenseSet.h"

namespace cubby
{
namespace
{

bool usesName(const Use &use)
{
    return use.action != Action::Shell && use.action != Action::GuessName &&
           use.action != Action::Hand;
}

// The Resolved term that makes the use a second lookup, or null.
Value resolutionBehind(Program &program, const Use &use)
{
    for (Value name : alternatives(program.expand(use.name))) {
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

struct Race {
    const char *problem = nullptr;
    const char *cure = nullptr;
};

constexpr const char *OpenThenFstat =
    "open it first, with O_NOFOLLOW, and test the descriptor with fstat, or use cubby_file_open";

Race openRace(const Use &use, unsigned known)
{
    auto racy = [&](auto holds) {
        return anyFlags(use, [&](const OpenFlags &flags) {
            return !flags.exclusive && !flags.nameless && holds(flags);
        });
    };
    if ((known & Absent) && !(known & Present) &&
        racy([](const OpenFlags &f) { return f.creates; }))
        return {"found absent, and a file or symlink put there in between is written through",
                "create it with O_CREAT|O_EXCL (fopen mode \"wx\"), or use cubby_file_write"};
    if ((known & (Owner | Permissions | Accessible)) &&
        racy([](const OpenFlags &) { return true; }))
        return {"tested for its owner or permissions, and it can be swapped in between",
                OpenThenFstat};
    if ((known & Symlink) && racy([](const OpenFlags &f) { return !f.noFollow; }))
        return {"tested for being a symlink, and it can become one in between", OpenThenFstat};
    bool linksOnly = (known & Symlink) && !racy([](const OpenFlags &f) { return !f.noFollow; });
    if ((known & ~Statted) && !linksOnly && racy([](const OpenFlags &f) { return f.writes; }))
        return {"checked, and another file put there in between is written to", OpenThenFstat};
    return {};
}

bool isBelowDescriptor(Value name)
{
    return !piecesOf(alternatives(name)[0])[0]->isText();
}

// The race that is reported by default, if there is one.
Race raceOf(const Use &use, unsigned known)
{
    const Race swapped{
        "tested for its owner, permissions or being a symlink, and it can be swapped "
        "in between",
        "work through a descriptor of it or of a private parent directory (fstat, "
        "the *at calls, cubby_dir_open)"};
    switch (use.action) {
    case Action::Open:
        return openRace(use, known);
    case Action::ChangeMode:
    case Action::ChangeOwner:
        return {"checked, and a link put there in between has its target changed",
                "open it with O_NOFOLLOW, then use fstat and fchmod or fchown"};
    case Action::RenameTo:
        if ((known & Absent) && !(known & Present))
            return {"found absent, and a file put there in between is replaced",
                    "use link, or renameat2 with RENAME_NOREPLACE"};
        return {};
    case Action::Execute:
        return known & (Owner | Permissions | Symlink | Accessible) ? swapped : Race();
    case Action::Connect:
    case Action::List:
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

bool isPrivate(Judge &judge, const Use &use)
{
    bool vetted = (use.check->number & Owner) && use.action != Action::ChangeMode &&
                  use.action != Action::ChangeOwner;
    return llvm::all_of(judge.namesOf(use.name), [&](Value name) {
        return hasSecret(name, TempDirectory) || judge.isInVerifiedDirectory(name) ||
               (vetted && judge.isMadeDirectory(name));
    });
}

// The texts that a function uses as file names, and those it searches for a separator.
struct PathEvidence {
    PathEvidence(Terms &terms, const Summary &function)
    {
        for (const Use &use : function.uses)
            if (usesName(use))
                for (Value name : alternatives(use.name))
                    files.insert(terms.plain(name));
        for (Value text : function.separators)
            for (Value name : alternatives(text))
                separated.insert(terms.plain(name));
    }

    llvm::DenseSet<Value> files, separated;
};

bool isAmong(Terms &terms, Value text, const llvm::DenseSet<Value> &set)
{
    return llvm::any_of(alternatives(text), [&](Value one) { return set.count(terms.plain(one)); });
}

// "/srv/www" names a directory; "/dev/tty" and "/tmp/ssh-" start a family of names.
bool isDirectoryLiteral(Value prefix)
{
    if (!prefix->is(Kind::Literal) || !startsWith(prefix->text, "/"))
        return false;
    std::vector<std::string_view> components = split(prefix->text, "/");
    return !components.empty() &&
           std::string_view("-_.").find(prefix->text.back()) == std::string::npos &&
           isOneOf(components[0], "home var srv tmp usr etc opt mnt media data run root");
}

bool isAboutContainment(Judge &judge, const Comparison &test, bool subjectIsOpened)
{
    if (findPiece(test.subject, Kind::Resolved) || findPiece(test.prefix, Kind::Resolved))
        return true;
    bool directory = llvm::any_of(judge.namesOf(test.prefix), isDirectoryLiteral) ||
                     mentions(test.prefixSpelling, "root jail sandbox basedir homedir workdir") ||
                     hasWord(test.prefixSpelling, "dir directory home cwd workspace");
    bool perhapsDirectory = hasWord(test.prefixSpelling, "base allowed prefix parent top");
    bool path = mentions(test.subjectSpelling, "path file resolved canon") ||
                hasWord(test.subjectSpelling, "real dir target link dest dst");
    return (directory && (path || subjectIsOpened)) || (perhapsDirectory && subjectIsOpened) ||
           (path && hasWord(test.prefixSpelling, "base allowed"));
}

} // namespace

void checkRealpathThenOpen(Judge &judge, const Use &use)
{
    Value resolved = usesName(use) ? resolutionBehind(judge.program, use) : nullptr;
    if (!resolved || judge.isReported(Check::RealpathThenOpen, use) ||
        judge.isVerifiedOpen(use, Identity))
        return;
    // To enter a directory does nothing to it, so it matters only if the path was vetted.
    if (use.innermost().function == "chdir" && !judge.program.options.strict &&
        !judge.program.compared.count(resolved->site))
        return;
    judge.report(
        Check::RealpathThenOpen, use,
        callName(use) + " looks up again a path that '" + resolved->text +
            "' resolved: any component can be swapped for a symlink in between; open it "
            "beneath a directory descriptor instead (cubby_dir_open and cubby_file_open, or "
            "openat2 with RESOLVE_BENEATH)",
        {{resolved->site, "the path is resolved here"}});
}

void checkCheckThenUse(Judge &judge, const Use &use)
{
    if (!use.check || !use.check->site || !usesName(use) || !alternatives(use.name)[0]->isText())
        return;
    auto known = static_cast<unsigned>(use.check->number);
    Race race = raceOf(use, known);
    if (!race.problem && judge.program.options.strict && (known & ~Statted) &&
        anyFlags(use, [](const OpenFlags &flags) { return !flags.exclusive; }))
        race = {"checked, and it can change in between",
                "make the call without asking first and handle its error, or use a descriptor"};
    if (!race.problem || judge.isReported(Check::CheckThenUse, use) ||
        judge.isVerifiedOpen(use, Identity | Owner) || isPrivate(judge, use) ||
        !judge.isNewRace(use))
        return;
    judge.report(Check::CheckThenUse, use,
                 callName(use) + " uses a name that '" + use.check->text + "' " + race.problem +
                     "; " + race.cure,
                 {{use.check->site, "the name is checked here"}});
}

void checkPrefixCompare(Judge &judge, const Summary &function)
{
    if (function.comparisons.empty())
        return;
    Terms &terms = judge.program.terms;
    PathEvidence evidence(terms, function);
    for (const Comparison &test : function.comparisons) {
        if (isLeftToCallers(function, test.subject) || isLeftToCallers(function, test.prefix) ||
            llvm::any_of(judge.namesOf(test.prefix), endsWithSlash) ||
            isAmong(terms, test.subject, evidence.separated) ||
            isAmong(terms, test.prefix, evidence.separated))
            continue;
        const Comparison *shown = nullptr;
        if (isAboutContainment(judge, test, isAmong(terms, test.subject, evidence.files)))
            shown = &test;
        for (const Comparison *step = test.inner; step; step = step->inner)
            if (isAboutContainment(judge, *step, false))
                shown = step;
        if (!shown)
            continue;
        Value resolved = findPiece(test.subject, Kind::Resolved);
        Finding finding{
            Check::PathPrefixCompare,
            {shown->site, "'" + shown->function +
                              "' tests containment by string prefix, so '/srv/www-old' "
                              "passes for being inside '/srv/www'; also require '/' or the "
                              "end of the path after the prefix, or use cubby_policy_decide"},
            {{resolved ? resolved->site : nullptr, "the path is resolved here"}}};
        for (const Comparison *step = shown->inner; step; step = step->inner)
            finding.notes.push_back({step->site, "the path reaches '" + step->function + "' here"});
        judge.report(std::move(finding));
    }
}

} // namespace cubby
