/* Counts the library's calls, and picks those that the plan names. */
#include "fault/inject.h"

#include <errno.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A loop that polls would otherwise give as many sites as the machine is slow. */
#define MOST_OCCURRENCES 48

const int fault_codes[CODE_COUNT] = {EIO, EMFILE, ENOSPC, ENOLCK, ENOMEM, EACCES, EINTR};

struct plan plan;
struct record *record;
struct pretence pretend;
long live_allocations;
bool in_run;

static bool armed, has_struck;
static const char *step_function;
static int step, generation;
static struct site passed[512];
static int passed_count;

const char *code_name(int code)
{
    const char *name = strerrorname_np(code);

    return name != NULL ? name : "?";
}

void complain(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(record->complaint, sizeof(record->complaint), format, arguments);
    va_end(arguments);
    /* Nobody reads the record after the explorer itself. */
    if (!in_run)
        (void)fprintf(stderr, "fault: %s\n", record->complaint);
    _exit(1);
}

void arm(const char *function)
{
    step_function = function;
    step++;
    passed_count = 0;
    has_struck = false;
    armed = true;
}

void disarm(void)
{
    armed = false;
}

int current_step(void)
{
    return step;
}

void note_fork(void)
{
    generation++;
    passed_count = 0;
}

void note_sleep(void)
{
    void (*move)(void) = pretend.during_sleep;

    if (!armed || generation > 0 || move == NULL)
        return;
    pretend.during_sleep = NULL;
    armed = false;
    move();
    armed = true;
}

static int count_occurrence(const struct site *site)
{
    for (int i = 0; i < passed_count; i++) {
        if (is_same_place(&passed[i], site) && passed[i].call == site->call)
            return ++passed[i].occurrence;
    }
    if (passed_count == COUNT(passed))
        complain("too many different calls in one step");
    passed[passed_count++] = *site;
    return 0;
}

static void trace(const struct site *site)
{
    int index = atomic_fetch_add(&record->site_count, 1);

    if (index >= COUNT(record->sites))
        complain("too many calls in one scenario");
    record->sites[index] = *site;
}

static bool is_planned(const struct site *site)
{
    return is_same_place(site, &plan.site) && site->call == plan.site.call &&
           site->step == plan.site.step && site->generation == plan.site.generation &&
           site->occurrence == plan.site.occurrence;
}

/* The errno for a call that follows the first fault, or 0. */
static int later_code(const struct site *site)
{
    bool is_second = generation == plan.site.generation && record->calls_after_hit++ == plan.second;

    for (int i = 0; i < CODE_COUNT; i++) {
        int code = fault_codes[i];

        if ((site->can & 1U << i) == 0)
            continue;
        if (plan.manner == TWICE && is_second)
            return code;
        if (plan.manner == LASTING && code == plan.code)
            return code != ENOMEM || (site->can & ALLOCATES) != 0 ? code : 0;
    }
    return 0;
}

static void name_subject(struct hit *hit, int fd, const char *path)
{
    char link[40], *subject = hit->subject;
    ssize_t length = 0;

    (void)snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
    if (fd >= 0 && (path == NULL || *path != '/'))
        length = readlink(link, subject, sizeof(hit->subject) / 2);
    length = length > 0 ? length : 0;
    (void)snprintf(subject + length, sizeof(hit->subject) / 2, "%s%s",
                   length > 0 && path != NULL && *path != '\0' ? "/" : "",
                   path != NULL ? path : "");
}

static bool opens(const struct site *site)
{
    return strncmp(site->call, "open", strlen("open")) == 0;
}

/* A temporary gets a new name at each try, so its directory stands for it. */
static bool are_drafts_in_one_directory(const char *one, const char *other)
{
    return fnmatch(DRAFT, one, FNM_EXTMATCH) == 0 && fnmatch(DRAFT, other, FNM_EXTMATCH) == 0 &&
           strlen(one) == strlen(other) &&
           strncmp(one, other, (size_t)(strrchr(one, '/') - one)) == 0;
}

static void note_second_try(const struct hit *call)
{
    for (int i = 0; i < atomic_load(&record->hit_count); i++) {
        struct hit *hit = &record->hits[i];
        bool is_same_file = strcmp(hit->subject, call->subject) == 0;

        hit->reopened |= is_same_file && opens(&hit->site) && opens(&call->site);
        hit->repeated |= is_same_place(&hit->site, &call->site) &&
                         (is_same_file || are_drafts_in_one_directory(hit->subject, call->subject));
    }
}

static bool is_true_anyway(const struct hit *hit)
{
    return hit->code == EACCES && pretend.truly_denied != NULL &&
           fnmatch(pretend.truly_denied, hit->subject, FNM_EXTMATCH) == 0;
}

static void note_hit(const struct hit *hit)
{
    int index = atomic_load(&record->hit_count);

    /* Any other clean-up must work without memory, descriptors or space. */
    if (has_struck && (pretend.cleanup_needs_resources || hit->code == EIO || hit->code == EACCES ||
                       hit->code == ENOLCK))
        record->hit_cleanup = true;
    has_struck = true;
    if (index == COUNT(record->hits))
        return;
    record->hits[index] = *hit;
    atomic_store(&record->hit_count, index + 1);
}

static const void *caller_of(const void *address)
{
    void *frames[8];
    int saved = errno, count = backtrace(frames, COUNT(frames));

    errno = saved;
    for (int i = 0; i + 1 < count; i++) {
        if (frames[i] == address)
            return frames[i + 1];
    }
    complain("cannot find who called %p", address);
}

bool strikes(const char *call, const void *address, unsigned can, int fd, const char *path)
{
    struct site site = {step_function, call, address, NULL, step, generation, 0, can};

    if (!armed || can == 0)
        return false;
    site.caller = caller_of(address);
    site.occurrence = count_occurrence(&site);
    if (plan.manner == NEVER) {
        if (site.occurrence < MOST_OCCURRENCES)
            trace(&site);
        return false;
    }

    struct hit hit = {site,
                      has_struck          ? later_code(&site)
                      : is_planned(&site) ? plan.code
                                          : 0,
                      "", false, false};
    int saved = errno;

    if (hit.code == 0 && !(has_struck && (opens(&site) || is_same_place(&site, &plan.site))))
        return false;
    name_subject(&hit, fd, path);
    errno = saved;
    if (hit.code == 0 || is_true_anyway(&hit)) {
        note_second_try(&hit);
        return false;
    }
    note_hit(&hit);
    errno = hit.code;
    return true;
}
