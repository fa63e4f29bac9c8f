/* The failures that the library may pass over in silence. docs/faults.md gives the reasons. */
#include "fault/oracle.h"

#include <errno.h>
#include <fnmatch.h>

#define WRITING "cubby_@(file_write|writer_*|dir_copy)"
#define STARTING "@(cubby_socket_ensure?(_with)|finish_wait)"
#define LOCKING "cubby_lock_@(acquire|slot|file)"

/* Each string is a pattern, in which @(a|b) means either. */
static const struct exception {
    const char *function, *call, *code, *subject;
} exceptions[] = {
    /* The work is done another way. */
    {"@(cubby_flag_wait|finish_wait)", "inotify_*", "*", "*"},
    {"*", "stat", "EACCES", "*/run/app"},
    {WRITING, "statfs", "EACCES", "/proc/*"},
    {"cubby_file_read", "@(fstat|fcntl)", "*", "*/a/f"},
    {WRITING, "openat", "EACCES", "*/."},
    {WRITING, "unlinkat", "*", DRAFT},
    {"cubby_dir_copy", "@(openat|fstat)", "EACCES", "!(*/run/@(from|to)/x*)"},
    {STARTING, "write", "ENOMEM", "pipe:*"},
    {STARTING, "fcntl", "EACCES", "*/run/app"},
    {STARTING, "@(linkat|unlinkat)", "*", "*/s.@(sock|server/staging)"},
    {"cubby_socket_ensure_with", "@(realpath|lstat|stat|open|pread|posix_spawn*)", "*",
     "!(*/run/*)"},
    {"cubby_socket_ensure_with", "fcntl", "@(EMFILE|ENOMEM)", "*"},
    {"cubby_dir_chmod", "@(statx|fstat|openat)", "EACCES", "*"},

    /* It only explained a missing directory of slots, which is then made and tried again. */
    {"@(cubby_lock_slot|finish_wait)", "fstat", "EACCES", "*/run/app"},

    /* A warning names what was left out, and the scenario requires it. */
    {"cubby_file_write", "fgetxattr", "EACCES", "*/f"},
    {"cubby_root_open", "*", "ENOSPC", "*/@(home|passwd)/.@(cubby-|local)*"},
    {"cubby_list_next", "@(openat|statx|fstat|fstatat)", "EACCES", "*/t/*"},

    /* What a process may not see is not there for it. */
    {"*root_@(open|diagnose)", "open", "EACCES", "*/@(boot_id|app|app-+([0-9])|app/run-*)"},
    {"*root_@(open|diagnose)", "@(stat|lstat)", "EACCES", "*"},
    {"*root_@(open|diagnose)", "*", "EACCES", "*/@(home|passwd)?(/.|/.cubby-*|/.local*)"},
    {"*root_@(open|diagnose)", "open", "EACCES",
     "@(/|/dev?(/shm)|/tmp|*/@(cubby-fault|tmp).+([!/])?(/run))"},
    {"cubby_root_open", "@(open|chmod)", "EACCES", "/proc/thread-self/fd/*"},
    {"@(root_status|count_runs)", "@(opendir|readlinkat|fstatat)", "EACCES", "/proc*"},
    {LOCKING, "@(opendir|open|read)", "EACCES", "/proc?(/locks)"},
    {"*", "open", "EACCES", "/proc/thread-self/fdinfo/*"},
    {"cubby_policy_*", "realpath", "EACCES", "*"},
    {"cubby_policy_check", "*", "EACCES", "*"},

    /* Nothing depends on the call. */
    {WRITING, "flock", "ENOLCK", "*"},
    {LOCKING, "@(open|read)", "*", "/proc/+([0-9])/cmdline"},
    {"cubby_writer_abort", "close", "*", "*"},
    {"cubby_root_open", "unlinkat", "*", DRAFT},
    {STARTING, "chdir", "*", "/"},
    {"root_diagnose", "@(openat2|statx)", "*", "*/@(state|run)?(/.)"},
    {"root_diagnose", "faccessat", "*", "*/state/app"},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* Another process may have been about to undo its umask there, so the call is made again. */
static bool is_retried_for_umask(const struct hit *hit)
{
    return hit->repeated && hit->code == EACCES &&
           (matches("*.@(queue|slots)/*", hit->subject) ||
            (matches("cubby_root_open", hit->site.function) &&
             matches("*/state?(/*)", hit->subject)));
}

bool is_tolerated(const struct hit *hit)
{
    for (int i = 0; i < COUNT(exceptions); i++) {
        const struct exception *exception = &exceptions[i];

        if (matches(exception->function, hit->site.function) &&
            matches(exception->call, hit->site.call) &&
            matches(exception->code, code_name(hit->code)) &&
            matches(exception->subject, hit->subject))
            return true;
    }
    return is_retried_for_umask(hit);
}
