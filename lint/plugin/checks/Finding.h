// What the analysis has to say, as the clang-tidy module sees it.
#pragma once

#include "model/Program.h"

#include <array>
#include <optional>

namespace cubby
{

enum class Check : uint8_t {
    RealpathThenOpen,
    FixedTmpPath,
    CheckThenUse,
    PathPrefixCompare,
    InsecureTempName,
    LoosePermissions,
    SwallowedEacces,
};

// In the order of Check.
inline constexpr std::array CheckNames{"cubby-realpath-then-open", "cubby-fixed-tmp-path",
                                       "cubby-check-then-use",     "cubby-path-prefix-compare",
                                       "cubby-insecure-temp-name", "cubby-loose-permissions",
                                       "cubby-swallowed-eacces"};

enum class Level : uint8_t {
    Low,
    Medium,
    High
};

struct Remark {
    const Node *site;
    std::string message;
};

// A change to one argument of a call, and perhaps to the function that is called.
struct Fix {
    const Node *call;
    size_t argument;
    std::string replacement;
    std::string function; // empty to keep it
};

struct Finding {
    Check check;
    Remark warning;
    Level severity = Level::Medium;
    Level precision = Level::High;
    std::vector<Remark> notes;
    std::vector<Fix> fixes;
};

struct Report {
    std::vector<Finding> findings;
    std::vector<Limit> limits;
};

} // namespace cubby
