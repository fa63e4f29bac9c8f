// What a call does with paths, as a models file says it or as its declaration suggests.
#pragma once

#include "code/Code.h"

#include "llvm/ADT/StringMap.h"

namespace cubby
{

enum class Effect : uint8_t {
    Unknown,
    Nothing, // to its arguments
    Print,
    Change, // aims a global at another string

    Use,
    Close,
    Lock,
    Stat,
    Access,
    Predicate, // true if the name is what detail says
    GlibTest,
    Guard,
    Resolve,
    ReadLink,
    MakeTemp,
    Umask,

    Format, // arguments from subject on: a format and its values
    BraceFormat,
    Join, // arguments from subject on: strings
    Copy,
    Clear,
    Allocate,
    Parent,
    Length,
    Search,
    PassOn, // returns its subject, or another handle on the same file
    Getenv,
    TempDirectory,
    Predictable,
    Random,

    Compare,
    StartsWith,
    Find,

    // What only classes need.
    Digits,
    Element,
    Substring,
    Insert, // into a stream
};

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
    ChangeDirectory,
    Enter,     // chroot, mount
    Shell,     // the name is a command line
    Hand,      // to a function or a program that probably opens the file
    GuessName, // mktemp and its kin
};

// How a call makes its failure known.
enum class Fails : uint8_t {
    Result,
    Exception, // or in a std::error_code, if it is given one
    Stream,
};

// Positions that are no argument's.
constexpr int None = -1;
constexpr int Object = -2;

// Members of type int are positions of arguments.
struct FunctionModel {
    Effect effect = Effect::Unknown;
    int subject = 0;
    int out = None; // the buffer, or pointer to one, that is written; None for the result
    int directory = None;
    int flags = None;
    int mode = None;
    int other = None; // what the subject is compared with; a mount's file system type
    int start = None;
    int length = None;
    int argv = None;
    Action action = Action::Open;
    Fails fails = Fails::Result;
    // O_ flags, a Secret, Knowledge, or 1 for: lstat, the last match, joined by '/'.
    int64_t detail = 0;
    unsigned when = 0;       // the Signs of the result with which a Guard holds
    bool appends = false;    // to out
    bool returnsEnd = false; // of what it wrote
    std::string global;
};

// A function of two paths, such as rename, has a model for each.
using Models = std::vector<FunctionModel>;

class ModelTable
{
public:
    ModelTable();

    // Gives "FILE:LINE: problem", or "" if all is well. It replaces earlier models of the same
    // names.
    std::string addProject(llvm::StringRef file, llvm::StringRef text);

    // These are null if there is none.
    const Models *declared(const Symbol &function) const;
    const Models *builtIn(const Symbol &function) const;
    const Models *builtIn(llvm::StringRef name) const;

private:
    llvm::StringMap<Models> library, project;
};

// Adds the models in a YAML text to the table. The result is as for addProject.
std::string parseModels(llvm::StringRef file, llvm::StringRef text, llvm::StringMap<Models> &table);

// The function's name without what _FORTIFY_SOURCE and large-file support add to it.
std::string plainName(const Symbol &function);

// A structure that holds a growing string, such as GString.
bool isStringBuffer(const CType *type);

// Empty unless a check option lists the function.
Models listedModels(const Symbol &function);

// From the function's name and signature. Never empty.
Models guessModels(const Symbol &function, const ModelTable &table);

} // namespace cubby
