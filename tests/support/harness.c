/* Small steps that many unit tests take. Each fails the test when it cannot do its job. */
#include "support/harness.h"

#include <dirent.h>
#include <grp.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The harness asks first, straight after entering it. */
const char *scratch_dir(void)
{
    static char path[PATH_MAX];

    if (*path == '\0')
        ck_assert_ptr_nonnull(getcwd(path, sizeof(path)));
    return path;
}

const char *text(const char *format, ...)
{
    static char ring[64][PATH_MAX];
    static unsigned next;
    char *slot = ring[next++ % COUNT(ring)];
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(slot, sizeof(*ring), format, arguments);
    va_end(arguments);
    ck_assert_int_lt(length, sizeof(*ring));
    return slot;
}

const char *in_root(const char *name)
{
    return text("app%s%s", *name != '\0' ? "/" : "", name);
}

void link_if_possible(const char *target, const char *path)
{
    assert_sys(symlink(target, path));
}

void write_file(const char *path, const char *content)
{
    FILE *file = fopen(path, "we");

    ck_assert_msg(file != NULL, "%s: errno %d", path, errno);
    ck_assert_int_ge(fputs(content, file), 0);
    assert_ok(fclose(file));
}

bool exists(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0;
}

unsigned mode_of(const char *path)
{
    struct stat status;

    assert_sys(lstat(path, &status));
    return status.st_mode & 07777;
}

int count_entries(const char *path)
{
    DIR *directory = opendir(path);
    int count = 0;

    ck_assert_msg(directory != NULL, "%s: errno %d", path, errno);
    while (readdir(directory) != NULL)
        count++;
    assert_sys(closedir(directory));
    return count - 2;
}

int count_descriptors(void)
{
    int count = open_descriptors();

    assert_sys(count);
    return count;
}

void become_user(uid_t uid)
{
    assert_sys(setgroups(0, NULL));
    assert_sys(setgid(uid));
    assert_sys(setuid(uid));
    /* /proc/self is the user's again, which LeakSanitizer also needs. */
    assert_sys(allow_inspection());
}

void enter_mount_namespace(void)
{
    assert_sys(make_mounts_private());
}

int wait_for_child(pid_t pid)
{
    int status;

    if (waitpid(pid, &status, 0) != pid)
        return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
