/* Installs the filters with libseccomp. */
#include "support/seccomp_filter.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stddef.h>

static bool install(const char *name, int code, const struct scmp_arg_cmp *condition)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool installed = filter != NULL &&
                     seccomp_rule_add_array(filter, SCMP_ACT_ERRNO((unsigned)code),
                                            seccomp_syscall_resolve_name(name),
                                            condition != NULL ? 1 : 0, condition) == 0 &&
                     seccomp_load(filter) == 0;

    seccomp_release(filter);
    return installed;
}

bool refuse_call(const char *name, int code)
{
    return install(name, code, NULL);
}

bool refuse_nameless_files(void)
{
    return install("openat", EOPNOTSUPP, &SCMP_A2(SCMP_CMP_MASKED_EQ, O_TMPFILE, O_TMPFILE));
}

bool refuse_linking_descriptors(void)
{
    return install("linkat", ENOENT, &SCMP_A4(SCMP_CMP_MASKED_EQ, AT_EMPTY_PATH, AT_EMPTY_PATH));
}

bool use_resolver(enum resolver resolver)
{
    switch (resolver) {
    case RESOLVER_KERNEL:
        return true;
    case RESOLVER_WALK_ENOSYS:
        return refuse_call("openat2", ENOSYS);
    case RESOLVER_WALK_EPERM:
        return refuse_call("openat2", EPERM);
    case RESOLVER_OLD_KERNEL:
        return refuse_call("openat2", ENOSYS) && refuse_call("statx", ENOSYS) &&
               refuse_call("renameat2", ENOSYS) && refuse_call("copy_file_range", ENOSYS) &&
               refuse_nameless_files();
    default:
        return false;
    }
}
