// The clang-tidy module: seven checks that each print their share of one analysis.
// No other file includes clang-tidy's headers, which are slow to compile.
#include "Analysis.h"
#include "Words.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Basic/Version.h"
#if CLANG_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <unistd.h>

using namespace clang;
using namespace clang::tidy;

namespace cubby
{
namespace
{

constexpr int NotAnalysed = 2;

// In another LLVM the checks would be listed, find nothing, and pass for a clean run.
bool requireOwnLlvm()
{
    std::string running = getClangFullVersion();
    if (running.find("version " + std::to_string(CLANG_VERSION_MAJOR) + ".") != std::string::npos)
        return true;
    std::fprintf(stderr,
                 "cubby-lint: this plugin was built for LLVM %d and cannot run in %s; load the "
                 "one built for that version\n",
                 CLANG_VERSION_MAJOR, running.c_str());
    _exit(NotAnalysed);
}

std::string optionValue(const ClangTidyContext &context, StringRef name)
{
    const auto &options = context.getOptions().CheckOptions;
    auto found = options.find(("cubby." + name).str());
    return found == options.end() ? "" : found->getValue().Value;
}

Options readOptions(const ClangTidyContext &context)
{
    auto names = [&](StringRef option) {
        std::string value = optionValue(context, option);
        std::vector<std::string_view> parts = split(value, "; \t\n");
        return std::vector<std::string>(parts.begin(), parts.end());
    };
    std::string given = optionValue(context, "Strict");
    std::string strict = StringRef(given).lower();
    if (!strict.empty() && !isOneOf(strict, "true false 1 0")) {
        std::fputs("cubby-lint: the option cubby.Strict must be true or false\n", stderr);
        _exit(NotAnalysed);
    }
    return {isOneOf(strict, "true 1"), names("Builders"), names("Resolvers"),
            names("TempDirSources"), names("RandomSources")};
}

// clang-tidy makes the checks anew for each translation unit. Those alive together share a report.
using SharedReport = std::shared_ptr<std::optional<Report>>;

SharedReport currentReport()
{
    static thread_local SharedReport::weak_type current;
    SharedReport report = current.lock();
    if (!report)
        current = report = std::make_shared<std::optional<Report>>();
    return report;
}

class PathCheck : public ClangTidyCheck
{
public:
    PathCheck(StringRef name, ClangTidyContext *tidy, Check which)
        : ClangTidyCheck(name, tidy), context(*tidy), kind(which), report(currentReport())
    {
    }

    void registerMatchers(ast_matchers::MatchFinder *finder) override
    {
        finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    void check(const ast_matchers::MatchFinder::MatchResult &result) override
    {
        if (!*report)
            runAnalysis(*result.Context);
        auto place = [&](const Remark &remark) {
            return result.SourceManager->getFileLoc(remark.site->getExprLoc());
        };
        for (const Finding &finding : (*report)->findings) {
            if (finding.check != kind)
                continue;
            diag(place(finding.warning), "%0") << finding.warning.message;
            for (const Remark &note : finding.notes)
                diag(place(note), "%0", DiagnosticIDs::Note) << note.message;
        }
    }

private:
    void runAnalysis(ASTContext &ast)
    {
        *report = analyse(ast, readOptions(context));
        for (const Limit &limit : (*report)->limits)
            diag(ast.getSourceManager().getFileLoc(limit.function->getLocation()),
                 "analysis limit: %0 %1")
                << cast<NamedDecl>(limit.function) << limit.message;
        const char *handshake = std::getenv("CUBBY_LINT_HANDSHAKE");
        if (handshake && StringRef(handshake) == "1")
            std::fputs("cubby-lint: analysed\n", stderr);
    }

    const ClangTidyContext &context;
    Check kind;
    SharedReport report;
};

class Module : public ClangTidyModule
{
public:
    void addCheckFactories(ClangTidyCheckFactories &factories) override
    {
        auto add = [&](StringRef name, Check kind) {
            factories.registerCheckFactory(
                name, [kind](StringRef given, ClangTidyContext *context) {
                    return std::make_unique<PathCheck>(given, context, kind);
                });
        };
        add("cubby-realpath-then-open", Check::RealpathThenOpen);
        add("cubby-fixed-tmp-path", Check::FixedTmpPath);
        add("cubby-check-then-use", Check::CheckThenUse);
        add("cubby-path-prefix-compare", Check::PathPrefixCompare);
        add("cubby-insecure-temp-name", Check::InsecureTempName);
        add("cubby-loose-permissions", Check::LoosePermissions);
        add("cubby-swallowed-eacces", Check::SwallowedEacces);
    }
};

[[maybe_unused]] const bool inOwnLlvm = requireOwnLlvm();
const ClangTidyModuleRegistry::Add<Module> registration("cubby-module",
                                                        "Finds unsafe uses of shared paths.");

} // namespace
} // namespace cubby
