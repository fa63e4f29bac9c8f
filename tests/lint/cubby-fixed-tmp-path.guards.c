// A test of a directory's owner counts only where it holds.
#include "system.h"

void print_owner(void)
{
    struct stat st;
    mkdir("/tmp/printed", 0700); // warn
    if (lstat("/tmp/printed", &st) == 0)
        printf("%u\n", st.st_uid);
}

void only_warns(void)
{
    struct stat st;
    if (lstat("/tmp/warned", &st) != 0 || st.st_uid != getuid())
        puts("not mine");
    fopen("/tmp/warned/log", "w"); // warn
}

void wrong_branch(void)
{
    struct stat st;
    if (lstat("/tmp/branch", &st) == 0 && st.st_uid == getuid())
        fopen("/tmp/branch/good", "w");
    else
        fopen("/tmp/branch/bad", "w"); // warn
}

void too_late(void)
{
    struct stat st;
    fopen("/tmp/late/early", "w"); // warn
    if (lstat("/tmp/late", &st) != 0 || st.st_uid != getuid())
        return;
    fopen("/tmp/late/log", "w");
}

void unrelated_function(void)
{
    fopen("/tmp/late/other", "w"); // warn
}

void mine_or_roots(void)
{
    struct stat st;
    if (lstat("/tmp/either", &st) != 0 || (st.st_uid != getuid() && st.st_uid != 0))
        exit(1);
    fopen("/tmp/either/log", "w");
}

void through_a_status(void)
{
    struct stat st;
    int status = 0;
    if (lstat("/tmp/status", &st) != 0 || st.st_uid != getuid())
        status = -1;
    puts("checked");
    if (status == 0)
        fopen("/tmp/status/log", "w");
}

static bool is_mine(const char *directory)
{
    struct stat st;
    return lstat(directory, &st) == 0 && st.st_uid == getuid();
}

static void must_be_mine(const char *directory)
{
    if (!is_mine(directory))
        abort();
}

static bool is_trusted(uid_t owner)
{
    return owner == 0 || owner == getuid();
}

void through_helpers(void)
{
    struct stat st;
    is_mine("/tmp/ignored");
    fopen("/tmp/ignored/log", "w"); // warn
    if (is_mine("/tmp/asked"))
        fopen("/tmp/asked/log", "w");
    must_be_mine("/tmp/insisted");
    fopen("/tmp/insisted/log", "w");
    if (lstat("/tmp/judged", &st) == 0 && is_trusted(st.st_uid))
        fopen("/tmp/judged/log", "w");
}

static void always_guarded(void)
{
    fopen("/tmp/above/a", "w");
}

static void once_unguarded(void)
{
    fopen("/tmp/above/b", "w"); // warn
}

void guards_above(void)
{
    once_unguarded();
    if (!is_mine("/tmp/above"))
        return;
    always_guarded();
    once_unguarded();
}

static char home[64];

int choose_home(void)
{
    snprintf(home, sizeof home, "/tmp/home-%u", getuid());
    mkdir(home, 0700);
    return is_mine(home) ? 0 : -1;
}

void use_home(void)
{
    char path[128];
    snprintf(path, sizeof path, "%s/log", home);
    fopen(path, "w");
}

void made_just_now(void)
{
    if (mkdir("/tmp/new", 0700) != 0) // warn
        return;
    fopen("/tmp/new/log", "w");
}

static int why_not_mine(const char *directory, bool negative)
{
    struct stat st;
    if (lstat(directory, &st) != 0) {
        if (negative)
            return -errno;
        return errno;
    }
    return st.st_uid == getuid() ? 0 : EACCES;
}

void errno_is_a_failure(bool negative)
{
    if (why_not_mine("/tmp/errno", negative) == 0)
        fopen("/tmp/errno/log", "w");
}
