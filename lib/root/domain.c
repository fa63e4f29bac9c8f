/* A domain is named by the boot, which tells kernels apart, and the device, which tells mounts. */
#include "root/domain.h"

#include "os/file.h"
#include "os/sha256.h"
#include "os/stat.h"
#include "root/entry.h"

#include <stdio.h>
#include <string.h>

int cby_domain_identify(cubby_root *root, cubby_error **error)
{
    char boot[CBY_BOOT_TEXT_SIZE] = "";
    struct cby_stat status;
    const char *source;

    if (root->volume.kind != CBY_VOLUME_FOREIGN)
        return 0;
    /* A hidden boot id is no failure: it gives a domain of its own, which others wait for. */
    if (cby_read_boot_id(boot, sizeof(boot), &source, error) < 0 &&
        !cby_error_ignore(error, ENOENT) && !cby_error_ignore(error, EACCES) &&
        !cby_error_ignore(error, EPERM))
        return cby_error_result(error);
    if (cby_stat_fd(root->fd, &status) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, root->path, "cannot examine the root");
    (void)snprintf(root->domain, sizeof(root->domain), "%.*s:%llx", (int)strcspn(boot, "\n"), boot,
                   (unsigned long long)status.device);
    return 0;
}

/* Nobody adopts or removes a directory without the link, so the name stays ours between the calls.
 */
int cby_domain_mkdir(const cubby_root *root, const char *entry)
{
    char link[CBY_ENTRY_SIZE + sizeof("/" CBY_DOMAIN)];

    if (cby_mkdir_at(root->fd, entry, 0700) < 0)
        return -1;
    (void)snprintf(link, sizeof(link), "%s/" CBY_DOMAIN, entry);
    if (cby_chmod_at(root->fd, entry, 0700) == 0 &&
        cby_symlink_at(root->domain, root->fd, link) == 0)
        return 0;

    int code = errno;

    (void)cby_rmdir_at(root->fd, entry);
    errno = code;
    return -1;
}

/* The name goes first: after a crash, a directory without the link would be a script's for ever. */
int cby_domain_rmdir(const cubby_root *root, const char *entry, int dir)
{
    char temporary[CBY_RANDOM_NAME_SIZE];

    if (cby_root_move_aside(root, entry, temporary) < 0)
        return -1;
    /* Ignore ENOENT: a cleaner in another domain found the temporary first. */
    if (cby_unlink_at(dir, CBY_DOMAIN) == 0 && cby_rmdir_at(root->fd, temporary) == 0)
        return 0;
    return errno == ENOENT ? 0 : -1;
}

int cby_domain_of(const cubby_root *root, int dir)
{
    char target[sizeof(root->domain)];
    ssize_t length = cby_readlink_at(dir, CBY_DOMAIN, target, sizeof(target) - 1);

    /* EINVAL is a script's own file of that name. */
    if (length < 0)
        return cby_is_gone_errno(errno) || errno == EINVAL ? CBY_DOMAIN_NONE : -1;
    target[length] = '\0';
    return strcmp(target, root->domain) == 0 ? CBY_DOMAIN_OURS : CBY_DOMAIN_OTHER;
}

void cby_domain_stamp(const cubby_root *root, char *name)
{
    char digest[CBY_SHA256_HEX_SIZE];

    if (!cby_root_has_domain(root))
        return;
    cby_sha256_hex(root->domain, strlen(root->domain), digest);
    name[0] = CBY_DOMAIN_LETTER;
    for (int i = 0; i < CBY_DOMAIN_DIGITS; i++)
        name[1 + i] = digest[i];
}

bool cby_domain_is_others(const cubby_root *root, const char *name)
{
    char ours[1 + CBY_DOMAIN_DIGITS];

    if (!cby_root_has_domain(root))
        return *name == CBY_DOMAIN_LETTER;
    cby_domain_stamp(root, ours);
    return strncmp(name, ours, sizeof(ours)) != 0;
}
