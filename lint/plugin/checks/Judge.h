// What the whole program shows about its precautions, and the questions that checks share.
#pragma once

#include "checks/Reporter.h"
#include "value/Paths.h"

namespace cubby
{

class Judge
{
public:
    explicit Judge(Program &analysed);

    // The alternatives of a name, with globals and members filled in.
    Values namesOf(Value name);

    // Whether the name is, or lies below, a directory that is known at this use to be the
    // program's.
    bool isGuarded(const Summary &function, const Use &use, Value name);

    // Whether the program makes a directory of this name.
    bool isMadeDirectory(Value name);

    // The plain names that the function treats as directories.
    llvm::DenseSet<Value> directoriesOf(const Summary &function);

    // Whether the program treats the global or member that holds this text as a directory, and
    // never as a file.
    bool isHeldDirectory(Value text) const;

    // Whether the descriptor from this open is compared with an earlier stat, or vetted itself.
    bool isVerifiedOpen(const Use &use, unsigned knowledge) const;

    Program &program;
    Reporter reporter;

private:
    // Temp directories, as plain names.
    struct Surroundings {
        std::optional<Values> guarded; // at every call of the function
        Values vetted;                 // at some point of the function, or of one that calls it
    };

    void noteUse(const Use &use);
    void noteDirectories(const Summary &function);
    void noteAttribute(Value attribute);
    void addDirectories(Values &directories, llvm::ArrayRef<Value> guards);
    void passGuardsDown();

    llvm::DenseSet<Value> madeDirectories;
    llvm::DenseSet<const void *> heldDirectories, heldFiles;
    llvm::DenseMap<Site, unsigned> inspectedOpens;
    llvm::DenseMap<const Summary *, Surroundings> surroundings;
};

bool isStrict(const Summary &function);

// Whether callers that the analysis has seen, and no others, supply part of the name.
bool isLeftToCallers(const Summary &function, const Use &use);

// Whether the call itself looks the name up, and does not just hand it on.
bool looksUpName(const Use &use);

// Whether the function makes the call itself, or through one helper.
bool isNear(const Use &use);
// The same through two. A use further below a check is seldom one that the check was meant for.
bool isWithinReach(const Use &use);

bool anyFlags(const Use &use, llvm::function_ref<bool(const OpenFlags &)> holds);
bool creates(const Use &use);
bool isExclusive(const Use &use);
bool isNameless(const Use &use);
bool changesAttributes(const Use &use);
bool followsLinks(const Use &use);

// The use as seen from the innermost function that knows of the temp directory.
const Use &whereTempIsKnown(Judge &judge, const Use &use);
std::vector<Remark> traceTempName(Value name, const TempName &temp);

} // namespace cubby
