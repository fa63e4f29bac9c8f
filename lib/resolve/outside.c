/*
 * Reads links outside the allowed roots, by path, and opens nothing. The result only chooses a root
 * and a path within it, so a race here cannot lead anywhere that is not allowed.
 */
#include "resolve/outside.h"

#include "base/windows_name.h"
#include "base/windows_path.h"
#include "os/file.h"
#include "resolve/resolver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct trip {
    char done[CBY_PATH_LIMIT]; /* real names, each after a slash; empty for "/" */
    char target[CBY_PATH_LIMIT + CBY_WINDOWS_SPARE];
    size_t length;
    char **text;
    const char *rest; /* of *text */
    struct cby_link_budget *budget;
    bool lost;
    cubby_error **error;
};

bool cby_link_budget_spend(struct cby_link_budget *budget, const char *target)
{
    size_t length = strlen(target);

    if (length > budget->bytes)
        budget->links = 0;
    else
        budget->bytes -= length;
    return budget->links-- > 0;
}

bool cby_link_target_map(char *target)
{
    if (!CBY_WINDOWS)
        return true;

    enum cby_windows_form form = cby_windows_path_map(target, strlen(target), target, NULL);

    return (form == CBY_WINDOWS_RELATIVE || form == CBY_WINDOWS_ABSOLUTE) &&
           cby_windows_path_fault(target, form == CBY_WINDOWS_ABSOLUTE).why == NULL;
}

static void cut(struct trip *trip, size_t length)
{
    trip->length = length;
    trip->done[length] = '\0';
}

static void climb(struct trip *trip)
{
    if (trip->length > 0)
        cut(trip, (size_t)(strrchr(trip->done, '/') - trip->done));
}

static int put_in_front(struct trip *trip, const char *start)
{
    char *text;

    if (asprintf(&text, "%s%s", start, trip->rest) < 0)
        return cby_fail_memory(trip->error);
    free(*trip->text);
    trip->rest = *trip->text = text;
    return 0;
}

/* On Windows, a link may spell a root in another case, or with short names. */
static int take_real_name(struct trip *trip)
{
    char *real = cby_realpath(trip->done);

    if (real == NULL && errno == ENOMEM)
        return cby_fail_memory(trip->error);
    trip->lost = real == NULL || strlen(real) >= sizeof(trip->done);
    if (!trip->lost)
        trip->length = (size_t)(stpcpy(trip->done, real) - trip->done);
    free(real);
    return 0;
}

/* A missing name ends the trip as any other outside does, so a link cannot probe for files. */
static int follow_if_link(struct trip *trip)
{
    /* A link must not make us log in to a server of its choice. */
    if (CBY_WINDOWS && cby_windows_is_share(trip->done))
        return 0;

    ssize_t length = cby_readlink_at(AT_FDCWD, trip->done, trip->target, CBY_PATH_LIMIT - 1);

    if (length < 0 && errno == EINVAL)
        return CBY_WINDOWS ? take_real_name(trip) : 0;
    if (length < 0 && errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG &&
        errno != ELOOP)
        return cby_fail(trip->error, errno, CUBBY_REASON_SYSTEM, trip->done,
                        "cannot tell where it leads");
    trip->target[length > 0 ? length : 0] = '\0';
    trip->lost = length <= 0 || !cby_link_target_map(trip->target) ||
                 !cby_link_budget_spend(trip->budget, trip->target);
    if (trip->lost)
        return 0;
    if (*trip->target == '/')
        cut(trip, 0);
    climb(trip);
    return put_in_front(trip, trip->target);
}

/* Takes the next name, and says whether it was added to done. */
static bool step(struct trip *trip)
{
    const char *name = trip->rest + (*trip->rest == '/');
    size_t length = strcspn(name, "/");

    trip->lost = *trip->rest == '\0' || trip->length + 1 + length >= sizeof(trip->done);
    trip->rest = name + length;
    if (trip->lost || (length <= 2 && strncmp(name, "..", length) == 0)) {
        if (length == 2)
            climb(trip);
        return false;
    }
    trip->done[trip->length] = '/';
    memcpy(trip->done + trip->length + 1, name, length);
    cut(trip, trip->length + 1 + length);
    return true;
}

static const struct cby_path *entrance_at(const struct trip *trip, const struct cby_roots *roots)
{
    return trip->length > 0 ? cby_roots_find(roots, trip->done, trip->length)
                            : cby_roots_find(roots, "/", 1);
}

int cby_find_entrance(const struct cby_roots *entrances, char **text,
                      struct cby_link_budget *budget, const struct cby_path **entrance,
                      cubby_error **error)
{
    struct trip *trip = calloc(1, sizeof(*trip));
    int result = 0;

    *entrance = NULL;
    if (trip == NULL)
        return cby_fail_memory(error);
    trip->rest = *text;
    trip->text = text;
    trip->budget = budget;
    trip->error = error;
    while (result == 0 && !trip->lost && (*entrance = entrance_at(trip, entrances)) == NULL) {
        if (step(trip) && entrance_at(trip, entrances) == NULL)
            result = follow_if_link(trip);
    }
    if (*entrance != NULL)
        memmove(*text, trip->rest, strlen(trip->rest) + 1);
    free(trip);
    return result;
}
