/* The limits, rules and callbacks that apply to each entry of a copy. */
#include "fs/copy_entry.h"

#include "resolve/deny.h"
#include "resolve/windows_names.h"

void cby_copy_audit(const struct cby_copy *copy, const cubby_error *refusal)
{
    if (copy->options->audit != NULL)
        copy->options->audit(copy->options->audit_context, "copy", refusal);
    else if (copy->audited != NULL && copy->audited->audit != NULL)
        copy->audited->audit(copy->audited->audit_context, "copy", refusal);
}

/* A limit applies to the whole copy, so it is never skipped. */
int cby_copy_skip(struct cby_copy *copy, int result)
{
    cubby_error *refusal = *copy->error;

    if (result == 0 || !copy->skip_unsafe || copy->reporter->strict ||
        !cby_error_is_refusal(refusal) || refusal->reason == CUBBY_REASON_LIMIT)
        return result;
    cby_copy_audit(copy, refusal);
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
    int result = cby_deny_check(entry->dir, entry->path, CBY_TYPE_NONE, copy->error);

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

    if (result == 0 && source->type == CUBBY_TYPE_DIRECTORY)
        result = cby_deny_check_write(entry->dir, entry->path, source->type, copy->error);
    else if (result == 0)
        result = cby_deny_check_replace(entry->dir, entry->path, source->type, copy->error);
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
