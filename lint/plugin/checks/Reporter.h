// Collects findings, and makes one of all that have the same cause.
#pragma once

#include "checks/Finding.h"

#include <map>
#include <set>

namespace cubby
{

// What one fix would cure: a call or the spelling of a literal, and a name that comes from it.
struct Cause {
    explicit Cause(Site site, std::string_view which = {});

    int64_t place;
    std::string name;
};

// "'open'", or "'open' in 'save'" for a use inside a helper.
std::string callName(const Use &use);

// callName, then the verb, with "probably" between them if it rests on a guess.
std::string callDoes(const Use &use, std::string_view verb, bool isGuess = false);

// The finding, with notes that trace the name into helpers and say what was guessed.
Finding findingAt(Check check, const Use &use, std::string message, std::vector<Remark> notes);

// Adds a note and lowers the precision if what the call does was guessed from its name.
void noteGuess(Finding &finding, Site call);

class Reporter
{
public:
    // The use is named in notes, should another finding stand for this one.
    void add(Finding finding, const Cause &cause, const Use *use = nullptr);

    // Whether the check has reported this use, here or in the helper that makes it.
    bool isReported(Check check, const Use &use) const;

    // The first use in the source carries the warning, unless it is of low severity.
    std::vector<Finding> finish();

private:
    struct Entry {
        Finding finding;
        const Use *use;
    };

    std::set<std::pair<Check, Site>> reported;
    std::map<std::tuple<Check, int64_t, std::string>, std::vector<Entry>> byCause;
};

} // namespace cubby
