// String logic on terms: printf formats, and what a path says about itself.
#include "value/Paths.h"

#include "value/IdentifierMatch.h"

#include <cctype>
#include <fcntl.h>

namespace cubby
{
namespace
{

constexpr std::string_view TempDirectories[] = {"/tmp",     "/var/tmp",     "/dev/shm",
                                                "/usr/tmp", "/private/tmp", "/run/shm"};

// What follows the temp directory at the start of the text, if there is one.
std::optional<std::string_view> afterTempDirectory(std::string_view text)
{
    while (startsWith(text, "//"))
        text.remove_prefix(1);
    for (std::string_view directory : TempDirectories)
        if (startsWith(text, directory) &&
            (text.size() == directory.size() || text[directory.size()] == '/'))
            return text.substr(directory.size());
    return std::nullopt;
}

// The pieces of a path, with a directory descriptor at its start replaced by that directory's name.
Values piecesFromRoot(Value path)
{
    Values pieces = piecesOf(path);
    while (pieces[0]->is(Kind::Descriptor) || pieces[0]->is(Kind::Resolved)) {
        Values names = alternatives(pieces[0]->parts[0]);
        const auto *temp = llvm::find_if(names, [](Value name) { return tempName(name); });
        if (temp == names.end())
            break;
        Values head = piecesOf(*temp);
        head.append(pieces.begin() + 1, pieces.end());
        pieces = head;
    }
    return pieces;
}

// Reads the first component below the temp directory, piece by piece.
class ComponentReader
{
public:
    explicit ComponentReader(Value root)
    {
        name.root = root;
    }

    void read(std::string_view text)
    {
        if (!name.isEntry())
            while (startsWith(text, "/") || startsWith(text, "./") || text == ".")
                text.remove_prefix(1);
        size_t slash = text.find('/');
        if (!ended) {
            name.component += text.substr(0, slash);
            name.known |= !name.component.empty();
        }
        name.nested |= ended ? !text.empty() : text.find_first_not_of('/', slash) != npos;
        ended |= slash != npos;
    }

    void read(Value piece)
    {
        if (piece->is(Kind::Literal))
            read(piece->text);
        else if (ended || (name.secret && name.secret->isSecret(TempDirectory)))
            name.nested = true;
        else if (piece->is(Kind::Private))
            name.secret = piece;
        else if (piece->is(Kind::Digits) || piece->is(Kind::Predictable))
            name.known = true;
        else
            name.unknown = true;
    }

