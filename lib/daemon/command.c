/*
 * The command is looked for only where the caller or the library's own path says, never on PATH.
 * Whatever fails here only rules a file out: the supervisor is then a fork.
 */
#include "daemon/command.h"

#include "os/bsd.h"
#include "os/child.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/stat.h"

#include <limits.h>
#include <stdio.h>

#define CHUNK 16384

/* A group with the number of root or of the user is taken to hold nobody else. */
static bool others_can_change(const struct cby_stat *status, uid_t user)
{
    mode_t dangerous = S_IWOTH | (status->gid == 0 || status->gid == user ? 0 : S_IWGRP);

    if (status->uid != 0 && status->uid != user)
        return true;
    return (status->mode & dangerous) != 0 &&
           !(status->type == CUBBY_TYPE_DIRECTORY && (status->mode & S_ISVTX) != 0);
}

/* Checks the file and each directory above it. path holds no link. */
static const char *check_owners(const char *path, uid_t user)
{
    char prefix[PATH_MAX];
    struct cby_stat status;

    (void)strlcpy(prefix, path, sizeof(prefix));
    for (char *slash = prefix; slash != NULL;) {
        if (cby_lstat_path(*prefix != '\0' ? prefix : "/", &status) < 0)
            return "cannot be examined";
        if (others_can_change(&status, user))
            return "could be replaced by another user";
        if ((slash = strrchr(prefix, '/')) != NULL)
            *slash = '\0';
    }
    return NULL;
}

static const char *check_version(const char *path)
{
    static const char stamp[] = CBY_SUPERVISE_OPTION;
    char chunk[CHUNK];
    int fd = cby_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    ssize_t count = fd < 0 ? -1 : CHUNK;
    bool found = false;

    for (off_t offset = 0; !found && count == CHUNK; offset += CHUNK - (off_t)sizeof(stamp)) {
        count = cby_read_at(fd, chunk, CHUNK, offset);
        found = count > 0 && memmem(chunk, (size_t)count, stamp, sizeof(stamp)) != NULL;
    }
    cby_close(&fd);
    return found ? NULL : count < 0 ? "cannot be read" : "is not version " CUBBY_VERSION;
}

/* The library is in PREFIX/lib or, on Debian, one directory further down. */
static char *find_beside_library(void)
{
    static const char *const places[] = {"../bin/cubby", "../../bin/cubby"};
    const char *library = cby_own_library();
    char path[PATH_MAX], *found = NULL;

    /* A relative path was meant for the directory that the program started in. */
    if (library == NULL || *library != '/')
        return NULL;
    for (size_t i = 0; found == NULL && i < sizeof(places) / sizeof(*places); i++) {
        (void)snprintf(path, sizeof(path), "%.*s/%s", (int)(strrchr(library, '/') - library),
                       library, places[i]);
        found = cby_realpath(path);
    }
    return found;
}

/* Some package managers and archives drop the executable bit. A failure shows when it is run. */
static void make_executable(const char *path)
{
    struct cby_stat status;

    if (cby_stat_path(path, &status) == 0 && (status.mode & 0111) == 0)
        (void)cby_chmod_at(AT_FDCWD, path, status.mode | (status.mode & 0444) >> 2);
}

void cby_command_find(const cubby_root *root, const char *given, struct cby_command *command)
{
    command->path = *given != '\0' ? cby_realpath(given) : find_beside_library();
    command->refusal = command->path == NULL
                           ? "cannot be found"
                           : check_owners(command->path, root->candidates.user.effective);
    if (command->refusal == NULL)
        command->refusal = check_version(command->path);
    if (command->refusal == NULL)
        make_executable(command->path);
}
