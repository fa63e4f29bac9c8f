/* Flags. O_EXCL picks the one winner. */
#include "sync/flag.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/stat.h"
#include "os/temp_dir.h"
#include "root/entry.h"

/* Cleaners such as systemd-tmpfiles spare a sticky file. */
#define FLAG_MODE (CBY_STICKY_FILE | 0600)

/* Undoes the umask, and keeps cleaners away. */
static int finish(const cubby_root *root, const char *entry, int fd, cubby_error **error)
{
    if (cby_chmod_fd(fd, FLAG_MODE) == 0 && cby_keep_from_cleaner(fd) == 0)
        return 1;

    int result = cby_root_fail_errno(root, entry, "set its mode", error);

    /* Remove the flag. Left in place, every later caller would lose and none would have won. */
    (void)cby_unlink_at(root->fd, entry);
    return result;
}

int cby_flag_file_exists(const cubby_root *root, const char *entry, cubby_error **error)
{
    struct cby_stat status;

    return cby_root_find(root, entry, CUBBY_TYPE_FILE, &status, error);
}

int cby_flag_file_create(const cubby_root *root, const char *entry, cubby_error **error)
{
    for (;;) {
        int fd = cby_open_at(root->fd, entry, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW, FLAG_MODE);

        if (fd >= 0) {
            int result = finish(root, entry, fd, error);

            cby_close(&fd);
            return result;
        }
        if (errno != EEXIST)
            return cby_root_fail_open(root, entry, CUBBY_TYPE_FILE, "make it", error);

        int found = cby_flag_file_exists(root, entry, error);

        if (found != 0)
            return found < 0 ? found : 0;
    }
}

static int flag_call(int (*operation)(const cubby_root *, const char *, cubby_error **),
                     cubby_root *root, const char *name, bool *answer, cubby_error **error)
{
    cubby_error *failure = NULL;
    char entry[CBY_ENTRY_SIZE];

    if (cby_require(&failure, answer) == 0)
        *answer = cby_require(&failure, root) == 0 &&
                  cby_name_entry(entry, name, CBY_SUFFIX_FLAG, &failure) == 0 &&
                  operation(root, entry, &failure) > 0;
    return cby_root_return(root, failure, error);
}

int cubby_flag_set(cubby_root *root, const char *name, bool *won, cubby_error **error)
{
    return flag_call(cby_flag_file_create, root, name, won, error);
}

int cubby_flag_test(cubby_root *root, const char *name, bool *is_set, cubby_error **error)
{
    return flag_call(cby_flag_file_exists, root, name, is_set, error);
}

int cubby_flag_clear(cubby_root *root, const char *name, cubby_error **error)
{
    cubby_error *failure = NULL;
    char entry[CBY_ENTRY_SIZE];

    if (cby_require(&failure, root) == 0 &&
        cby_name_entry(entry, name, CBY_SUFFIX_FLAG, &failure) == 0)
        (void)cby_root_remove(root, entry, CUBBY_TYPE_FILE, &failure);
    return cby_root_return(root, failure, error);
}
