// The way back from the analysis to the source: places for diagnostics, and the text of fixes.
#pragma once

#include "checks/Finding.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"

namespace cubby
{

class Sources
{
public:
    explicit Sources(clang::ASTContext &ast);

    // Invalid if the file cannot be read, or has become too short.
    clang::SourceLocation find(Location location);

    // Empty unless the call is written out at its place, as opposed to coming from a macro.
    std::vector<clang::FixItHint> hints(const Fix &fix);

private:
    clang::SourceManager &manager;
    const clang::LangOptions &language;
    llvm::StringMap<clang::FileID> files;
};

// The names of all the files that the translation unit read.
std::vector<std::string> filesRead(const clang::SourceManager &manager);

} // namespace cubby
