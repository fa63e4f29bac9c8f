// What a called function does with paths: from a table, the options, or its name and signature.
#pragma once

#include "Events.h"

namespace clang
{
class FunctionDecl;
class QualType;
} // namespace clang

namespace cubby
{

enum class Does : uint8_t {
    Unknown,
    Nothing, // to its arguments
    Print,
    Use,
    Stat,
    Access,
    Predicate, // true if the name is what detail says
    Resolve,
    MakeTemp,
    Format, // arguments from subject on: a format and its values
    Join,   // arguments from subject on: strings
    Copy,
    Clear,
    Allocate,
    Parent,
    Length,
    Search,
    Compare,
    PassOn, // returns its subject, or another handle on the same file
    Getenv,
    TempDirectory,
    Predictable,
    Random,
    Umask,
};

constexpr int None = -1;

// Members of type int are positions of arguments.
struct Role {
    Does does = Does::Unknown;
    int subject = 0;
    int out = None; // the buffer, or pointer to one, that is written; None for the result
    int directory = None;
    int flags = None;
    int mode = None;
    Action action = Action::Open;
    int64_t detail =
        0; // O_ flags, a Secret, Knowledge, or 1 for: lstat, a prefix test, joined by '/'
    bool appends = false; // to out
    bool guessed = false; // a body in this file knows better
};

using Roles = std::vector<Role>;

Role role(Does does, int subject = 0, int out = None, int64_t detail = 0);
Role use(Action action, int subject = 0, int flags = None, int mode = None, int64_t fixed = 0);

// Empty for a name that is not in the table.
Roles knownRoles(std::string_view name);

// A structure that holds a growing string, such as GString.
bool isStringBuffer(clang::QualType type);

// The function's name without what _FORTIFY_SOURCE and large-file support add to it.
std::string plainName(const clang::FunctionDecl &function);

// Never empty. A function of two paths, such as rename, has a role for each.
Roles rolesOf(const clang::FunctionDecl &function, const Options &options);

} // namespace cubby
