/*
 * Proves that a link stays inside the copied tree.
 *
 * Take a relative target whose ".." never pass the top, and climb only out of real directories.
 * What follows the last ".." only descends, through directories or through other links. If every
 * link in a tree is of that kind, then by induction none leads out, however they are chained. The
 * ".." that lead a target climb the link's own parents, which the copy holds open. Any other is
 * checked on the disk and remembered, so a source that changes during the copy cannot undo a proof.
 *
 * The target is also followed to its end, in the source and in what the destination held before,
 * since a link that this copy did not make may be of any kind.
 */
#include "fs/link_proof.h"

#include "base/array.h"
#include "base/pathbuf.h"
#include "base/utf8.h"
#include "os/fd.h"
#include "os/file.h"
#include "resolve/walk.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* These bound the work that a hostile tree can cause. */
#define MOST_LINKS 40
#define MOST_STEPS 512
#define MOST_CLIMBED 1024

struct proof {
    const struct cby_link_place *place;
    const struct cby_entry *link;
    const char *target;
    struct cby_pathbuf done; /* where the target has led so far */
    const char *rest;
    char *spliced; /* holds rest once another link has been met */
    int links, steps;
    cubby_error **error;
};

static int refuse(const struct proof *proof, const char *why)
{
    return cby_entry_fail(proof->error, ELOOP, CUBBY_REASON_SYMLINK, proof->link,
                          "the link to '%s' %s; --skip-unsafe leaves it out", proof->target, why);
}

/* Describes path beneath top, following no link. *target is set for a link. */
static int look(const struct proof *proof, int top, const char *path, cubby_type *type,
                char **target)
{
    cubby_dir dir = {.fd = top, .label = "", .flags = CUBBY_OPTION_CROSS_MOUNTS};
    const char *slash = strrchr(path, '/');
    struct cby_entry entry = {&dir, path, top, slash != NULL ? slash + 1 : path};
    struct cby_stat status = {0};
    cubby_error *failure = NULL;
    int parent = -1;

    if (slash != NULL && cby_walk(&dir, path, slash, CBY_O_SEARCH, 0, &parent, &failure) == 0)
        entry.parent = parent;
    if (failure == NULL && cby_entry_probe(&entry, &status, &failure) == 0 &&
        status.type == CUBBY_TYPE_SYMLINK)
        (void)cby_entry_readlink(&entry, target, &failure);
    cby_close(&parent);
    *type = failure == NULL ? status.type : CBY_TYPE_NONE;

    int code = cubby_error_errno(failure);

    cubby_error_free(&failure);
    if (code == 0 || code == ENOENT || code == ENOTDIR || code == ELOOP || code == ENAMETOOLONG)
        return 0;
    return cby_entry_fail(proof->error, code, CUBBY_REASON_SYSTEM, proof->link,
                          "cannot see where the link to '%s' leads", proof->target);
}

static int look_in_source(const struct proof *proof, cubby_type *type, char **target)
{
    return look(proof, proof->place->source, proof->done.text, type, target);
}

/* A temporary directory cannot be reached by the name that it is to have. */
static int look_in_destination(const struct proof *proof, cubby_type *type, char **target)
{
    const struct cby_link_place *place = proof->place;
    const char *path = proof->done.text;
    size_t length = place->temporary_length;

    if (length > 0 && strncmp(path, place->path, length + 1) == 0)
        return look(proof, place->temporary, path + length + 1, type, target);
    return look(proof, place->destination, path, type, target);
}

static size_t count_slashes(const char *path)
{
    size_t count = 0;

    while ((path = strchr(path, '/')) != NULL)
        path++, count++;
    return count;
}

/* The destination may fold case or Unicode, so any two spellings beyond ASCII count as one. */
static bool may_be_same(const char *a, const char *b)
{
    if (cby_is_ascii(a, strlen(a)) && cby_is_ascii(b, strlen(b)))
        return strcasecmp(a, b) == 0;
    return count_slashes(a) == count_slashes(b);
}

