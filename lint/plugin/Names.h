// String logic on terms: printf formats, and what a path says about itself.
#pragma once

#include "Term.h"

#include <optional>

namespace cubby
{

// A path that starts in a shared temp directory, described by its first component there. Whoever
// makes that entry first decides what everything below it means.
struct TempName {
    Value root = nullptr;   // the piece that names the temp directory
    Value secret = nullptr; // what makes the component hard to guess
    bool known = false;     // some of the component is fixed, a number or a user name
    bool unknown = false;   // some of it comes from elsewhere
    bool exempt = false;    // a mkstemp template, or a name that the X11 protocol fixes
    bool nested = false;    // further components follow

    bool isEntry() const
    {
        return known || unknown || secret;
    }
    bool isPredictable() const
    {
        return isEntry() && !secret && !exempt;
    }
};

std::optional<TempName> tempName(Value path);

// The path as messages show it, with <...> for what is not known.
std::string describe(Value path);

bool endsWithSlash(Value path);

// Whether the path is the directory or lies below it. Both must be plain.
bool isWithin(Value path, Value directory);

Value parentOf(Terms &terms, Value path);

// Gives the variable argument at an index, as text if the flag is set and else as a number.
using FormatArgument = llvm::function_ref<Value(unsigned, bool)>;
Value expandFormat(Terms &terms, Value format, FormatArgument argument, Site site);

// The O_ flags that a value may stand for, be it a number or an fopen mode.
struct OpenFlags {
    bool writes = false;
    bool creates = false;
    bool exclusive = false;
    bool noFollow = false;
    bool nameless = false; // O_TMPFILE
    bool directory = false;
};
OpenFlags openFlags(Value flags);

} // namespace cubby
