// String logic on terms: printf formats, and what a path says about itself.
#pragma once

#include "value/SymValue.h"

#include <optional>

namespace cubby
{

// A path that starts in a shared temp directory, described by its first component there. Whoever
// makes that entry first decides what everything below it means.
struct TempName {
    Value root = nullptr;   // the piece that names the temp directory
    Value secret = nullptr; // what makes the component hard to guess
    std::string component;  // its fixed text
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

// The names, with those in the directory marked as lying in a private one.
Value privateWithin(ValueFactory &values, Value names, Value directory);

// The first piece of the path if a slash follows it, or null.
Value leadingDirectory(Value path);

Value parentOf(ValueFactory &values, Value path);

// Gives the variable argument at an index, as text if the flag is set and else as a number.
using FormatArgument = llvm::function_ref<Value(unsigned, bool)>;
Value expandFormat(ValueFactory &values, Value format, FormatArgument argument, Site site);

// The same for the {} of std::format and fmt.
Value expandBraces(ValueFactory &values, Value format, llvm::function_ref<Value(unsigned)> argument,
                   Site site);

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
