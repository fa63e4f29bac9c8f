// The one analysis behind all checks, as the clang-tidy module sees it.
#pragma once

#include <string>
#include <vector>

namespace clang
{
class ASTContext;
class Decl;
class Expr;
} // namespace clang

namespace cubby
{

struct Options {
    bool strict = false;
    std::vector<std::string> builders;
    std::vector<std::string> resolvers;
    std::vector<std::string> tempDirSources;
    std::vector<std::string> randomSources;
};

enum class Check {
    RealpathThenOpen,
    FixedTmpPath,
    CheckThenUse,
    PathPrefixCompare,
    InsecureTempName,
    LoosePermissions,
    SwallowedEacces,
};

struct Remark {
    const clang::Expr *site;
    std::string message;
};

struct Finding {
    Check check;
    Remark warning;
    std::vector<Remark> notes;
};

// A function that was not analysed in full, and why.
struct Limit {
    const clang::Decl *function;
    std::string message;
};

struct Report {
    std::vector<Finding> findings;
    std::vector<Limit> limits;
};

Report analyse(clang::ASTContext &context, const Options &options);

} // namespace cubby
