/* cubby_dir_copy: its operands and options. */
#include "base/options.h"
#include "fs/copy_entry.h"
#include "fs/copy_file.h"
#include "fs/copy_tree.h"
#include "resolve/entry.h"
#include "resolve/lookup.h"

#define KNOWN_FLAGS                                                                                \
    (CUBBY_COPY_NO_REPLACE | CUBBY_COPY_NO_SYNC | CUBBY_COPY_SKIP_UNSAFE | CUBBY_COPY_KEEP_LINKS | \
     CUBBY_COPY_ALLOW_HARDLINKS | CUBBY_COPY_KEEP_TIMES | CUBBY_COPY_SKIP_UNREADABLE)

static int copy_top(struct cby_copy *copy, const struct cby_lookup *from,
                    const struct cby_lookup *to)
{
    struct cby_copy_pair pair = {.source = from->entry, .destination = to->entry, .is_top = true};
    int result = cby_copy_examine(copy, &pair);

    if (result == 0)
        result = cby_lookup_check_write(to, pair.source_status.type, copy->error);
    if (result < 0)
        return result;
    if (pair.source_status.type == CUBBY_TYPE_DIRECTORY)
        return cby_copy_tree(copy, &pair);
    if (to->must_be_directory)
        return cby_entry_fail(copy->error, ENOTDIR, CUBBY_REASON_SYSTEM, &to->entry,
                              "the source is a file, and the destination names the copy itself");
    return cby_copy_file(copy, &pair);
}

/* The audited handle may be a lookup's own, so this must come before the lookups are closed. */
static void audit_if_refused(const struct cby_copy *copy, int result)
{
    if (result < 0 && cby_error_is_refusal(*copy->error))
        cby_copy_audit(copy, *copy->error);
}

static void copy_to(struct cby_copy *copy, const struct cby_lookup *from, cubby_dir *to,
                    const char *destination)
{
    struct cby_lookup lookup;
    int result = cby_lookup_open(&lookup, to, destination, CBY_FOLLOW_ALLOWED, copy->error);

    copy->audited = to;
    audit_if_refused(copy, result == 0 ? copy_top(copy, from, &lookup) : result);
    cby_lookup_close(&lookup);
}

static void copy_paths(struct cby_copy *copy, cubby_dir *from, const char *source, cubby_dir *to,
                       const char *destination)
{
    struct cby_lookup lookup;
    int result = cby_lookup_open(&lookup, from, source, CBY_FOLLOW_ALLOWED, copy->error);

    audit_if_refused(copy, result);
    if (result == 0)
        copy_to(copy, &lookup, to, destination);
    cby_lookup_close(&lookup);
}

static int check_options(const cubby_options *options, cubby_error **error)
{
    if (!CBY_WINDOWS || !options->has_owner)
        return 0;
    return cby_fail(error, ENOTSUP, CUBBY_REASON_SYSTEM, NULL,
                    "a copy cannot be given an owner on Windows, which has no uid and gid");
}

int cubby_dir_copy(cubby_dir *from, const char *source, cubby_dir *to, const char *destination,
                   uint64_t flags, const cubby_options *options, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_copy copy = {
        .options = cby_options_or_defaults(options),
        .replace = (flags & CUBBY_COPY_NO_REPLACE) == 0,
        .sync = (flags & CUBBY_COPY_NO_SYNC) == 0,
        .skip_unsafe = (flags & CUBBY_COPY_SKIP_UNSAFE) != 0,
        .skip_unreadable = (flags & CUBBY_COPY_SKIP_UNREADABLE) != 0,
        .keep_links = (flags & CUBBY_COPY_KEEP_LINKS) != 0,
        .keep_times = (flags & CUBBY_COPY_KEEP_TIMES) != 0,
        .allow_hardlinks = (flags & CUBBY_COPY_ALLOW_HARDLINKS) != 0,
        .audited = from,
        .error = &failure,
    };
    struct cby_reporter reporter = copy.options->reporter;

    /* Options that were made only to set a limit must not take the handle's reporter away. */
    if (from != NULL && reporter.report == NULL)
        reporter = from->reporter;
    reporter.strict = copy.options->reporter.strict || (from != NULL && from->reporter.strict);
    copy.reporter = &reporter;
    if (cby_check_flags(flags, KNOWN_FLAGS, &failure) == 0 && cby_require(&failure, from) == 0 &&
        cby_require(&failure, to) == 0 && check_options(copy.options, &failure) == 0)
        copy_paths(&copy, from, source, to, destination);
    cby_dir_explain_missing(from, &failure);
    cby_dir_explain_missing(to, &failure);
    return cby_api_return(&reporter, failure, error);
}
