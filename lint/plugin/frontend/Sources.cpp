// The way back from the analysis to the source. A file of another unit is loaded but not parsed.
#include "frontend/Sources.h"

#include "frontend/Translator.h"
#include "value/IdentifierMatch.h"

#include "clang/Lex/Lexer.h"

#include <set>

using namespace clang;

namespace cubby
{
namespace
{

void forEachFile(const SourceManager &manager, llvm::function_ref<void(FileID)> visit)
{
    for (unsigned i = 1; i < manager.local_sloc_entry_size(); i++)
        if (const SrcMgr::SLocEntry &entry = manager.getLocalSLocEntry(i); entry.isFile())
            visit(manager.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset())));
}

// The tokens of each argument of the call whose name the lexer has just read.
std::vector<std::vector<Token>> readArguments(Lexer &lexer)
{
    Token token{};
    lexer.LexFromRawLexer(token);
    if (!token.is(tok::l_paren))
        return {};
    std::vector<std::vector<Token>> arguments(1);
    for (int depth = 0;;) {
        lexer.LexFromRawLexer(token);
        if (token.isOneOf(tok::eof, tok::hash))
            return {};
        if (depth == 0 && token.is(tok::r_paren))
            return arguments;
        depth += token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square) ? 1 : 0;
        depth -= token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square) ? 1 : 0;
        if (depth == 0 && token.is(tok::comma))
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
}

// A project's own name for a mode may be meant for other calls too, so it is left alone.
bool isPlainMode(const Token &token)
{
    return !token.is(tok::raw_identifier) || startsWith(token.getRawIdentifier(), "S_I") ||
           isOneOf(token.getRawIdentifier(), "ACCESSPERMS DEFFILEMODE");
}

} // namespace

Sources::Sources(ASTContext &ast) : manager(ast.getSourceManager()), language(ast.getLangOpts())
{
    // The last inclusion of a header stands for them all.
    forEachFile(manager, [&](FileID file) { files[realName(manager, file)] = file; });
    files.erase("");
}

SourceLocation Sources::find(Location location)
{
    if (!location.file)
        return {};
    FileID &file = files[*location.file];
    if (file.isInvalid()) {
        auto entry = manager.getFileManager().getOptionalFileRef(*location.file);
        if (!entry)
            return {};
        file = manager.createFileID(*entry, SourceLocation(), SrcMgr::C_User);
    }
    if (location.offset > manager.getFileIDSize(file))
        return {};
    return manager.getComposedLoc(file, location.offset);
}

std::vector<FixItHint> Sources::hints(const Fix &fix)
{
    SourceLocation start = find(fix.call->location);
    if (start.isInvalid())
        return {};
    FileID file = manager.getFileID(start);
    StringRef text = manager.getBufferData(file);
    Lexer lexer(manager.getLocForStartOfFile(file), language, text.begin(),
                text.begin() + fix.call->location.offset, text.end());
    Token name{};
    lexer.LexFromRawLexer(name);
    while (name.isOneOf(tok::coloncolon, tok::colon))
        lexer.LexFromRawLexer(name);
    if (!name.is(tok::raw_identifier) || name.getRawIdentifier() != fix.call->symbol->name)
        return {};
    std::vector<std::vector<Token>> arguments = readArguments(lexer);
    if (arguments.size() != fix.call->operands.size() || arguments[fix.argument].empty())
        return {};
    const std::vector<Token> &old = arguments[fix.argument];
    if (fix.function.empty() && !llvm::all_of(old, isPlainMode))
        return {};
    std::vector<FixItHint> made;
    auto replace = [&](const Token &first, const Token &last, StringRef with) {
        made.push_back(FixItHint::CreateReplacement(
            CharSourceRange::getCharRange(first.getLocation(), last.getEndLoc()), with));
    };
    if (!fix.function.empty())
        replace(name, name, fix.function);
    replace(old.front(), old.back(), fix.replacement);
    return made;
}

// The names are as clang reached them, so a link that is aimed elsewhere is noticed too.
std::vector<std::string> filesRead(const SourceManager &manager)
{
    std::set<std::string> names;
    forEachFile(manager, [&](FileID file) {
        auto name = manager.getNonBuiltinFilenameForID(file);
        if (!name || !manager.getFileEntryForID(file))
            return;
        SmallString<256> absolute(*name);
        manager.getFileManager().makeAbsolutePath(absolute);
        names.emplace(absolute.str());
    });
    return {names.begin(), names.end()};
}

} // namespace cubby
