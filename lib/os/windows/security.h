/*
 * Owners and DACLs, in the terms of uids and modes.
 *
 * The user's uid is the last number of the SID. The system and the administrators, who can take
 * any file, are uid 0. A mode of 0700 or 0600 stands for a DACL that inherits nothing and lets in
 * none but the owner and uid 0. Any other DACL is 0755 or 0644, and a directory has write bits for
 * the group or others if some, or all, other users can remove what is in it.
 */
#ifndef CBY_OS_WINDOWS_SECURITY_H
#define CBY_OS_WINDOWS_SECURITY_H

#include "os/stat.h"
#include "os/windows/nt.h"

/* The uid of an owner who cannot be read. */
#define CBY_UNKNOWN_UID ((uid_t)-2)

static inline bool cby_mode_is_private(mode_t mode)
{
    return (mode & 077) == 0;
}

/* It points into itself. */
struct cby_private_descriptor {
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL acl;
        BYTE room[256];
    };
};

/* Describes an entry that is the user's alone. Of mode, only the sticky bit counts. */
int cby_describe_private(struct cby_private_descriptor *made, bool is_directory, mode_t mode);

/* Sets the uid and the mode in status, whose type is known. */
int cby_read_security(HANDLE file, struct cby_stat *status);

#endif
