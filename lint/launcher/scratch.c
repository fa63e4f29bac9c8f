/*
 * Keeps the files of a run in a temporary directory. They cannot be nameless files in memory, since
 * thousands of units would need as many descriptors.
 */
#include "scratch.h"

#include "alloc.h"
#include "message.h"
#include "path.h"
#include "string_list.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* A job that is still running may create its file after that name was removed. */
enum {
    MAX_REMOVALS = 8
};

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ};

/* The signal handler reads these, so they change only while signals are blocked. */
static char *directory;
static struct strings files;

static void block_signals(sigset_t *previous)
{
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, previous);
}

static bool remove_files(void)
{
    for (int attempt = 0; directory != NULL && attempt < MAX_REMOVALS; attempt++) {
        for (size_t i = 0; i < files.count; i++)
            unlink(files.items[i]);
        if (rmdir(directory) == 0 || errno == ENOENT)
            return true;
    }
    return directory == NULL;
}

static void remove_and_die(int number)
{
    remove_files();
    raise(number);
}

/* Leaves an ignored signal ignored, as nohup(1) expects. */
static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = remove_and_die, .sa_flags = (int)SA_RESETHAND};
    struct sigaction before;

    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT(fatal_signals); i++)
        if (sigaction(fatal_signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
}

static char *create_in(const char *parent)
{
    if (parent == NULL || parent[0] != '/')
        return NULL;
    char *path = path_join(parent, "cubby-lint-XXXXXX");
    if (mkdtemp(path) != NULL)
        return path;
    print_error("cannot make a temporary directory in %s: %s", parent, strerror(errno));
    free(path);
    return NULL;
}

bool scratch_create(void)
{
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    sigset_t previous;

    block_signals(&previous);
    catch_signals();
    must_alloc(atexit(scratch_remove) == 0 ? &previous : NULL);
    for (size_t i = 0; directory == NULL && i < COUNT(parents); i++)
        directory = create_in(parents[i]);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    return directory != NULL;
}

const char *scratch_name(const char *suffix)
{
    char *path = format("%s/%08zu%s", directory, files.count, suffix);
    sigset_t previous;

    block_signals(&previous);
    strings_take(&files, path);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    return path;
}

void scratch_remove(void)
{
    sigset_t previous;

    block_signals(&previous);
    char *path = directory;
    int error = remove_files() ? 0 : errno;
    directory = NULL;
    strings_free(&files);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    if (error != 0)
        print_error("cannot remove %s: %s", path, strerror(error));
    free(path);
}
