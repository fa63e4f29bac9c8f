// The roles of functions from the C library, libbsd, GLib and std::filesystem.
#include "Roles.h"

#include "Words.h"

#include <fcntl.h>
#include <unordered_map>

namespace cubby
{
namespace
{

constexpr int Overwrite = O_WRONLY | O_CREAT | O_TRUNC;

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
    {"sendto", use(Action::Connect, 4)},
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
    {"chdir chroot umount umount2 unmount", use(Action::Enter)},
    {"mount", use(Action::Enter)},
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
    {"filesystem::copy_file", use(Action::Open)},
    {"filesystem::copy_file", use(Action::Open, 1, None, None, Overwrite)},
    {"filesystem::remove filesystem::remove_all", use(Action::Remove)},
    {"filesystem::rename", use(Action::RenameFrom)},
    {"filesystem::rename", use(Action::RenameTo, 1)},
    {"filesystem::permissions", use(Action::ChangeMode)},
};

} // namespace

Role role(Does does, int subject, int out, int64_t detail)
{
    Role made;
    made.does = does;
    made.subject = subject;
    made.out = out;
    made.detail = detail;
    return made;
}

Role use(Action action, int subject, int flags, int mode, int64_t fixed)
{
    Role made = role(Does::Use, subject, None, fixed);
    made.action = action;
    made.flags = flags;
    made.mode = mode;
    return made;
}

Roles knownRoles(std::string_view name)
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

} // namespace cubby