    std::optional<TempName> result()
    {
        if (name.component == "..")
            return std::nullopt;
        name.exempt = name.component.find("XXXXXX") != npos ||
                      isOneOf(name.component, ".X11-unix .ICE-unix .XIM-unix .font-unix") ||
                      (startsWith(name.component, ".X") && endsWith(name.component, "-lock"));
        return name;
    }

private:
    TempName name;
    bool ended = false;
};

// Expands the conversion that starts after the '%' at text[0], and removes it from the text.
Value expandConversion(ValueFactory &values, std::string_view &text, unsigned &next,
                       FormatArgument argument)
{
    size_t end = std::min(text.find_first_not_of("0123456789$#-+ '.*hlLqjzt", 1), text.size() - 1);
    std::string_view options = text.substr(1, end ? end - 1 : 0);
    char conversion = text[end];
    text.remove_prefix(end + 1);
    if (conversion == '%' || conversion == 'm')
        return values.literal("%");
    next += static_cast<unsigned>(llvm::count(options, '*'));
    bool positional = options.size() >= 2 && options[1] == '$';
    unsigned index = positional ? static_cast<unsigned>(options[0] - '1') : next++;
    Value value = argument(index, conversion == 's');
    if (conversion == 'c' && value && value->is(Kind::Number))
        return values.literal(std::string(1, static_cast<char>(value->number)));
    return conversion == 's' ? value : values.digits(value);
}

// Replaces each field of a format. The expander takes one from the text, which starts with opener.
Value expandFields(ValueFactory &values, Value format, char opener, Site site,
                   llvm::function_ref<Value(std::string_view &, unsigned &)> expander)
{
    return values.map(format, [&](Value one) {
        Values texts;
        unsigned next = 0;
        for (Value piece : piecesOf(one)) {
            if (!piece->is(Kind::Literal)) {
                texts.push_back(piece);
                continue;
            }
            for (std::string_view text = piece->text; !text.empty();) {
                size_t field = std::min(text.find(opener), text.size());
                texts.push_back(values.literal(text.substr(0, field), piece->site));
                text.remove_prefix(field);
                if (!text.empty())
                    texts.push_back(expander(text, next));
            }
        }
        return values.concat(texts, site);
    });
}

} // namespace

std::optional<TempName> tempName(Value path)
{
    if (!path->isText() && !path->is(Kind::Descriptor))
        return std::nullopt;
    Values pieces = piecesFromRoot(path);
    ComponentReader reader(pieces[0]);
    if (pieces[0]->is(Kind::Literal)) {
        std::optional<std::string_view> rest = afterTempDirectory(pieces[0]->text);
        if (!rest)
            return std::nullopt;
        reader.read(*rest);
    } else if (!pieces[0]->is(Kind::TempRoot)) {
        return std::nullopt;
    }
    for (Value piece : llvm::drop_begin(pieces, 1))
        reader.read(piece);
    return reader.result();
}

std::string describe(Value path)
{
    std::string text;
    for (Value piece : piecesFromRoot(path)) {
        if (piece->is(Kind::Literal) || piece->is(Kind::TempRoot))
            text += piece->text;
        else if (!endsWith(text, "<...>") && (!piece->is(Kind::Private) || !endsWith(text, "XXX")))
            text += piece->is(Kind::Digits) ? "<number>" : "<...>";
    }
    std::string shown;
    for (char c : text) {
        auto byte = static_cast<unsigned char>(c);
        if (byte >= ' ' && byte < 0x7f)
            shown += c;
        else
            shown += {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
    return shown;
}

bool endsWithSlash(Value path)
{
    Value last = piecesOf(path).back();
    return last->is(Kind::Literal) && endsWith(last->text, "/");
}

bool isWithin(Value path, Value directory)
{
    Values inner = piecesFromRoot(path);
    Values outer = piecesFromRoot(directory);
    size_t last = outer.size() - 1;
    if (inner.size() < outer.size() || !std::equal(outer.begin(), outer.end() - 1, inner.begin()))
        return false;
    if (inner[last] == outer[last])
        return inner.size() == outer.size() || endsWithSlash(directory) ||
               startsWith(inner[last + 1]->text, "/");
    return outer[last]->is(Kind::Literal) && inner[last]->is(Kind::Literal) &&
           startsWith(inner[last]->text, outer[last]->text + (endsWithSlash(directory) ? "" : "/"));
}

Value privateWithin(ValueFactory &values, Value names, Value directory)
{
    return values.map(names, [&](Value name) {
        if (!isWithin(values.plain(name), values.plain(directory)))
            return name;
        return values.concat({values.make(Kind::Private, {}, TempDirectory), name});
    });
}

Value leadingDirectory(Value path)
{
    Values pieces = piecesOf(path);
    bool slash =
        pieces.size() > 1 && pieces[1]->is(Kind::Literal) && startsWith(pieces[1]->text, "/");
    return slash ? pieces[0] : nullptr;
}

Value parentOf(ValueFactory &values, Value path)
{
    return values.map(path, [&](Value one) {
        Values pieces = piecesOf(one);
        for (; !pieces.empty(); pieces.pop_back()) {
            Value last = pieces.back();
            size_t slash = last->is(Kind::Literal) ? last->text.rfind('/') : npos;
            if (slash != npos) {
                pieces.back() = values.literal(last->text.substr(0, slash), last->site);
                return values.concat(pieces);
            }
        }
        return values.make(Kind::Text, values.blur(one));
    });
}

Value expandFormat(ValueFactory &values, Value format, FormatArgument argument, Site site)
{
    return expandFields(values, format, '%', site, [&](std::string_view &text, unsigned &next) {
        return expandConversion(values, text, next, argument);
    });
}

Value expandBraces(ValueFactory &values, Value format, llvm::function_ref<Value(unsigned)> argument,
                   Site site)
{
    return expandFields(values, format, '{', site, [&](std::string_view &text, unsigned &next) {
        bool escaped = startsWith(text, "{{");
        bool numbered = text.size() > 1 && std::isdigit(static_cast<unsigned char>(text[1]));
        unsigned index = numbered ? static_cast<unsigned>(text[1] - '0') : escaped ? 0 : next++;
        text.remove_prefix(escaped ? 2 : std::min(text.find('}'), text.size() - 1) + 1);
        return escaped ? values.literal("{") : argument(index);
    });
}

OpenFlags openFlags(Value flags)
{
    OpenFlags result;
    if (!flags)
        return result;
    if (Value mode = piecesOf(flags)[0]; mode->is(Kind::Literal)) {
        std::string_view letters = std::string_view(mode->text).substr(0, mode->text.find(','));
        result.creates = letters.find_first_of("wa") != npos;
        result.writes = result.creates || letters.find('+') != npos;
        result.exclusive = letters.find('x') != npos;
    } else if (flags->is(Kind::Number) || flags->is(Kind::Bits)) {
        int64_t bits = flags->number;
        result.creates = bits & O_CREAT;
        result.writes = bits & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
        result.exclusive = result.creates && (bits & O_EXCL);
        result.noFollow = bits & O_NOFOLLOW;
        result.directory = bits & O_DIRECTORY;
        result.nameless = (bits & O_TMPFILE) == O_TMPFILE;
    }
    return result;
}

} // namespace cubby
