// The files that a shell command names.
#pragma once

#include "Term.h"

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

std::vector<ShellFile> shellFiles(Terms &terms, Value command);

} // namespace cubby
