// What the dataflow saw each function do. The checks read this and never the syntax tree.
#pragma once

#include "Analysis.h"
#include "Term.h"

#include <array>
#include <map>
#include <set>
#include <tuple>

namespace cubby
{

enum class Action : uint8_t {
    Open,
    MakeDirectory,
    MakeNode, // a FIFO, a device or a link
    Bind,
    Connect,
    ChangeMode,
    ChangeOwner,
    Remove,
    RenameFrom,
    RenameTo,
    Execute,
    List,
    Enter,     // chdir, chroot, mount
    Shell,     // the name is a command line
    Hand,      // to a function from elsewhere whose name says that it opens the file
    GuessName, // mktemp and its kin
};

// What becomes of a call's failure in the function that made the call.
struct Failure {
    enum {
        Handled,
        Swallowed,
        Returned
    } fate = Handled;
    int64_t result = -1; // what the function then returns
    int64_t success = 0; // and something that it returns otherwise
};

// A file system call on a name, made directly or, if inner is set, by the helper called at site.
struct Use {
    Action action = Action::Open;
    Site site = nullptr;
    std::string function;
    std::string spelling; // the identifier that held the name
    Value name = nullptr;
    Value flags = nullptr;
    Value mode = nullptr;
    Value umask = nullptr;
    Value check = nullptr;      // the Fact known about the name beforehand
    Value resolution = nullptr; // the Resolved term made from the name beforehand
    Failure failure;
    const Use *inner = nullptr;

    const Use &innermost() const
    {
        return inner ? inner->innermost() : *this;
    }
};

// A test of whether subject starts with prefix.
struct Comparison {
    Site site = nullptr;
    std::string function;
    Value subject = nullptr;
    Value prefix = nullptr;
    std::string subjectSpelling;
    std::string prefixSpelling;
    const Comparison *inner = nullptr;
};

// What a function does, in terms of its parameters and of globals.
struct Summary {
    bool isEntry = true; // it may have callers that this file does not show

    std::deque<Use> uses;
    std::deque<Comparison> comparisons;
    std::vector<Value> attributes; // the members of a struct stat that it reads
    std::vector<Value> separators; // texts in which it looks for a '/' past the start

    // What its callers need.
    std::vector<const Use *> passedUses;
    std::vector<const Comparison *> passedComparisons;
    Value result = nullptr;
    std::vector<std::pair<Value, Value>> stores;
    std::array<Values, 3> facts; // by the sign of the result
    Values resolutions;
    bool formats = false; // it applies a format to its variable arguments
};

// A translation unit.
struct Program {
    explicit Program(const Options &chosen) : options(chosen)
    {
    }

    static bool isShared(Value place);

    // Notes that some function leaves this text in a global or in a member of a structure.
    void remember(Value place, Value text);

    // The text with its globals and members replaced by what any function leaves in them.
    Value expand(Value text, unsigned depth = 0, const void *within = nullptr);

    const Options &options;
    Terms terms;
    std::deque<Summary> functions;
    std::map<const void *, Value> remembered;
    std::map<const void *, std::set<Site>> fillings;
    std::map<std::tuple<Value, unsigned, const void *>, Value> expanded;

    // Calls of resolvers, by what is done with their results.
    std::set<Site> displayed, examined, compared;
};

} // namespace cubby
