/* Makes and closes a directory handle, and ends an operation on one. */
#include "resolve/handle.h"

#include "base/path.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/removed.h"

#include <stdlib.h>
#include <string.h>

int cby_dir_new(int fd, char *label, const cubby_options *options, cubby_dir **dir,
                cubby_error **error)
{
    cubby_dir *made = label != NULL ? calloc(1, sizeof(*made)) : NULL;

    if (made == NULL) {
        free(label);
        cby_close(&fd);
        return cby_fail_memory(error);
    }
    made->fd = fd;
    made->label = label;
    cby_path_for_message(label);
    made->flags = cby_dir_flags(options);
    made->reporter = options->reporter;
    made->audit = options->audit;
    made->audit_context = options->audit_context;
    atomic_init(&made->lacks, 0);
    if (cby_stat_with_mount(fd, "", &made->status) < 0) {
        int result = cby_dir_fail_errno(error, made, ".", "cannot examine the directory");

        cubby_dir_close(&made);
        return result;
    }
    *dir = made;
    return 0;
}

int cby_dir_bind(cubby_dir *dir, struct cby_binding *binding, char *place, size_t top_length,
                 cubby_error **error)
{
    if (place == NULL)
        return cby_fail_memory(error);
    dir->binding = cby_binding_share(binding);
    dir->place = place;
    dir->top_length = top_length;
    return 0;
}

/* Opens the first length bytes of real. */
static int open_place(struct cby_binding *binding, const char *real, size_t length,
                      const cubby_options *options, cubby_dir **dir, cubby_error **error)
{
    char *place = strndup(real, length);

    if (place == NULL)
        return cby_fail_memory(error);

    int fd = cby_open(place, CBY_O_SEARCH | O_DIRECTORY | O_NOFOLLOW);
    int result =
        fd < 0 ? cby_fail(error, errno, CUBBY_REASON_SYSTEM, place, "cannot open the directory")
               : cby_dir_new(fd, strdup(place), options, dir, error);

    if (result == 0)
        return cby_dir_bind(*dir, binding, place, length, error);
    free(place);
    return result;
}

/* The file was asked for by name, so it may be a mount. */
int cby_dir_open_entrance(struct cby_binding *binding, const char *real,
                          const cubby_options *options, cubby_dir **dir, const char **name,
                          cubby_error **error)
{
    const char *slash = strrchr(real, '/');
    int result = open_place(binding, real, strlen(real), options, dir, error);
    cubby_options for_file = *options;

    *name = NULL;
    if (!cby_error_ignore(error, ENOTDIR) && !cby_error_ignore(error, ENOENT))
        return result;
    *name = slash + 1;
    for_file.flags &= ~(CUBBY_OPTION_FOLLOW_SYMLINKS | CUBBY_OPTION_FOLLOW_ALLOWED);
    for_file.flags |= CUBBY_OPTION_CROSS_MOUNTS;
    return open_place(binding, real, slash > real ? (size_t)(slash - real) : 1, &for_file, dir,
                      error);
}

cubby_options cby_dir_options(const cubby_dir *dir)
{
    return (cubby_options){.reporter = dir->reporter,
                           .flags = dir->flags,
                           .audit = dir->audit,
                           .audit_context = dir->audit_context};
}

void cubby_dir_close(cubby_dir **dir)
{
    if (dir == NULL || *dir == NULL)
        return;
    cby_close(&(*dir)->fd);
    cby_binding_release(&(*dir)->binding);
    free((*dir)->place);
    free((*dir)->label);
    free(*dir);
    *dir = NULL;
}

void cby_dir_explain_missing(const cubby_dir *dir, cubby_error **error)
{
    if (dir != NULL && cubby_error_errno(*error) == ENOENT &&
        (*error)->reason == CUBBY_REASON_SYSTEM && cby_is_removed(dir->fd) > 0) {
        cubby_error_free(error);
        (void)cby_fail_removed(error, dir, ".");
    }
}

int cby_dir_return(const cubby_dir *dir, const char *operation, cubby_error *failure,
                   cubby_error **error)
{
    if (failure == NULL)
        return 0;
    cby_dir_explain_missing(dir, &failure);
    if (dir != NULL && dir->audit != NULL && cby_error_is_refusal(failure))
        dir->audit(dir->audit_context, operation, failure);
    return cby_api_return(dir != NULL ? &dir->reporter : NULL, failure, error);
}
