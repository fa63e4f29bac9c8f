/* Copies one symlink. */
#include "fs/copy_link.h"

#include "fs/tempfile.h"
#include "os/attributes.h"
#include "os/file.h"

#include <stdlib.h>

static int make(struct cby_copy *copy, const struct cby_copy_pair *pair, const char *target,
                int dir)
{
    const struct cby_entry *entry = &pair->destination;
    const cubby_options *options = copy->options;

    if (cby_symlink_at(target, dir, entry->name) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot make the link");
    if (copy->keep_times && cby_set_mtime_at(dir, entry->name, &pair->source_status) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot set its time");
    if (options->has_owner && cby_chown_at(dir, entry->name, options->uid, options->gid) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot set its owner");
    return 0;
}

/*
 * A link cannot be opened, so it is changed by name. It is made in a private directory, where no
 * other user can give that name to a file of their choice, and then moved into place.
 */
static int make_aside(struct cby_copy *copy, const struct cby_copy_pair *pair, const char *target)
{
    const struct cby_entry *entry = &pair->destination;
    struct cby_tempfile aside;
    int result = cby_tempfile_mkdir(&aside, entry, 0700, copy->error);

    if (result == 0)
        result = make(copy, pair, target, aside.fd);
    if (result == 0 && cby_rename_at(aside.fd, entry->name, entry->parent, entry->name) < 0)
        result = cby_entry_fail_errno(copy->error, entry, "cannot put it in place");
    cby_tempfile_close(&aside, entry);
    return result;
}

/* The target is read once, so what is proved is what is written. */
int cby_copy_link(struct cby_copy *copy, const struct cby_copy_pair *pair,
                  const struct cby_link_place *place)
{
    bool is_plain = pair->destination_status.type == CBY_TYPE_NONE && !copy->keep_times &&
                    !copy->options->has_owner;
    char *target = NULL;

    copy->audited = pair->source.dir;
    if (CBY_WINDOWS)
        return cby_entry_fail(copy->error, ENOTSUP, CUBBY_REASON_SYMLINK, &pair->source,
                              "cubby makes no links on Windows; --skip-unsafe leaves it out");

    int result = cby_entry_readlink(&pair->source, &target, copy->error);

    if (result == 0)
        result = cby_link_prove(place, &pair->source, target, copy->error);
    if (result == 0)
        result = is_plain ? make(copy, pair, target, pair->destination.parent)
                          : make_aside(copy, pair, target);
    free(target);
    return result;
}
