/*
 * Matches patterns. tests/proofs holds the model that this is tested against.
 *
 * After a mismatch, only the latest star takes more, since it can absorb whatever an earlier one
 * could. So no byte of the path meets a step of the pattern twice, and nothing recurses.
 */
#include "policy/glob.h"

#include "base/utf8.h"

#include <string.h>

#define NO_MATCH SIZE_MAX

static bool accepts(const struct cby_glob_step *step, unsigned char byte)
{
    return step->kind != CBY_GLOB_END && (step->set[byte / 8] >> (byte % 8) & 1) != 0;
}

/*
 * Returns the step after this name's, or NULL. Spellings of a name beyond ASCII differ in length,
 * so there a folded '?' stands for any bytes.
 */
static const struct cby_glob_step *match_name(const struct cby_glob_step *step, const char *name,
                                              size_t length)
{
    const struct cby_glob_step *retry = NULL;
    size_t at = 0, retry_at = 0;
    bool is_ascii = cby_is_ascii(name, length);

    for (;;) {
        if (step->kind == CBY_GLOB_STAR || (step->kind == CBY_GLOB_CHARACTER && !is_ascii)) {
            retry = ++step;
            retry_at = at;
        } else if (at == length) {
            return step->kind == CBY_GLOB_END ? step + 1 : NULL;
        } else if (accepts(step, (unsigned char)name[at])) {
            step++, at++;
        } else if (retry != NULL) {
            step = retry;
            at = ++retry_at;
        } else {
            return NULL;
        }
    }
}

/* Where the name after the one at this offset starts; length + 1 after the last. */
static size_t next_name(const char *path, size_t length, size_t at)
{
    const char *slash = memchr(path + at, '/', length - at);

    return (slash != NULL ? (size_t)(slash - path) : length) + 1;
}

/*
 * Matches the steps before stop with all of path, or else with as few of its first names as can be.
 * Returns the offset of the next name.
 */
static size_t match_names(const struct cby_glob_step *step, const struct cby_glob_step *stop,
                          const char *path, size_t length, bool all)
{
    const struct cby_glob_step *retry = NULL;
    size_t at = 0, retry_at = 0;

    for (;;) {
        while (step != stop && step->kind == CBY_GLOB_NAMES) {
            retry = ++step;
            retry_at = at;
        }
        if (step == stop && (!all || at > length))
            return at;
        if (at > length)
            return NO_MATCH;

        size_t next = next_name(path, length, at);

        step = step != stop ? match_name(step, path + at, next - 1 - at) : NULL;
        at = next;
        if (step == NULL && retry == NULL)
            return NO_MATCH;
        if (step == NULL) {
            step = retry;
            at = retry_at = next_name(path, length, retry_at);
        }
    }
}

enum cby_cover cby_glob_cover(const struct cby_glob *glob, const char *path, size_t length)
{
    size_t next = match_names(glob->steps, glob->steps + glob->count, path, length, false);

    if (next == NO_MATCH)
        return CBY_COVER_NONE;
    return glob->directories_only && next > length ? CBY_COVER_DIRECTORY : CBY_COVER_ALL;
}

uint64_t cby_glob_progress(const struct cby_glob *glob, const char *path, size_t length)
{
    const struct cby_glob_step *end = glob->steps + glob->count;
    uint64_t progress = 0, bit = 1;

    for (const struct cby_glob_step *stop = glob->steps; stop != end;) {
        if ((stop++)->kind != CBY_GLOB_END)
            continue;
        while (stop != end && stop->kind == CBY_GLOB_NAMES)
            stop++;
        if ((stop != end || glob->directories_only) &&
            match_names(glob->steps, stop, path, length, true) != NO_MATCH)
            progress |= bit;
        bit <<= 1;
    }
    return progress;
}
