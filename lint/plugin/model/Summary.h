// What each function was seen to do. The checks read this, and callers apply it in place of a body.
#pragma once

#include "model/FunctionModel.h"
#include "value/SymValue.h"

#include "llvm/ADT/SetVector.h"

#include <array>

namespace cubby
{

using ValueSet = llvm::SetVector<Value>;

// What becomes of a call's failure in the function that made the call.
struct Failure {
    enum Fate : uint8_t {
        Handled,
        Swallowed,
        SameAsBusy, // returned, as the value that also means "someone else has it"
        Returned
    } fate = Handled;
    int64_t result = -1; // what the function then returns
    int64_t success = 0; // and something that it returns otherwise

    bool isLost() const
    {
        return fate == Swallowed || fate == SameAsBusy;
    }
};

enum class Locking : uint8_t {
    Never,
    Waits,
    Tries
};

// A descriptor that the function holds on a name which it goes on to use.
struct OpenFile {
    Site site = nullptr;
    bool isClosed = false;
    const Symbol *variable = nullptr; // that is sure to hold it, open
};

// A file system call on a name, made directly or, if inner is set, by the helper called at site.
struct Use {
    Action action = Action::Open;
    Site site = nullptr;
    const FunctionModel *model = nullptr; // of the innermost call
    std::string_view function;
    std::string spelling; // the identifier that held the name
    Value name = nullptr;
    Value flags = nullptr;
    Value mode = nullptr;
    Value umask = nullptr;
    Value check = nullptr;      // the Fact known about the name beforehand
    Value resolution = nullptr; // the Resolved text made from the name beforehand
    Values guards;
    OpenFile file;
    Failure failure;
    Locking locking = Locking::Never; // what is done with the descriptor that it gives
    bool isOperand = false;           // the name is on another program's command line
    bool isVetted = false;            // a function on the way here tests the name's owner
    bool isPassed = false;            // the callers judge it too
    unsigned hops = 0;
    const Use *inner = nullptr;

    const Use &innermost() const
    {
        return inner ? inner->innermost() : *this;
    }
};

struct Summary;

// A test of whether subject starts with prefix.
struct Comparison {
    Site site = nullptr;
    std::string_view function;
    Value subject = nullptr;
    Value prefix = nullptr;
    std::string subjectSpelling;
    std::string prefixSpelling;
    Value length = nullptr; // set while only a caller can tell what the length measures
    bool isPassed = false;
    unsigned hops = 0;
    const Comparison *inner = nullptr;
    const Summary *owner = nullptr;
    bool isGeneral = false; // both strings are the caller's
    Value given = nullptr;  // the length as it was passed, if one was
};

// A value that a helper leaves behind, and through how many helpers it has come.
struct Passed {
    Value key; // the place or the name that it is about
    Value value;
    unsigned hops;
};

struct CallSite {
    Summary *callee;
    Values guards;
};

// What a function does, in terms of its parameters and of globals.
struct Summary {
    const Function *function = nullptr;
    bool isDone = false;
    bool isCalled = false;
    bool isCalledFromAfar = false; // from another file
    bool isAddressTaken = false;

    std::deque<Use> uses;
    std::deque<Comparison> comparisons;
    std::vector<CallSite> calls;
    ValueSet attributes;                       // the members of a struct stat that it tests
    ValueSet separators;                       // the Characters of its parameters that it looks at
    ValueSet directories;                      // plain names that it tests for being one
    std::vector<std::pair<Value, Value>> kept; // shared places, and the parameter left there
    ValueSet vetted; // the Guards on an owner that hold at some use, call or exit

    // What its callers need.
    std::vector<const Use *> passedUses;
    std::vector<const Comparison *> passedComparisons;
    Value result = nullptr;
    unsigned signs = 0; // that the result can have
    std::vector<Passed> stores;
    std::vector<Passed> resolutions;
    std::array<std::vector<Passed>, 3> facts; // by the sign of the result
    std::array<Values, 3> guards;
    ValueSet vectors; // parameters that it gives a program as its arguments
    std::vector<std::pair<Value, Locking>> locks;
    bool formats = false; // it applies a format to its variable arguments
    bool readsLinks = false;
    bool showsText = false; // something is known of a string that it gives back

    // Whether it may have callers that the analysis has not seen.
    bool isEntry() const
    {
        return !isCalled || isAddressTaken ||
               (function->symbol->has(External) && !isCalledFromAfar);
    }
};

} // namespace cubby
