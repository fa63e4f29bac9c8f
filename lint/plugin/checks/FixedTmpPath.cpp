// cubby-fixed-tmp-path: a name in a shared temp directory that another user can take first.
#include "checks/Checks.h"

namespace cubby
{
namespace
{

bool isExposed(const Use &use, const TempName &temp, bool strict)
{
    if (temp.secret && temp.secret->isSecret(WeakRandom) && !temp.exempt && !temp.nested)
        return use.action == Action::Hand ||
               (use.action == Action::Open && creates(use) && !isExclusive(use));
    // A name that is wholly from elsewhere may be one that mkstemp made there.
    return temp.isPredictable() && (temp.known || creates(use) || strict);
}

struct Hazard {
    const char *cure = nullptr; // null for a harmless use
    const char *risk = nullptr;
    Level severity = Level::High;
};

Hazard hazardOf(const Use &use, bool strict)
{
    constexpr const char *Private = "use a private directory";
    constexpr const char *Unique = "use mkstemp or a private directory";
    Hazard foreign = strict ? Hazard{Private, "which may be another user's", Level::Low} : Hazard();
    switch (use.action) {
    case Action::Bind:
    case Action::Connect:
        return {"put the socket in a private directory", "which another user can bind first"};
    case Action::MakeDirectory:
        return {"use mkdtemp, or check the owner with lstat",
                "which another user can create first and own"};
    case Action::ChangeMode:
    case Action::ChangeOwner:
        return followsLinks(use) ? Hazard{Private, "which another user can make a symlink"}
                                 : foreign;
    case Action::Execute:
        return {Private, "where another user can put their own code"};
    case Action::Remove:
    case Action::RenameFrom:
    case Action::List:
    case Action::ChangeDirectory:
    case Action::Enter:
        return foreign;
    case Action::Shell:
    case Action::GuessName:
        return {};
    default:
        break;
    }
    if (isExclusive(use))
        return {Unique, "so whoever creates it first locks every other user out", Level::Medium};
    if (creates(use) || use.action == Action::Hand)
        return {Unique, followsLinks(use) ? "which another user can create first or make a symlink"
                                          : "which another user can create first"};
    return {Private, "so another user can choose what you find there", Level::Medium};
}

} // namespace

void checkFixedTempPath(Judge &judge, const Summary &function, const Use &use)
{
    Hazard hazard = hazardOf(use, isStrict(function));
    if (!hazard.cure || isLeftToCallers(function, use) || isNameless(use))
        return;
    for (Value name : judge.namesOf(use.name)) {
        std::optional<TempName> temp = name->isText() ? tempName(name) : std::nullopt;
        if (!temp || !isExposed(use, *temp, isStrict(function)) ||
            judge.isGuarded(function, use, name))
            continue;
        std::string described = describe(name);
        // With a space in it, it is a message.
        if (use.action == Action::Hand && described.find(' ') != std::string::npos)
            continue;
        const Use &shown = whereTempIsKnown(judge, use);
        Site origin = temp->root->site;
        Finding finding =
            findingAt(Check::FixedTmpPath, shown,
                      hazard.cure + (": " + callDoes(shown, "uses", isGuessed(origin))) + " '" +
                          described + "', " + hazard.risk,
                      traceTempName(name, *temp));
        finding.severity = hazard.severity;
        if (!temp->known)
            finding.precision = std::min(finding.precision, Level::Medium);
        noteGuess(finding, origin);
        // With no fixed text, only the call that completes a name tells it from others.
        Site source = temp->component.empty() && name->site ? name->site : origin;
        judge.reporter.add(std::move(finding), Cause(source ? source : shown.site, temp->component),
                           &shown);
    }
}

} // namespace cubby
