// The clang-tidy module: seven checks that each print their share of one analysis.
#include "frontend/Session.h"
#include "frontend/Sources.h"
#include "value/IdentifierMatch.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Basic/Version.h"
#if CLANG_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace clang;
using namespace clang::tidy;

namespace cubby
{
namespace
{

// In another LLVM the checks would be listed, find nothing, and pass for a clean run. Nothing of
// LLVM's is called to say so, since its symbols differ there.
bool requireOwnLlvm()
{
    std::string running = getClangFullVersion();
    if (running.find("version " + std::to_string(CLANG_VERSION_MAJOR) + ".") != std::string::npos)
        return true;
    std::fprintf(stderr,
                 "cubby-lint: this plugin was built for LLVM %d and cannot run in %s; load the "
                 "one built for that version\n",
                 CLANG_VERSION_MAJOR, running.c_str());
    _exit(2);
}

std::string optionValue(const ClangTidyContext &context, StringRef name)
{
    const auto &options = context.getOptions().CheckOptions;
    auto found = options.find(("cubby." + name).str());
    return found == options.end() ? "" : found->getValue().Value;
}

Options readOptions(const ClangTidyContext &context)
{
    constexpr std::pair<const char *, Trait> Lists[] = {{"Builders", ListedBuilder},
                                                        {"Resolvers", ListedResolver},
                                                        {"TempDirSources", ListedTempDirSource},
                                                        {"RandomSources", ListedRandomSource}};
    std::string strict = StringRef(optionValue(context, "Strict")).lower();
    if (!strict.empty() && !isOneOf(strict, "true false 1 0"))
        refuse("the option cubby.Strict must be true or false");
    Options options{isOneOf(strict, "true 1"), {}};
    for (const auto &[option, trait] : Lists) {
        std::string names = optionValue(context, option);
        for (std::string_view name : split(names, "; \t\n"))
            options.listed.emplace_back(name, trait);
    }
    return options;
}

// clang-tidy makes the checks anew for each translation unit. Those alive together share a session.
using SharedSession = std::shared_ptr<std::optional<Session>>;

SharedSession currentSession()
{
    static thread_local SharedSession::weak_type current;
    SharedSession session = current.lock();
    if (!session)
        current = session = std::make_shared<std::optional<Session>>();
    return session;
}

class PathCheck : public ClangTidyCheck
{
public:
    PathCheck(StringRef name, ClangTidyContext *tidy, Check which)
        : ClangTidyCheck(name, tidy), context(*tidy), kind(which), session(currentSession())
    {
    }

    void registerMatchers(ast_matchers::MatchFinder *finder) override
    {
        finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    void check(const ast_matchers::MatchFinder::MatchResult &result) override
    {
        ast = result.Context;
        if (!*session)
            start();
        for (const Finding &finding : (*session)->report.findings)
            if (finding.check == kind)
                print(finding);
    }

private:
    void start()
    {
        session->emplace(*ast, readOptions(context), optionValue(context, "Models"));
        for (const Limit &limit : (*session)->report.limits)
            diag(place(limit.function->location), "analysis limit: '%0' %1")
                << (limit.function->symbol ? limit.function->symbol->name
                                           : limit.function->unit->file)
                << limit.message;
        const char *handshake = std::getenv("CUBBY_LINT_HANDSHAKE");
        if (handshake && StringRef(handshake) == "1")
            std::fputs("cubby-lint: analysed\n", stderr);
    }

    SourceLocation place(Location location)
    {
        if (!sources)
            sources.emplace(*ast);
        SourceLocation found = sources->find(location);
        if (found.isInvalid() && location.file && !location.file->empty())
            refuse(*location.file + ": changed or went away while it was being analysed");
        return found;
    }

    void print(const Finding &finding)
    {
        constexpr const char *Levels[] = {"low", "medium", "high"};
        SourceLocation at = place(finding.warning.site->location);
        std::vector<FixItHint> hints;
        for (const Fix &fix : finding.fixes)
            llvm::append_range(hints, sources->hints(fix));
        diag(at, "%0") << finding.warning.message << hints;
        for (const Remark &note : finding.notes)
            if (SourceLocation there = place(note.site->location); there.isValid())
                diag(there, "%0", DiagnosticIDs::Note) << note.message;
        // A diagnostic has no room for these, so cubby-lint takes them from a note.
        if ((*session)->isWholeProgram)
            diag(at, "cubby-lint: severity=%0 precision=%1", DiagnosticIDs::Note)
                << Levels[static_cast<size_t>(finding.severity)]
                << Levels[static_cast<size_t>(finding.precision)];
    }

    const ClangTidyContext &context;
    Check kind;
    SharedSession session;
    ASTContext *ast = nullptr;
    std::optional<Sources> sources;
};

class Module : public ClangTidyModule
{
public:
    void addCheckFactories(ClangTidyCheckFactories &factories) override
    {
        for (size_t i = 0; i < CheckNames.size(); i++)
            factories.registerCheckFactory(
                CheckNames[i], [i](StringRef given, ClangTidyContext *context) {
                    return std::make_unique<PathCheck>(given, context, static_cast<Check>(i));
                });
    }
};

[[maybe_unused]] const bool inOwnLlvm = requireOwnLlvm();
const ClangTidyModuleRegistry::Add<Module> registration("cubby-module",
                                                        "Finds unsafe uses of shared paths.");

} // namespace
} // namespace cubby
