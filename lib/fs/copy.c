/* cubby_dir_copy: its operands, and the rules that apply to each entry. */
#include "fs/copy.h"

#include "resolve/deny.h"
#include "resolve/resolver.h"
#include "resolve/windows_names.h"

#define KNOWN_FLAGS (CUBBY_COPY_NO_REPLACE | CUBBY_COPY_NO_SYNC | CUBBY_COPY_SKIP_UNSAFE)

static void audit(const struct cby_copy *copy, const cubby_error *refusal)
{
    if (copy->options->audit != NULL)
        copy->options->audit(copy->options->audit_context, "copy", refusal);
    else if (copy->audited != NULL && copy->audited->audit != NULL)
        copy->audited->audit(copy->audited->audit_context, "copy", refusal);
}

/* A limit is on the whole copy, so there is no carrying on past it. */
int cby_copy_skip(struct cby_copy *copy, int result)
{
    cubby_error *refusal = *copy->error;

    if (result == 0 || !copy->skip_unsafe || copy->reporter->strict ||
        !cby_error_is_refusal(refusal) || refusal->reason == CUBBY_REASON_LIMIT)
        return result;
    audit(copy, refusal);
    *copy->error = NULL;
    result = cby_warn(copy->reporter, copy->error, refusal->reason, refusal->path, "skipped: %s",
                      refusal->detail);
    cubby_error_free(&refusal);
    return result;
}

int cby_copy_progress(struct cby_copy *copy, const struct cby_entry *source)
{
    const cubby_options *options = copy->options;

    if (options->progress == NULL ||
        options->progress(options->progress_context, copy->entries, copy->bytes))
        return 0;
    return cby_entry_fail(copy->error, ECANCELED, CUBBY_REASON_SYSTEM, source,
                          "the copy was cancelled");
}

static int check_rules(struct cby_copy *copy, const struct cby_entry *entry)
{
    int result = cby_deny_check(entry->dir, entry->path, copy->error);

    copy->audited = entry->dir;
    return result < 0 ? result : cby_windows_names_check(entry->dir, entry->path, copy->error);
}

static int examine_source(struct cby_copy *copy, struct cby_copy_pair *pair)
{
    int result = check_rules(copy, &pair->source);

    if (result == 0)
        result = cby_entry_status(&pair->source, &pair->source_status, copy->error);
    if (result < 0 || pair->source_status.type == CUBBY_TYPE_DIRECTORY)
        return result;
    return cby_entry_need_file(&pair->source, pair->source_status.type, copy->error);
}

static int examine_destination(struct cby_copy *copy, struct cby_copy_pair *pair)
{
    const struct cby_entry *entry = &pair->destination;
    const struct cby_stat *source = &pair->source_status, *found = &pair->destination_status;
    int result = check_rules(copy, entry);

    if (result == 0 && source->type != CUBBY_TYPE_DIRECTORY)
        result = cby_deny_check_ancestor(entry->dir, entry->path, copy->error);
    if (result == 0 && !pair->in_tempdir)
        result = cby_entry_probe(entry, &pair->destination_status, copy->error);
    if (result < 0 || found->type == CBY_TYPE_NONE)
        return result;
    if (!copy->replace)
        return cby_entry_fail(copy->error, EEXIST, CUBBY_REASON_SYSTEM, entry,
                              "it is not replaced");
    if (found->type == CUBBY_TYPE_DIRECTORY && source->type != CUBBY_TYPE_DIRECTORY)
        return cby_entry_fail(copy->error, EISDIR, CUBBY_REASON_SYSTEM, entry,
                              "a file cannot replace it; the destination names the copy itself");
    if (source->type == CUBBY_TYPE_DIRECTORY &&
        (found->type == CUBBY_TYPE_DIRECTORY || found->type == CUBBY_TYPE_FILE))
        return cby_entry_need_directory(entry, found->type, copy->error);
    return cby_entry_need_file(entry, found->type, copy->error);
}

int cby_copy_examine(struct cby_copy *copy, struct cby_copy_pair *pair)
{
    uint64_t limit = copy->options->limits[CUBBY_LIMIT_ENTRIES];

    copy->audited = pair->source.dir;
    if (copy->entries >= limit)
        return cby_entry_fail(copy->error, EFBIG, CUBBY_REASON_LIMIT, &pair->source,
                              "the copy would pass its limit of %llu entries",
                              (unsigned long long)limit);
    copy->entries++;

    int result = cby_copy_progress(copy, &pair->source);

    if (result == 0)
        result = examine_source(copy, pair);
    return result < 0 ? result : examine_destination(copy, pair);
}

static int copy_top(struct cby_copy *copy, const struct cby_lookup *from,
                    const struct cby_lookup *to)
{
    struct cby_copy_pair pair = {.source = from->entry, .destination = to->entry};
    int result = cby_copy_examine(copy, &pair);

    if (result < 0)
        return result;
    if (pair.source_status.type == CUBBY_TYPE_DIRECTORY)
        return cby_copy_tree(copy, &pair);
    if (to->must_be_directory)
        return cby_entry_fail(copy->error, ENOTDIR, CUBBY_REASON_SYSTEM, &to->entry,
                              "the source is a file, and the destination names the copy itself");
    return cby_copy_file(copy, &pair, true);
}

static int copy_paths(struct cby_copy *copy, cubby_dir *from, const char *source, cubby_dir *to,
                      const char *destination)
{
    struct cby_lookup source_lookup, destination_lookup;
    int result = cby_lookup_open(&source_lookup, from, source, CBY_FOLLOW_NONE, copy->error);

    if (result == 0) {
        copy->audited = to;
        result =
            cby_lookup_open(&destination_lookup, to, destination, CBY_FOLLOW_NONE, copy->error);
        if (result == 0)
            result = copy_top(copy, &source_lookup, &destination_lookup);
        cby_lookup_close(&destination_lookup);
    }
    cby_lookup_close(&source_lookup);
    return result;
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
        cby_require(&failure, to) == 0 && copy_paths(&copy, from, source, to, destination) < 0 &&
        cby_error_is_refusal(failure))
        audit(&copy, failure);
    return cby_api_return(&reporter, failure, error);
}
