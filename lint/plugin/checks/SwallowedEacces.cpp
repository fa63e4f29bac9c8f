// cubby-swallowed-eacces: a failure to create a lock, a flag or a socket that nobody hears of.
#include "checks/Checks.h"

#include "value/IdentifierMatch.h"

namespace cubby
{
namespace
{

bool isCoordinationFile(Judge &judge, const Use &use)
{
    constexpr std::string_view Words = "lock lck lockfile lockdir lockpath lockname pidfile pid "
                                       "sock socket flag fifo stamp sentinel marker leader";
    if (use.locking != Locking::Never || hasWord(use.spelling, Words))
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
    ValueFactory &values = judge.program.values;
    if (llvm::any_of(judge.namesOf(made.name),
                     [&](Value name) { return judge.isGuarded(function, made, name); }))
        return true;
    for (size_t i = index + 1; i < std::min(function.uses.size(), index + Window); i++) {
        const Use &later = function.uses[i];
        if (later.failure.isLost() || later.action == Action::Remove)
            continue;
        for (Value name : alternatives(later.name))
            for (Value directory : alternatives(made.name))
                if (isWithin(values.plain(name), values.plain(directory)))
                    return true;
    }
    return false;
}

} // namespace

void checkSwallowedEacces(Judge &judge, const Summary &function)
{
    for (size_t i = 0; i < function.uses.size(); i++) {
        const Use &use = function.uses[i];
        const Use *dropped = &use;
        while (dropped && !dropped->failure.isLost())
            dropped = dropped->inner;
        if (!dropped || !creates(use) || !isCoordinationFile(judge, use) ||
            isCoveredLater(judge, function, i))
            continue;
        bool asBusy = dropped->failure.fate == Failure::SameAsBusy;
        Finding finding = findingAt(
            Check::SwallowedEacces, *dropped,
            asBusy ? "tell an error from 'busy': " + callDoes(*dropped, "fails") +
                         " with EACCES on another user's file, and that is returned as 'busy'"
                   : "report the error: " + callDoes(*dropped, "fails") +
                         " with EACCES on another user's file, and that is neither reported nor "
                         "passed on",
            {{dropped == &use ? nullptr : use.site, "the name is passed in here"}});
        finding.precision = std::min(finding.precision, Level::Medium);
        judge.reporter.add(std::move(finding), Cause(dropped->site));
    }
}

} // namespace cubby
