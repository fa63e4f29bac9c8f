// The checks: readers of what the dataflow recorded, and what they share.
#pragma once

#include "Events.h"
#include "Names.h"

#include "llvm/ADT/DenseMap.h"

namespace cubby
{

// What the whole file shows about its precautions, and the findings so far.
class Judge
{
public:
    explicit Judge(Program &analysed);

    // The alternatives of a name, with globals and members filled in.
    Values namesOf(Value name);

    // Whether the name is, or lies below, a temp directory entry whose owner the program checks.
    bool isInVerifiedDirectory(Value name);

    // Whether the program makes a directory of this name.
    bool isMadeDirectory(Value name);

    // Whether the descriptor from this open is compared with an earlier stat, or vetted itself.
    bool isVerifiedOpen(const Use &use, unsigned knowledge) const;

    // Reports at the use, once for each check and place, and traces how the name got there.
    void report(Check check, const Use &use, std::string message, std::vector<Remark> notes);
    void report(Finding finding);
    bool isReported(Check check, const Use &use) const;

    // True the first time only: a check and a helper's use of its name are one fault, however many
    // calls join them.
    bool isNewRace(const Use &use);

    Program &program;
    std::vector<Finding> findings;

private:
    void noteAttribute(Value attribute);

    std::set<Value> ownedNames;
    std::set<Value> madeDirectories;
    std::set<Site> probes; // the checks that decide whether a directory is made
    llvm::DenseMap<Site, unsigned> inspectedOpens;
    std::set<std::pair<Check, Site>> reported;
    std::set<std::pair<Site, Site>> races;
};

// Whether callers in this file, and no others, supply part of the value, and so are judged instead.
bool isLeftToCallers(const Summary &function, Value value);

// "'open'", or "'open' in 'save'" for a use inside a helper.
std::string callName(const Use &use);

bool anyFlags(const Use &use, llvm::function_ref<bool(const OpenFlags &)> holds);

void checkFixedTempPath(Judge &judge, const Summary &function, const Use &use);
void checkInsecureTempName(Judge &judge, const Use &use);
void checkLoosePermissions(Judge &judge, const Summary &function, const Use &use);
void checkSwallowedEacces(Judge &judge, const Summary &function);
void checkRealpathThenOpen(Judge &judge, const Use &use);
void checkCheckThenUse(Judge &judge, const Use &use);
void checkPrefixCompare(Judge &judge, const Summary &function);

std::vector<Finding> runChecks(Program &program);

} // namespace cubby
