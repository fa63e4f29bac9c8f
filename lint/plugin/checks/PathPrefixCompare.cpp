// cubby-path-prefix-compare: "is it inside?" answered by comparing the start of two strings.
#include "checks/Checks.h"

#include "value/IdentifierMatch.h"

namespace cubby
{
namespace
{

// The texts that a function uses as file names, and as directories.
class Evidence
{
public:
    Evidence(Judge &shared, const Summary &function)
        : judge(shared), values(judge.program.values), directories(judge.directoriesOf(function))
    {
        for (const Use &use : function.uses)
            for (Value name : looksUpName(use) && isNear(use) ? alternatives(use.name) : Values())
                files.insert(values.plain(name));
    }

    bool isFile(Value text) const
    {
        return llvm::any_of(alternatives(text),
                            [&](Value one) { return files.count(values.plain(one)); });
    }

    bool isDirectory(Value text) const
    {
        return llvm::any_of(alternatives(text), [&](Value one) {
            return directories.count(values.plain(one)) || judge.isHeldDirectory(one) ||
                   one->is(Kind::TempRoot) ||
                   (one->is(Kind::Predictable) &&
                    mentions(one->text, "home dir pwd cwd current_path"));
        });
    }

private:
    Judge &judge;
    ValueFactory &values;
    llvm::DenseSet<Value> directories, files;
};

// "/srv/www" names a directory; "/dev/tty" and "/tmp/ssh-" start a family of names.
bool isDirectoryLiteral(Value prefix)
{
    if (!prefix->is(Kind::Literal) || !startsWith(prefix->text, "/"))
        return false;
    std::vector<std::string_view> components = split(prefix->text, "/");
    return !components.empty() && std::string_view("-_.").find(prefix->text.back()) == npos &&
           isOneOf(components[0], "home var srv tmp usr etc opt mnt media data run root");
}

// How surely the test is of containment, by what the program does with the two strings.
std::optional<Level> containmentByUse(Judge &judge, const Evidence &evidence,
                                      const Comparison &test)
{
    if (findPiece(test.subject, Kind::Resolved) || findPiece(test.prefix, Kind::Resolved) ||
        evidence.isDirectory(test.prefix))
        return Level::High;
    if (!evidence.isFile(test.subject) || hasSecret(test.subject, DirectoryEntry))
        return std::nullopt;
    if (llvm::any_of(judge.namesOf(test.prefix), isDirectoryLiteral))
        return Level::High;
    return findPiece(test.prefix, Kind::Literal) ? std::nullopt : std::optional(Level::Medium);
}

// The same where nothing is done with them, by what they are called.
bool soundsLikeContainment(Judge &judge, const Comparison &test)
{
    bool directory = llvm::any_of(judge.namesOf(test.prefix), isDirectoryLiteral) ||
                     mentions(test.prefixSpelling, "root jail sandbox basedir homedir workdir") ||
                     hasWord(test.prefixSpelling, "dir directory home cwd workspace base allowed");
    bool path = mentions(test.subjectSpelling, "path file resolved canon") ||
                hasWord(test.subjectSpelling, "real dir target link dest dst");
    return (directory && path) ||
           (mentions(test.subjectSpelling, "path") && mentions(test.prefixSpelling, "path"));
}

std::optional<Level> containmentOf(Judge &judge, const Evidence &evidence, const Comparison &test)
{
    std::optional<Level> byUse = containmentByUse(judge, evidence, test);
    return !byUse && soundsLikeContainment(judge, test) ? Level::Medium : byUse;
}

void reportPrefix(Judge &judge, const Comparison &test, const Comparison &shown, Level precision)
{
    const Comparison *innermost = &shown;
    Value resolved = findPiece(test.subject, Kind::Resolved);
    std::vector<Remark> notes{{resolved ? resolved->site : nullptr, "the path is resolved here"}};
    while (innermost->inner) {
        innermost = innermost->inner;
        notes.push_back(
            {innermost->site, "the path reaches '" + std::string(innermost->function) + "' here"});
    }
    Finding finding{Check::PathPrefixCompare,
                    {shown.site, "also require '/' or the end after the prefix: '" +
                                     std::string(shown.function) +
                                     (isGuessed(innermost->site) ? "' probably" : "'") +
                                     " takes '/srv/www-old' to be inside '/srv/www'"},
                    resolved ? Level::High : Level::Medium,
                    precision,
                    std::move(notes),
                    {}};
    noteGuess(finding, innermost->site);
    judge.reporter.add(std::move(finding), Cause(shown.site));
}

} // namespace

void checkPrefixCompare(Judge &judge, const Summary &function)
{
    if (function.comparisons.empty())
        return;
    Evidence evidence(judge, function);
    for (const Comparison &test : function.comparisons) {
        // A length that is passed in means what the callers make it mean.
        if ((test.isPassed && !function.isEntry()) || (test.length && function.isCalled) ||
            llvm::any_of(judge.namesOf(test.prefix), endsWithSlash))
            continue;
        std::optional<Level> precision = containmentOf(judge, evidence, test);
        const Comparison *shown = precision ? &test : nullptr;
        // The fix belongs in a helper that has one of the strings, or shows them to be paths.
        for (const Comparison *step = test.inner; step; step = step->inner) {
            std::optional<Level> inner = containmentOf(judge, Evidence(judge, *step->owner), *step);
            shown = inner || !step->isGeneral ? step : shown;
            precision = std::max(precision, inner);
        }
        if (shown && precision)
            reportPrefix(judge, test, *shown, *precision);
    }
}

} // namespace cubby
