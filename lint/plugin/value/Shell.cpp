// The files that a shell command names.
#include "value/Shell.h"

#include "value/IdentifierMatch.h"
#include "value/Paths.h"

namespace cubby
{
namespace
{

// Words after which the program is still to come.
constexpr std::string_view Preludes =
    "sh bash dash -c sudo env exec nohup nice time xargs if then else while do ! {";

// Programs that print, look at or remove a name, and open nothing.
constexpr std::string_view Harmless =
    "echo printf logger test [ [[ ls stat find df du rm rmdir unlink umount cd mktemp basename "
    "dirname pgrep pkill fuser lsof export";

// Splits a command into words, which are runs of literal text and pieces that are not known.
class ShellReader
{
public:
    explicit ShellReader(ValueFactory &factory) : values(factory)
    {
    }

    std::vector<ShellFile> read(Value command)
    {
        for (Value piece : piecesOf(command)) {
            if (!piece->is(Kind::Literal))
                word.push_back(piece);
            else
                readLiteral(piece);
        }
        endWord();
        return found;
    }

private:
    void readLiteral(Value piece)
    {
        for (char c : piece->text) {
            if (c == quote || (!quote && (c == '\'' || c == '"'))) {
                quote = quote ? '\0' : c;
            } else if (quote || std::string_view(" \t\n;|&()<>`").find(c) == npos) {
                run += c;
            } else {
                endRun(piece->site);
                endWord();
                readOperator(c);
            }
            previous = c;
        }
        endRun(piece->site);
    }

    void readOperator(char c)
    {
        if (c == '<' || c == '>') {
            pending = c;
        } else if (c != ' ' && c != '\t' && (c != '&' || previous != '>')) {
            pending = '\0';
            program.reset();
        }
    }

    void endRun(Site site)
    {
        // of=FILE, --output=FILE
        size_t equals = run.find('=');
        if (word.empty() && !pending && program && equals < run.find('/'))
            run.erase(0, equals + 1);
        for (std::string_view variable : {"$TMPDIR", "${TMPDIR}", "${TMPDIR:-/tmp}"}) {
            if (word.empty() && startsWith(run, variable)) {
                word.push_back(values.make(Kind::TempRoot, {}, 0, site, "$TMPDIR"));
                run.erase(0, variable.size());
            }
        }
        if (!run.empty())
            word.push_back(values.literal(run, site));
        run.clear();
    }

    void endWord()
    {
        if (word.empty())
            return;
        Value name = values.concat(word);
        word.clear();
        std::string_view text = name->is(Kind::Literal) ? name->text : std::string_view();
        if (pending && startsWith(text, "-"))
            return;
        if (pending) {
            found.push_back({name, pending == '>' ? ShellFile::Written : ShellFile::Read});
            pending = '\0';
            return;
        }
        std::string_view base = text.substr(text.rfind('/') + 1);
        if (!program && !isOneOf(base, Preludes) && text.find('=') == npos)
            program = base;
        if (program && isOneOf(*program, Harmless))
            return;
        if (isOneOf(base, "-o tee touch mkdir mkfifo"))
            pending = '>';
        else if (mayBeFile(name))
            found.push_back({name, ShellFile::Named});
    }

    static bool mayBeFile(Value name)
    {
        return (!piecesOf(name)[0]->is(Kind::Literal) || tempName(name)) &&
               describe(name).find_first_of("*?") == npos;
    }

    ValueFactory &values;
    std::vector<ShellFile> found;
    std::optional<std::string_view> program; // of the simple command being read
    Values word;
    std::string run;
    char quote = '\0';
    char pending = '\0';
    char previous = '\0';
};

} // namespace

std::vector<ShellFile> shellFiles(ValueFactory &values, Value command)
{
    return ShellReader(values).read(command);
}

} // namespace cubby
