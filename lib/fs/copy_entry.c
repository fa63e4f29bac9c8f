/* The limits, rules and callbacks that apply to each entry of a copy. */
#include "fs/copy_entry.h"

#include "fs/warn.h"
#include "os/attributes.h"
#include "resolve/deny.h"
#include "resolve/short_names.h"
#include "resolve/windows_names.h"

void cby_copy_audit(const struct cby_copy *copy, const cubby_error *refusal)
{
    if (copy->options->audit != NULL)
        copy->options->audit(copy->options->audit_context, "copy", refusal);
    else if (copy->audited != NULL && copy->audited->audit != NULL)
        copy->audited->audit(copy->audited->audit_context, "copy", refusal);
}

static const char *advice_for(const struct cby_copy *copy, const struct cby_copy_pair *pair,
                              const cubby_error *failure)
{
    if (failure->reason == CUBBY_REASON_HARDLINK)
        return "--allow-hardlinks copies it all the same";
    if (failure->reason == CUBBY_REASON_MOUNT)
        return "--cross-mounts allows that";
    if (pair->is_top)
        return NULL;
    if (failure->reason == CUBBY_REASON_SYMLINK && !copy->keep_links && !CBY_WINDOWS)
        return "--keep-links copies a link that stays inside the tree";
    if ((failure->reason == CUBBY_REASON_SPECIAL ||
         (CBY_WINDOWS && failure->reason == CUBBY_REASON_SYMLINK)) &&
        !copy->skip_unsafe)
        return "--skip-unsafe leaves it out";
    return copy->is_unreadable && !copy->skip_unreadable ? "--skip-unreadable leaves it out" : NULL;
}

int cby_copy_advise(struct cby_copy *copy, const struct cby_copy_pair *pair, int result)
{
    cubby_error *failure = *copy->error;

    if (result == 0)
        return 0;
    copy->is_unreadable = failure->code == EACCES && failure->reason == CUBBY_REASON_SYSTEM;

    const char *advice = advice_for(copy, pair, failure);

    if (advice == NULL)
        return result;
    *copy->error = NULL;
    result = cby_fail(copy->error, failure->code, failure->reason, failure->path, "%s; %s",
                      failure->detail, advice);
    cubby_error_free(&failure);
    return result;
}

/* A limit applies to the whole copy, so it is never skipped. */
int cby_copy_skip(struct cby_copy *copy, int result)
{
    const cubby_error *failure = *copy->error;
    bool is_unreadable = copy->is_unreadable && result == -EACCES;

    copy->is_unreadable = false;
    if (result == 0 || copy->reporter->strict)
        return result;
    if (is_unreadable && copy->skip_unreadable)
        return cby_warn_skipped(copy->reporter, copy->error);
    if (!copy->skip_unsafe || !cby_error_is_refusal(failure) ||
        failure->reason == CUBBY_REASON_LIMIT)
        return result;
    cby_copy_audit(copy, failure);
    return cby_warn_skipped(copy->reporter, copy->error);
}

/* The owner comes last, since what was given away can no longer be changed. */
int cby_copy_stamp(struct cby_copy *copy, int fd, const struct cby_stat *source, bool is_new,
                   const struct cby_entry *entry)
{
    const cubby_options *options = copy->options;

    if (copy->keep_times && cby_set_mtime_fd(fd, source) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot set its time");
    if (is_new && options->has_owner && cby_chown_fd(fd, options->uid, options->gid) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot set its owner");
    return 0;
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

/* A link has no tree to stay inside unless it lies within one. */
static bool is_kept_link(const struct cby_copy *copy, const struct cby_copy_pair *pair,
                         cubby_type type)
{
    return type == CUBBY_TYPE_SYMLINK && copy->keep_links && !pair->is_top;
}

static int examine_source(struct cby_copy *copy, struct cby_copy_pair *pair)
{
    const struct cby_stat *status = &pair->source_status;
    int result = check_rules(copy, &pair->source);

    if (result < 0)
        return result;
    result = cby_entry_status(&pair->source, &pair->source_status, copy->error);
    if (result == 0 && status->type != CUBBY_TYPE_DIRECTORY &&
        !is_kept_link(copy, pair, status->type))
        result = cby_entry_need_file(&pair->source, status->type, copy->error);
    return cby_copy_advise(copy, pair, result);
}

static int examine_destination(struct cby_copy *copy, struct cby_copy_pair *pair)
{
    const struct cby_entry *entry = &pair->destination;
    const struct cby_stat *source = &pair->source_status, *found = &pair->destination_status;
    int result = check_rules(copy, entry);

    if (CBY_WINDOWS && result == 0)
        result = cby_short_name_check(entry, copy->error);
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
    if (source->type != CUBBY_TYPE_DIRECTORY && is_kept_link(copy, pair, found->type))
        return 0;
    return cby_entry_need_file(entry, found->type, copy->error);
}

int cby_copy_examine(struct cby_copy *copy, struct cby_copy_pair *pair)
{
    uint64_t limit = copy->options->limits[CUBBY_LIMIT_ENTRIES];

    copy->audited = pair->source.dir;
    if (copy->entries >= limit)
        return cby_entry_fail(
            copy->error, EFBIG, CUBBY_REASON_LIMIT, &pair->source,
            "the copy would pass its limit of %llu entries; --max-entries raises it",
            (unsigned long long)limit);
    copy->entries++;

    int result = cby_copy_progress(copy, &pair->source);

    if (result == 0)
        result = examine_source(copy, pair);
    return result < 0 ? result : examine_destination(copy, pair);
}