static int remember(const struct proof *proof)
{
    struct cby_climbed *climbed = proof->place->climbed;

    for (size_t i = 0; i < climbed->count; i++) {
        if (strcmp(climbed->paths[i], proof->done.text) == 0)
            return 0;
    }
    if (climbed->count == MOST_CLIMBED)
        return refuse(proof, "is one of too many that have '..' after a name");

    char **paths =
        cby_array_grow(climbed->paths, &climbed->capacity, climbed->count + 1, sizeof(*paths));

    if (paths == NULL)
        return cby_fail_memory(proof->error);
    climbed->paths = paths;
    paths[climbed->count] = strdup(proof->done.text);
    if (paths[climbed->count] == NULL)
        return cby_fail_memory(proof->error);
    climbed->count++;
    return 0;
}

/* The name that was just added to done comes before a "..". */
static int need_directory(const struct proof *proof)
{
    cubby_type here, there = CBY_TYPE_NONE;
    char *target = NULL;
    int result = look_in_source(proof, &here, &target);

    if (result == 0 && here == CUBBY_TYPE_DIRECTORY)
        result = look_in_destination(proof, &there, &target);
    free(target);
    if (result == 0 && (here != CUBBY_TYPE_DIRECTORY || there == CUBBY_TYPE_SYMLINK))
        return refuse(proof, "has '..' after a name that is not a directory, so it may lead out");
    return result < 0 ? result : remember(proof);
}

static int splice_target(struct proof *proof, const char *target)
{
    char *spliced;

    if (*target == '/')
        return refuse(proof, "leads out of the copied tree");
    if (++proof->links > MOST_LINKS)
        return refuse(proof, "loops, or passes too many links");
    if (asprintf(&spliced, "%s/%s", target, proof->rest) < 0)
        return cby_fail_memory(proof->error);
    free(proof->spliced);
    proof->rest = proof->spliced = spliced;
    cby_pathbuf_pop(&proof->done);
    return 0;
}

/* Follows the name that was just added to done, if it is a link. The source's entry will win. */
static int follow(struct proof *proof)
{
    bool is_merge = proof->place->temporary != proof->place->destination;
    cubby_type here, there;
    char *target = NULL;
    int result = look_in_source(proof, &here, &target);

    if (result == 0 && is_merge && (here == CBY_TYPE_NONE || here == CUBBY_TYPE_DIRECTORY))
        result = look_in_destination(proof, &there, &target);
    if (result == 0 && target != NULL)
        result = splice_target(proof, target);
    free(target);
    return result;
}

static bool has_climb(const char *path)
{
    for (const char *at = path; (at = strstr(at, "..")) != NULL; at += 2) {
        if ((at == path || at[-1] == '/') && (at[2] == '/' || at[2] == '\0'))
            return true;
    }
    return false;
}

static int step(struct proof *proof)
{
    const char *name = proof->rest;
    size_t length = strcspn(name, "/");

    proof->rest = name + length + (name[length] == '/');
    if (length == 0 || (length == 1 && *name == '.'))
        return 0;
    if (++proof->steps > MOST_STEPS)
        return refuse(proof, "loops, or passes too many names");
    if (length == 2 && strncmp(name, "..", 2) == 0) {
        if (proof->done.length == 0)
            return refuse(proof, "leads out of the copied tree");
        cby_pathbuf_pop(&proof->done);
        return 0;
    }
    if (cby_pathbuf_push(&proof->done, name, length, proof->error) < 0)
        return cby_error_result(proof->error);
    return proof->links == 0 && has_climb(proof->rest) ? need_directory(proof) : follow(proof);
}

int cby_link_prove(const struct cby_link_place *place, const struct cby_entry *entry,
                   const char *target, cubby_error **error)
{
    struct proof proof = {
        .place = place, .link = entry, .target = target, .rest = target, .error = error};

    if (*target == '/')
        return refuse(&proof, "is absolute");
    for (size_t i = 0; i < place->climbed->count; i++) {
        if (may_be_same(place->climbed->paths[i], place->path))
            return refuse(&proof, "may stand where another link needs a directory");
    }

    int result = cby_pathbuf_push(&proof.done, place->path, strlen(place->path), error);

    if (result == 0)
        cby_pathbuf_pop(&proof.done);
    while (result == 0 && *proof.rest != '\0')
        result = step(&proof);
    cby_pathbuf_free(&proof.done);
    free(proof.spliced);
    return result;
}

void cby_climbed_free(struct cby_climbed *climbed)
{
    while (climbed->count > 0)
        free(climbed->paths[--climbed->count]);
    free(climbed->paths);
    *climbed = (struct cby_climbed){0};
}
