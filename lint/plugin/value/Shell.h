// The files that a shell command names.
#pragma once

#include "value/SymValue.h"

namespace cubby
{

struct ShellFile {
    Value name;
    enum How {
        Read,
        Written,
        Named // as a program, or as an operand of one that is likely to open it
    } how;
};

std::vector<ShellFile> shellFiles(ValueFactory &values, Value command);

} // namespace cubby
