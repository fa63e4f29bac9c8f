/* Failures, settings, chance and children for the programs in tests/stress. */
#include "support/race.h"

#include "support/child.h"
#include "support/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60
#define LONGEST_DAWDLE 400

static _Thread_local uint64_t chance;

void race_broken(const char *format, ...)
{
    char sentence[PATH_MAX];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof(sentence), format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "broken: %s\n", sentence);
    _exit(RACE_BROKEN);
}

void race_cannot(const char *doing)
{
    warn("cannot %s", doing);
    _exit(1);
}

long race_setting(char **argv, const char *name)
{
    size_t length = strlen(name);

    for (argv++; *argv != NULL; argv++) {
        if (strncmp(*argv, name, length) != 0 || (*argv)[length] != '=')
            continue;

        char *end;
        long value = strtol(*argv + length + 1, &end, 10);

        errno = EINVAL;
        if (*end != '\0' || value < 0)
            race_cannot("read a setting");
        return value;
    }
    return 0;
}

void *race_share(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        race_cannot("share memory");
    return memory;
}

void race_seed(uint64_t seed)
{
    chance = seed * UINT64_C(0x9e3779b97f4a7c15);
}

unsigned race_random(unsigned bound)
{
    chance = chance * UINT64_C(6364136223846793005) + 1;
    return (unsigned)(chance >> 33) % bound;
}

void race_sleep(unsigned microseconds)
{
    (void)usleep(microseconds);
}

void race_dawdle(unsigned percent)
{
    int saved = errno;

    if (race_random(100) < percent)
        race_sleep(race_random(LONGEST_DAWDLE));
    errno = saved;
}

void *race_replaced_function(const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);

    errno = ENOSYS;
    if (function == NULL)
        race_cannot("find the C library's function");
    return function;
}

pid_t race_fork(void)
{
    pid_t parent = getpid();

    (void)fflush(NULL);

    pid_t child = fork_child();

    if (child == 0 && (die_with_parent() < 0 || getppid() != parent))
        _exit(1);
    return child;
}

void race_reap(pid_t child)
{
    int status;

    if (waitpid(child, &status, 0) < 0)
        race_cannot("wait for a child");
    if (WIFSIGNALED(status))
        race_broken("a process died of signal %d", WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        _exit(WEXITSTATUS(status));
}

void race_expect_progress(long progress)
{
    static long latest = -1;
    static time_t since;
    struct timespec now;

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    if (progress != latest)
        since = now.tv_sec;
    latest = progress;
    if (now.tv_sec - since > PATIENCE_SECONDS)
        race_broken("no progress for %d seconds", PATIENCE_SECONDS);
}

cubby_root *race_open_root(void)
{
    cubby_root *root;

    errno = EINVAL;
    if (getenv("CUBBY_PARENT") == NULL)
        race_cannot("run without CUBBY_PARENT");
    if (cubby_root_open("race", NULL, &root, NULL) < 0)
        race_cannot("open the root");
    return root;
}

void race_remove(const cubby_root *root, const char *entry)
{
    char path[PATH_MAX];

    (void)snprintf(path, sizeof(path), "%s/%s", cubby_root_path(root), entry);
    if (unlink(path) < 0)
        race_broken("%s is missing", entry);
}

void race_close_empty_root(cubby_root **root)
{
    DIR *listing = opendir(cubby_root_path(*root));

    if (listing == NULL)
        race_cannot("list the root");
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            race_broken("%s was left behind", entry->d_name);
    }
    if (closedir(listing) < 0 || rmdir(cubby_root_path(*root)) < 0)
        race_cannot("remove the root");
    cubby_root_close(root);
}
