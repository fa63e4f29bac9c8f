// Gives a function its role: from the options, the known functions, or its name and signature.
#include "Roles.h"

#include "Words.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cubby
{
namespace
{

// Questions about the types of a function's parameters and result.
class Signature
{
public:
    explicit Signature(const FunctionDecl &declared) : function(declared)
    {
    }

    int size() const
    {
        return static_cast<int>(function.getNumParams());
    }
    QualType type(int index) const
    {
        return index >= 0 && index < size() ? parameter(index).getType()
                                            : function.getASTContext().VoidTy;
    }
    std::string name(int index) const
    {
        return index >= 0 && index < size() ? parameter(index).getNameAsString() : "";
    }
    bool isString(int index) const
    {
        return isCharPointer(type(index));
    }
    bool returnsString() const
    {
        return isCharPointer(function.getReturnType());
    }
    bool pointsTo(int index, std::string_view names) const
    {
        const RecordDecl *record = type(index)->isPointerType()
                                       ? type(index)->getPointeeType()->getAsRecordDecl()
                                       : nullptr;
        return record && mentions(record->getName(), names);
    }
    // A buffer, a place for a pointer to one, or a growing string.
    bool isDestination(int index) const
    {
        if (!type(index)->isPointerType() || type(index)->getPointeeType().isConstQualified())
            return false;
        return isString(index) || isCharPointer(type(index)->getPointeeType()) ||
               isStringBuffer(type(index)->getPointeeType());
    }
    // The position of a printf format, or None.
    int format() const
    {
        if (const auto *attribute = function.getAttr<FormatAttr>())
            return mentions(attribute->getType()->getName(), "printf")
                       ? attribute->getFormatIdx() - 1
                       : None;
        bool takesList = mentions(type(size() - 1).getAsString(), "va_list");
        int last = size() - (takesList ? 2 : 1);
        return (takesList || function.isVariadic()) && isString(last) ? last : None;
    }

private:
    static bool isCharPointer(QualType type)
    {
        return type->isPointerType() && type->getPointeeType()->isCharType();
    }
    const ParmVarDecl &parameter(int index) const
    {
        return *function.getParamDecl(static_cast<unsigned>(index));
    }

    const FunctionDecl &function;
};

// Whether a function whose name has a known one in it also takes what that one takes.
bool fits(const Role &known, const Signature &signature)
{
    if (known.does == Does::Use &&
        (known.action == Action::Bind || known.action == Action::Connect))
        return signature.pointsTo(known.subject, "sockaddr");
    if (known.does == Does::Stat)
        return signature.pointsTo(known.out, "stat");
    if (known.does == Does::Copy && known.out != None && !signature.isDestination(known.out))
        return false;
    if (known.does == Does::Allocate || known.does == Does::Nothing || known.does == Does::PassOn)
        return true;
    return signature.isString(known.subject);
}

// xfopen, g_mkdir, sys_lstat, fopen_or_die.
Roles wrappedRoles(const std::string &name, const Signature &signature)
{
    if (hasWord(name, "safe safer secure nofollow excl exclusive"))
        return {};
    for (const std::string &word : wordsOf(name)) {
        std::string base = knownRoles(word).empty() && word[0] == 'x' ? word.substr(1) : word;
        Roles roles = knownRoles(base);
        if (roles.empty() || roles[0].does == Does::Print || !fits(roles[0], signature))
            continue;
        // These are everyday words too, so more of the name or the signature has to agree.
        bool everyday =
            isOneOf(base, "open access link remove rename system mount truncate write "
                          "send close free expect dup random rand mktemp tmpnam tempnam");
        bool agrees = name == "x" + base || name == "g_" + base ||
                      (base == "open" && isOneOf(signature.name(1), "flags oflag oflags") &&
                       isOneOf(signature.name(2), "mode perm perms"));
        if (!everyday || agrees)
            return roles;
    }
    return {};
}

// A builder told by its signature: it takes a format or strings, and fills or returns a string.
Role builderRole(const FunctionDecl &function, const std::string &name, bool named)
{
    Signature signature(function);
    int format = signature.format();
    int out = format != 0 && signature.isDestination(0) && signature.size() > 1 ? 0 : None;
    bool joins =
        function.hasAttr<SentinelAttr>() ||
        (!function.hasAttr<FormatAttr>() && (mentions(name, "concat join combine") ||
                                             (function.isVariadic() && endsWith(name, "cat"))));
    Role made;
    if (format != None && !joins) {
        if (mentions(name, "scanf"))
            return made;
        made = role(out != None || signature.returnsString() ? Does::Format : Does::Print, format,
                    out);
    } else if (named || (joins && signature.returnsString() &&
                         (signature.isString(0) || function.isVariadic()))) {
        made = role(Does::Join, out + 1, out, mentions(name, "path file dir"));
    } else if (signature.returnsString() && (mentions(name, "strdup strndup") ||
                                             (signature.size() == 1 && signature.isString(0) &&
                                              mentions(name, "dup copy save expand")))) {
        made = role(Does::Copy, signature.isString(0) ? 0 : 1);
    } else if (out != None && mentions(name, "cpy copy strcat strlcat strncat addstr")) {
        made = role(Does::Copy, signature.isString(1) ? 1 : 2, out);
        if (!signature.isString(made.subject))
            return {};
    }
    made.appends = out != None &&
                   (mentions(name, "append strcat strlcat strncat catf catprintf addf addstr") ||
                    hasWord(name, "cat add"));
    return made;
}

Role resolverRole(const Signature &signature)
{
    Role made = role(Does::Resolve, None);
    for (int i = 0; i < signature.size(); i++) {
        bool firstOfTwo = i == 0 && signature.isString(1) && !signature.isDestination(1);
        if (signature.isDestination(i) && (made.subject != None || firstOfTwo))
            made.out = i;
        else if (signature.isString(i) && made.subject == None)
            made.subject = i;
    }
    made.subject = std::max(made.subject, 0);
    return made;
}

// write_pidfile(path), sqlite3_open(filename), log_init(file): given a path, and not just to ask.
Role handedRole(const std::string &name, const Signature &signature, bool system)
{
    bool opens =
        mentions(name, "open creat write save dump listen connect bind mkdir lock touch pidfile");
    if ((system && !opens) || startsWith(name, "cubby_") ||
        mentions(name, "unlock remove delete unlink close block clock temp tmp safe secure clean "
                       "check exist valid verify print warn debug name") ||
        hasWord(name, "is has rm stat get find match error"))
        return {};
    for (int i = 0; i < signature.size(); i++) {
        std::string parameter = signature.name(i);
        bool path =
            mentions(parameter, opens ? "path file dir sock fn" : "path filename fname logfile");
        bool string =
            signature.isString(i) || mentions(signature.type(i).getAsString(), "std::string");
        if (string && (path || (opens && parameter.empty())))
            return use(Action::Hand, i);
    }
    return {};
}

// run_command(line), do_system(format, ...), spawn(program, argv).
Role runnerRole(const std::string &name, const Signature &signature)
{
    bool runs = hasWord(name, "run exec execute system shell spawn popen") ||
                mentions(name, "runcmd runcommand execcmd docmd do_cmd do_command");
    if (!runs || mentions(name, "log print err warn debug quote escape sql db_ test"))
        return {};
    int command = signature.format();
    for (int i = 0; command == None && i < signature.size(); i++)
        if (signature.isString(i))
            command = i;
    return command == None ? Role() : use(Action::Shell, command);
}

bool soundsLikeResolver(const std::string &name, const Signature &signature)
{
    return (signature.isString(0) || signature.isString(1)) && name != "g_canonicalize_filename" &&
           (mentions(name, "realpath real_path") ||
            (mentions(name, "canonicalize canonicalise") && mentions(name, "path file") &&
             signature.returnsString()));
}

// file_exists(path), is_symlink(path).
Role predicateRole(const FunctionDecl &function, const std::string &name)
{
    Signature signature(function);
    if (signature.size() != 1 || !signature.isString(0) ||
        !function.getReturnType()->isIntegerType())
        return {};
    if (hasWord(name, "exists exist") && !hasWord(name, "not no ensure make"))
        return role(Does::Predicate, 0, None, Present);
    if (mentions(name, "is_symlink is_link issymlink islink"))
        return role(Does::Predicate, 0, None, Symlink);
    return {};
}

Roles guessRoles(const FunctionDecl &function, const std::string &name, bool system)
{
    Signature signature(function);
    if (soundsLikeResolver(name, signature))
        return {resolverRole(signature)};
    if (Roles wrapped = wrappedRoles(name, signature); !wrapped.empty() && !function.isVariadic())
        return wrapped;
    Role builder = builderRole(function, name, false);
    if (builder.does != Does::Unknown && builder.does != Does::Print)
        return {builder};
    if (Role runner = runnerRole(name, signature); runner.does != Does::Unknown)
        return {runner};
    if (builder.does == Does::Print)
        return {builder};
    if (mentions(name, "random uuid nonce") || hasWord(name, "rand rnd guid"))
        return {role(Does::Random, 0, None, Random)};
    if (mentions(name, "startswith starts_with has_prefix hasprefix") && signature.isString(1))
        return {role(Does::Compare, 0, None, 1)};
    if (signature.size() == 0 && signature.returnsString() &&
        mentions(name, "tmpdir tmp_dir tempdir temp_dir") &&
        !mentions(name, "make creat mk new private secure user session"))
        return {role(Does::TempDirectory)};
    if (Role predicate = predicateRole(function, name); predicate.does != Does::Unknown)
        return {predicate};
    return {handedRole(name, signature, system)};
}

Role configuredRole(const FunctionDecl &function, const Options &options)
{
    Signature signature(function);
    std::string name = function.getNameAsString();
    auto listed = [&](const std::vector<std::string> &names) {
        return llvm::is_contained(names, name) ||
               (!names.empty() && llvm::is_contained(names, function.getQualifiedNameAsString()));
    };
    if (listed(options.builders))
        return builderRole(function, name, true);
    if (listed(options.resolvers))
        return resolverRole(signature);
    if (listed(options.tempDirSources))
        return role(Does::TempDirectory, 0, signature.isDestination(0) ? 0 : None);
    if (listed(options.randomSources))
        return role(Does::Random, 0, None, Random);
    return {};
}

} // namespace

bool isStringBuffer(QualType type)
{
    const RecordDecl *record = type->getAsRecordDecl();
    return record && mentions(record->getName(), "gstring strbuf");
}

std::string plainName(const FunctionDecl &function)
{
    std::string name = function.getNameAsString();
    for (std::string_view prefix : {"__builtin_", "__"})
        if (startsWith(name, prefix))
            name.erase(0, prefix.size());
    for (std::string_view suffix : {"_chk", "64"})
        if (endsWith(name, suffix))
            name.resize(name.size() - suffix.size());
    return name;
}

Roles rolesOf(const FunctionDecl &function, const Options &options)
{
    if (Role configured = configuredRole(function, options); configured.does != Does::Unknown)
        return {configured};
    if (!function.getIdentifier())
        return {Role()};
    std::string name = plainName(function);
    if (const auto *scope = dyn_cast<NamespaceDecl>(function.getDeclContext());
        scope && scope->getName() == "filesystem")
        name = "filesystem::" + name;
    const SourceManager &sources = function.getASTContext().getSourceManager();
    bool system = function.getBuiltinID() ||
                  sources.isInSystemHeader(function.getCanonicalDecl()->getLocation());
    bool global = function.getDeclContext()->getRedeclContext()->isTranslationUnit();

    Roles roles = global || startsWith(name, "filesystem::") ? knownRoles(name) : Roles();
    if (!roles.empty() && (system || function.isExternC()))
        return roles;
    if (isa<CXXMethodDecl>(function))
        roles = {handedRole(name, Signature(function), system)};
    else
        roles = guessRoles(function, name, system);
    for (Role &guess : roles)
        guess.guessed = true;
    return roles;
}

} // namespace cubby
