/*
 * Notices files that change during a run. Which files a unit reads is known only afterwards, so a
 * change is told by the file's ctime, which no program can set.
 */
#include "inputs.h"

#include "alloc.h"
#include "compare.h"
#include "path.h"

#include <bsd/sys/time.h>
#include <time.h>

/* FAT has the coarsest time stamps. */
enum {
    COARSEST_SECONDS = 2
};

/* Files are stamped by the coarse clock. Once that has passed `started`, so will every stamp. */
void inputs_init(struct inputs *inputs)
{
    static const struct timespec pause = {.tv_nsec = 1000000};
    struct timespec coarse;

    *inputs = (struct inputs){0};
    clock_gettime(CLOCK_REALTIME, &inputs->started);
    while (clock_gettime(CLOCK_REALTIME_COARSE, &coarse) == 0 &&
           timespeccmp(&coarse, &inputs->started, <=) &&
           coarse.tv_sec + 1 >= inputs->started.tv_sec)
        nanosleep(&pause, NULL);
}

/* A stamp in the future is from another clock, and would otherwise fail every run. */
static bool stamped_during_run(const struct inputs *inputs, const struct stat *status)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return timespeccmp(&status->st_ctim, &inputs->started, >) &&
           timespeccmp(&status->st_ctim, &now, <=);
}

static struct input *add(struct inputs *inputs, const char *path)
{
    struct input *input = must_alloc(calloc(1, sizeof(*input)));
    const struct timespec *stamp = &input->status.st_ctim;

    input->path = copy(path);
    input->changed = stat(path, &input->status) < 0 ||
                     (S_ISREG(input->status.st_mode) && stamped_during_run(inputs, &input->status));
    input->uncertain =
        stamp->tv_nsec == 0 && stamp->tv_sec + COARSEST_SECONDS >= inputs->started.tv_sec;
    return table_add(&inputs->by_path, path, input);
}

struct input *inputs_get(struct inputs *inputs, const char *name)
{
    struct input *input = table_get(&inputs->by_name, name);
    struct stat link;

    if (input != NULL)
        return input;
    char *path = path_canonical(name);
    input = table_get(&inputs->by_path, path);
    if (input == NULL)
        input = add(inputs, path);
    free(path);
    if (lstat(name, &link) == 0 && S_ISLNK(link.st_mode) && stamped_during_run(inputs, &link))
        input->changed = true;
    return table_add(&inputs->by_name, name, input);
}

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           timespeccmp(&a->st_ctim, &b->st_ctim, ==);
}

struct input *inputs_refresh(struct inputs *inputs, const char *name)
{
    struct input *input = inputs_get(inputs, name);
    struct stat status;

    if (S_ISREG(input->status.st_mode) &&
        (stat(name, &status) < 0 || !is_same_version(&status, &input->status)))
        input->changed = true;
    return input;
}

/* The choice must not depend on which job ends first: a file's own unit, or else the earliest. */
static bool is_better_reader(const struct input *input, const struct unit *unit)
{
    if (input->reader == NULL)
        return true;
    bool own = equal(unit->path, input->path);
    return own != equal(input->reader->path, input->path) ? own : unit < input->reader;
}

void inputs_add_reader(struct inputs *inputs, const struct strings *names, struct unit *unit)
{
    for (size_t i = 0; i < names->count; i++) {
        struct input *input = inputs_get(inputs, names->items[i]);
        if (is_better_reader(input, unit))
            input->reader = unit;
        if (unit->failure == NULL)
            input->compiled = true;
    }
}

static void input_free(void *item)
{
    struct input *input = item;

    free(input->path);
    free(input);
}

void inputs_free(struct inputs *inputs)
{
    table_free(&inputs->by_name, NULL);
    table_free(&inputs->by_path, input_free);
}
