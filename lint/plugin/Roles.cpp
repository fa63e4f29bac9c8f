// The table of known functions, and the recognition of a project's own wrappers.
#include "Roles.h"

#include "Words.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

#include <fcntl.h>
#include <unordered_map>

using namespace clang;

namespace cubby
{
namespace
{

using Roles = std::vector<Role>;
constexpr int Overwrite = O_WRONLY | O_CREAT | O_TRUNC;

Role role(Does does, int subject = 0, int out = None, int64_t detail = 0)
{
    Role made;
    made.does = does;
    made.subject = subject;
    made.out = out;
    made.detail = detail;
    return made;
}

Role use(Action action, int subject = 0, int flags = None, int mode = None, int64_t fixed = 0)
{
    Role made = role(Does::Use, subject, None, fixed);
    made.action = action;
    made.flags = flags;
    made.mode = mode;
    return made;
}

// The *at form: a directory descriptor stands before the name.
Role at(Role made)
{
    made.directory = made.subject - 1;
    return made;
}

Role withFlags(Role made, int flags)
{
    made.flags = flags;
    return made;
}

Role appending(Role made)
{
    made.appends = true;
    return made;
}

const std::pair<std::string_view, Role> Table[] = {
    {"open fopen freopen gzopen BIO_new_file", use(Action::Open, 0, 1, 2)},
    {"openat", at(use(Action::Open, 1, 2, 3))},
    {"creat", use(Action::Open, 0, None, 1, Overwrite)},
    {"truncate", use(Action::Open, 0, None, None, O_WRONLY)},
    {"g_file_set_contents", use(Action::RenameTo)},
    {"g_file_get_contents", use(Action::Open)},
    {"posix_spawn_file_actions_addopen", use(Action::Open, 2, 3, 4)},
    {"mkdir g_mkdir_with_parents", use(Action::MakeDirectory, 0, None, 1)},
    {"mkdirat", at(use(Action::MakeDirectory, 1, None, 2))},
    {"mkfifo mknod", use(Action::MakeNode, 0, None, 1)},
    {"mkfifoat mknodat", at(use(Action::MakeNode, 1, None, 2))},
    {"link symlink", use(Action::MakeNode, 1)},
    {"symlinkat", at(use(Action::MakeNode, 2))},
    {"linkat", at(use(Action::MakeNode, 3))},
    {"bind", use(Action::Bind, 1)},
    {"connect", use(Action::Connect, 1)},
    {"chmod lchmod fchmod", use(Action::ChangeMode, 0, None, 1)},
    {"fchmodat", at(use(Action::ChangeMode, 1, None, 2))},
    {"chown", use(Action::ChangeOwner)},
    {"lchown", use(Action::ChangeOwner, 0, None, None, O_NOFOLLOW)},
    {"fchownat", at(use(Action::ChangeOwner, 1))},
    {"unlink remove rmdir", use(Action::Remove)},
    {"unlinkat", at(use(Action::Remove, 1))},
    {"rename", use(Action::RenameFrom)},
    {"rename", use(Action::RenameTo, 1)},
    {"renameat renameat2", at(use(Action::RenameFrom, 1))},
    {"renameat", at(use(Action::RenameTo, 3))},
    {"renameat2", at(use(Action::MakeNode, 3))},
    {"execl execle execlp execv execve execvp execvpe dlopen", use(Action::Execute)},
    {"execveat", at(use(Action::Execute, 1))},
    {"posix_spawn posix_spawnp", use(Action::Execute, 1)},
    {"opendir scandir g_dir_open", use(Action::List)},
    {"chdir chroot", use(Action::Enter)},
    {"mount", use(Action::Enter, 1)},
    {"system popen", use(Action::Shell)},

    {"stat fstat", role(Does::Stat, 0, 1)},
    {"lstat", role(Does::Stat, 0, 1, 1)},
    {"fstatat", withFlags(at(role(Does::Stat, 1, 2)), 3)},
    {"statx", withFlags(at(role(Does::Stat, 1, 4)), 2)},
    {"access eaccess euidaccess", withFlags(role(Does::Access), 1)},
    {"faccessat", withFlags(at(role(Does::Access, 1)), 2)},
    {"g_file_test", withFlags(role(Does::Predicate, 0, None, Present), 1)},
    {"realpath", role(Does::Resolve, 0, 1)},
    {"canonicalize_file_name canonicalize_filename_mode", role(Does::Resolve)},

    {"mkstemp mkostemp mkstemps mkostemps g_mkstemp_full", role(Does::MakeTemp, 0, 0, TempFile)},
    {"mkdtemp g_mkdtemp_full", role(Does::MakeTemp, 0, 0, TempDirectory)},
    {"mktemp tmpnam tmpnam_r", role(Does::MakeTemp, 0, 0, GuessedName)},
    {"tempnam", role(Does::MakeTemp, 0, None, GuessedName)},
    {"g_dir_make_tmp", role(Does::MakeTemp, 0, None, TempDirectory)},
    {"g_file_open_tmp", role(Does::MakeTemp, 0, 1, TempFile)},

    {"strcpy strncpy strlcpy stpcpy stpncpy strscpy memcpy memmove mempcpy memccpy g_string_assign",
     role(Does::Copy, 1, 0)},
    {"bcopy", role(Does::Copy, 0, 1)},
    {"strcat strncat strlcat g_string_append", appending(role(Does::Copy, 1, 0))},
    {"strdup strndup strdupa strndupa g_strdup_inline g_string_new", role(Does::Copy)},
    {"strftime", role(Does::Copy, 2, 0)},
    {"g_strconcat", role(Does::Join)},
    {"g_build_filename", role(Does::Join, 0, None, 1)},
    {"g_build_path g_strjoin", role(Does::Join, 1, None, 1)},
    {"memset bzero explicit_bzero", role(Does::Clear, 0, 0)},
    {"malloc calloc alloca g_malloc0", role(Does::Allocate)},
    {"dirname g_path_get_dirname", role(Does::Parent)},
    {"strlen strnlen", role(Does::Length)},
    {"strchr strrchr memchr memrchr strchrnul", role(Does::Search)},
    {"strcmp strcasecmp strstr strspn fnmatch", role(Does::Compare)},
    {"strncmp strncasecmp memcmp g_ascii_strncasecmp", withFlags(role(Does::Compare), 2)},
    {"g_str_has_prefix", role(Does::Compare, 0, None, 1)},
    {"expect fileno fdopen dirfd fdopendir dup realloc reallocarray g_string_free",
     role(Does::PassOn)},
    {"free close fclose write send object_size dynamic_object_size constant_p va_start va_end",
     role(Does::Nothing)},
    {"puts fputs perror printf fprintf dprintf syslog", role(Does::Print)},

    {"getenv secure_getenv", role(Does::Getenv)},
    {"g_get_tmp_dir", role(Does::TempDirectory)},
    {"getpid getppid getuid geteuid getgid getegid getlogin getprogname g_get_user_name "
     "g_get_prgname g_get_host_name",
     role(Does::Predictable)},
    {"arc4random arc4random_uniform arc4random_buf getrandom getentropy RAND_bytes g_dir_read_name",
     role(Does::Random, 0, None, Random)},
    {"rand rand_r random lrand48 mrand48", role(Does::Random, 0, None, WeakRandom)},
    {"umask", role(Does::Umask)},

    {"filesystem::exists filesystem::is_regular_file", role(Does::Predicate, 0, None, Present)},
    {"filesystem::is_symlink", role(Does::Predicate, 0, None, Symlink)},
    {"filesystem::temp_directory_path", role(Does::TempDirectory)},
    {"filesystem::canonical filesystem::weakly_canonical", role(Does::Resolve)},
    {"filesystem::create_directory filesystem::create_directories", use(Action::MakeDirectory)},
};

Roles lookUp(std::string_view name)
{
    static const auto index = [] {
        std::unordered_map<std::string_view, Roles> built;
        for (const auto &[names, entry] : Table)
            for (std::string_view one : split(names, " "))
                built[one].push_back(entry);
        return built;
    }();
    auto found = index.find(name);
    return found == index.end() ? Roles() : found->second;
}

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
               pointsTo(index, "gstring strbuf");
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
        return signature.pointsTo(1, "sockaddr");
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
        std::string base = lookUp(word).empty() && word[0] == 'x' ? word.substr(1) : word;
        Roles roles = lookUp(base);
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
        if (signature.isString(i) && (path || (opens && parameter.empty())))
            return use(Action::Hand, i);
    }
    return {};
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
    if (Role builder = builderRole(function, name, false); builder.does != Does::Unknown)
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

std::vector<Role> rolesOf(const FunctionDecl &function, const Options &options)
{
    if (Role configured = configuredRole(function, options); configured.does != Does::Unknown)
        return {configured};
    if (isa<CXXMethodDecl>(function) || !function.getIdentifier())
        return {Role()};
    std::string name = plainName(function);
    if (const auto *scope = dyn_cast<NamespaceDecl>(function.getDeclContext());
        scope && scope->getName() == "filesystem")
        name = "filesystem::" + name;
    const SourceManager &sources = function.getASTContext().getSourceManager();
    bool system = function.getBuiltinID() ||
                  sources.isInSystemHeader(function.getCanonicalDecl()->getLocation());
    bool global = function.getDeclContext()->getRedeclContext()->isTranslationUnit();

    Roles roles = global || startsWith(name, "filesystem::") ? lookUp(name) : Roles();
    if (!roles.empty() && (system || function.isExternC()))
        return roles;
    roles = guessRoles(function, name, system);
    for (Role &guess : roles)
        guess.guessed = true;
    return roles;
}

} // namespace cubby
