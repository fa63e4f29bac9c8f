// What one run of the plugin does. cubby-lint chooses through the environment:
//   CUBBY_LINT_SUMMARY=FILE  store the translation unit there, after a list of the files it read
//   CUBBY_LINT_PROGRAM=FILE  check the stored units that FILE lists, as one program
// With neither, the translation unit is checked on its own.
#pragma once

#include "checks/Finding.h"
#include "code/Linker.h"
#include "frontend/Translator.h"

namespace cubby
{

// Says why nothing could be analysed, and exits 2. clang-tidy would exit 0.
[[noreturn]] void refuse(const std::string &reason);

struct Session {
    Session(clang::ASTContext &context, const Options &options, const std::string &modelsFile);

    bool isWholeProgram = false;
    Linker linker; // owns what the report points at
    Report report;
};

} // namespace cubby
