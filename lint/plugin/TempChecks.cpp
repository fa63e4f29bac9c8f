// The checks about shared temp directories: cubby-fixed-tmp-path, cubby-insecure-temp-name,
// cubby-loose-permissions and cubby-swallowed-eacces.
#include "Checks.h"

#include "Words.h"

#include <sstream>

namespace cubby
{
namespace
{

bool creates(const Use &use)
{
    if (use.action == Action::Open)
        return anyFlags(use, [](const OpenFlags &flags) { return flags.creates; });
    return use.action == Action::MakeDirectory || use.action == Action::MakeNode ||
           use.action == Action::Bind || use.action == Action::RenameTo;
}

bool isExclusive(const Use &use)
{
    if (use.action == Action::Open)
        return !anyFlags(use, [](const OpenFlags &flags) { return !flags.exclusive; });
    return use.action == Action::MakeDirectory || use.action == Action::MakeNode;
}

bool isNameless(const Use &use)
{
    return use.action == Action::Open &&
           anyFlags(use, [](const OpenFlags &flags) { return flags.nameless; });
}

// The use as seen from the innermost function that knows of the temp directory.
const Use &whereTempIsKnown(Judge &judge, const Use &use)
{
    bool known =
        use.inner && (use.inner->action == use.action) &&
        llvm::any_of(judge.namesOf(use.inner->name), [](Value name) { return tempName(name); });
    return known ? whereTempIsKnown(judge, *use.inner) : use;
}

std::vector<Remark> traceName(Value name, const TempName &temp)
{
    return {{temp.root->site, "the shared temp directory comes from here"},
            {name->is(Kind::Concat) ? name->site : nullptr, "the name is completed here"}};
}

bool isExposed(const Use &use, const TempName &temp, bool strict)
{
    if (temp.secret && temp.secret->isSecret(WeakRandom) && !temp.exempt && !temp.nested)
        return use.action == Action::Hand ||
               (use.action == Action::Open && creates(use) && !isExclusive(use));
    // A name that is wholly from elsewhere may be one that mkstemp made in another file.
    return temp.isPredictable() && (temp.known || creates(use) || strict);
}

// What can go wrong with a fixed name and what to do instead, or "" for a harmless use.
std::string hazardOf(const Use &use, bool strict)
{
    const std::string privateRoot = "keep it in a private directory (cubby_root_open)";
    switch (use.action) {
    case Action::Bind:
    case Action::Connect:
        return "another user can bind it first, to pose as the server or lock you out; put the "
               "socket in a private directory (cubby_root_open, cubby_socket_listen)";
    case Action::MakeDirectory:
        return "another user can create it first and then owns what you put there; use mkdtemp or "
               "cubby_root_open, or check its owner and mode with lstat";
    case Action::ChangeMode:
    case Action::ChangeOwner:
        return "another user can put a symlink there and have its target changed; use fchmod or "
               "fchown, and " +
               privateRoot;
    case Action::Execute:
        return "another user can put their own code there; " + privateRoot;
    case Action::Remove:
    case Action::RenameFrom:
    case Action::List:
    case Action::Enter:
        return strict ? "the entry may be another user's; " + privateRoot : "";
    case Action::Shell:
    case Action::GuessName:
        return "";
    default:
        break;
    }
    if (isExclusive(use))
        return "whoever creates it first locks every other user out; use cubby_lock_acquire or "
               "cubby_flag_set, or mkstemp for a scratch file";
    if (creates(use) || use.action == Action::Hand)
        return "another user can create it first or plant a symlink there; use mkstemp, or " +
               privateRoot;
    return "another user can create it first and choose what you find there; " + privateRoot;
}

// The mode that the use grants to group or others, or 0.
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

bool isCoordinationFile(Judge &judge, const Use &use)
{
    constexpr std::string_view Words = "lock lck lockfile lockdir lockpath lockname pidfile pid "
                                       "sock socket flag fifo stamp sentinel marker leader";
    if (hasWord(use.spelling, Words))
        return true;
    return llvm::any_of(judge.namesOf(use.name), [&](Value name) {
        std::string shown = describe(name);
        std::optional<TempName> temp = tempName(name);
        if (temp && !temp->isPredictable())
            return false;
        bool dataFile = use.action == Action::Open && !isExclusive(use);
        return (temp && !dataFile) || (use.action == Action::Bind && shown != "<...>") ||
               hasWord(shown.substr(shown.rfind('/') + 1), Words);
    });
}

// mkdir's result may be ignored when what follows needs the directory and does not ignore its own.
bool isCoveredLater(Judge &judge, const Summary &function, size_t index)
{
    constexpr size_t Window = 64;
    const Use &made = function.uses[index];
    Terms &terms = judge.program.terms;
    if (llvm::any_of(judge.namesOf(made.name),
                     [&](Value name) { return judge.isInVerifiedDirectory(name); }))
        return true;
    for (size_t i = index + 1; i < std::min(function.uses.size(), index + Window); i++) {
        const Use &later = function.uses[i];
        if (later.failure.fate == Failure::Swallowed || later.action == Action::Remove)
            continue;
        for (Value name : alternatives(later.name))
            for (Value directory : alternatives(made.name))
                if (isWithin(terms.plain(name), terms.plain(directory)))
                    return true;
    }
    return false;
}

} // namespace

void checkFixedTempPath(Judge &judge, const Summary &function, const Use &use)
{
    if (isLeftToCallers(function, use.name) || isNameless(use))
        return;
    bool strict = judge.program.options.strict;
    for (Value name : judge.namesOf(use.name)) {
        std::optional<TempName> temp = name->isText() ? tempName(name) : std::nullopt;
        if (!temp || !isExposed(use, *temp, strict) || judge.isInVerifiedDirectory(name))
            continue;
        std::string hazard = hazardOf(use, strict);
        bool message = use.action == Action::Hand && describe(name).find(' ') != std::string::npos;
        if (hazard.empty() || message)
            continue;
        const Use &shown = whereTempIsKnown(judge, use);
        judge.report(Check::FixedTmpPath, shown,
                     callName(shown) + " uses '" + describe(name) +
                         "', a predictable name in a shared temp directory: " + hazard,
                     traceName(name, *temp));
    }
}

void checkInsecureTempName(Judge &judge, const Use &use)
{
    if (use.action == Action::GuessName) {
        judge.report(Check::InsecureTempName, use,
                     callName(use) + " picks a name without creating the file, so another user can "
                                     "create it first; use mkstemp, mkdtemp or cubby_scratch_open",
                     {});
        return;
    }
    bool changes = use.action == Action::ChangeMode || use.action == Action::ChangeOwner;
    bool reopens = use.action == Action::Open || (creates(use) && use.action != Action::RenameTo);
    if ((!reopens && !(changes && judge.program.options.strict)) ||
        judge.isReported(Check::InsecureTempName, use) || judge.isVerifiedOpen(use, Identity))
        return;
    for (Value name : judge.namesOf(use.name)) {
        Value secret = findPiece(name, Kind::Private);
        if (!secret || !secret->isSecret(TempFile) || hasSecret(name, TempDirectory) ||
            judge.isInVerifiedDirectory(name))
            continue;
        bool same = piecesOf(name).back() == secret;
        if (!same && (!creates(use) || isExclusive(use)))
            continue;
        judge.report(Check::InsecureTempName, use,
                     callName(use) +
                         (same ? " goes back by name to a file that '" + secret->text +
                                     "' made, which may have been replaced since; keep its "
                                     "descriptor (fdopen), or work inside a mkdtemp directory"
                               : " creates a name derived from a '" + secret->text +
                                     "' file, which anyone can see and create first; use "
                                     "mkstemps, or work inside a mkdtemp directory"),
                     {{secret->site, "the file is created here"}});
    }
}

void checkLoosePermissions(Judge &judge, const Summary &function, const Use &use)
{
    int64_t mode = looseMode(use);
    if (!mode || isLeftToCallers(function, use.name) || isNameless(use))
        return;
    for (Value name : judge.namesOf(use.name)) {
        std::optional<TempName> temp = tempName(name);
        if (!temp || !temp->isEntry() || (temp->exempt && !temp->secret) ||
            (temp->secret && temp->secret->isSecret(DirectoryEntry)) ||
            (temp->nested && (temp->secret || judge.isInVerifiedDirectory(name))))
            continue;
        const Use &shown = use.inner && !looseMode(*use.inner) ? use : whereTempIsKnown(judge, use);
        std::ostringstream message;
        message << callName(shown) << " gives '" << describe(name) << "' mode 0" << std::oct << mode
                << " in a shared temp directory, so other users can "
                << (mode & 022 ? "change" : "read")
                << " it; use 0600 for a file and 0700 for a directory, as cubby_root_open does";
        judge.report(Check::LoosePermissions, shown, message.str(), traceName(name, *temp));
    }
}

void checkSwallowedEacces(Judge &judge, const Summary &function)
{
    for (size_t i = 0; i < function.uses.size(); i++) {
        const Use &use = function.uses[i];
        const Use *dropped = &use;
        while (dropped && dropped->failure.fate != Failure::Swallowed)
            dropped = dropped->inner;
        if (!dropped || !isCoordinationFile(judge, use) || isCoveredLater(judge, function, i))
            continue;
        judge.report(
            Check::SwallowedEacces, *dropped,
            "a failure of " + callName(*dropped) +
                " to create a coordination file is neither reported nor passed on: if "
                "another user made it first, EACCES silently ends the coordination; "
                "report every errno but EEXIST, or use cubby_lock_acquire or cubby_flag_set",
            {{dropped == &use ? nullptr : use.site, "the name is passed in here"}});
    }
}

} // namespace cubby
