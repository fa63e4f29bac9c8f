/* Making an owner-only DACL, and judging any DACL. */
#include "os/windows/security.h"

#include "os/windows/token.h"

/* Each of these lets its holder remove another user's entry from a directory. */
#define REPLACING (FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER | GENERIC_ALL)
#define LARGEST_DESCRIPTOR 0x20000

/* An entry for the SID that nobody has grants nothing. It stands for the sticky bit. */
static const SID nobody = {SID_REVISION, 1, {SECURITY_NULL_SID_AUTHORITY}, {SECURITY_NULL_RID}};

int cby_describe_private(struct cby_private_descriptor *made, bool is_directory, mode_t mode)
{
    DWORD inherited_by = is_directory ? OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE : 0;
    SECURITY_DESCRIPTOR *descriptor = &made->descriptor;
    PSID user = cby_user_sid();

    if (user == NULL)
        return -1;
    if (InitializeAcl(&made->acl, sizeof(made->room), ACL_REVISION) &&
        AddAccessAllowedAceEx(&made->acl, ACL_REVISION, inherited_by, FILE_ALL_ACCESS, user) &&
        (!is_directory || (mode & S_ISVTX) == 0 ||
         AddAccessAllowedAce(&made->acl, ACL_REVISION, SYNCHRONIZE, (PSID)&nobody)) &&
        InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorOwner(descriptor, user, FALSE) &&
        SetSecurityDescriptorDacl(descriptor, TRUE, &made->acl, FALSE) &&
        SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED))
        return 0;
    return cby_win32_fail();
}

static bool is_everyone(PSID sid)
{
    return IsWellKnownSid(sid, WinWorldSid) || IsWellKnownSid(sid, WinAuthenticatedUserSid) ||
           IsWellKnownSid(sid, WinBuiltinUsersSid) || IsWellKnownSid(sid, WinInteractiveSid);
}

static bool is_owner_or_superuser(PSID sid, PSID owner)
{
    return EqualSid(sid, owner) || cby_sid_is_superuser(sid) ||
           IsWellKnownSid(sid, WinCreatorOwnerSid) ||
           IsWellKnownSid(sid, WinCreatorOwnerRightsSid) ||
           (cby_uid_of(owner) == cby_uid_of(cby_user_sid()) && EqualSid(sid, cby_user_sid()));
}

/* An app container needs its user's access as well as its own, so it is no other user. */
static bool is_app_container(PSID sid)
{
    static const SID_IDENTIFIER_AUTHORITY packages = {{0, 0, 0, 0, 0, 15}};

    return memcmp(GetSidIdentifierAuthority(sid), &packages, sizeof(packages)) == 0;
}

/* The bits that one entry adds to 0700. An entry that denies is not counted on. */
static mode_t bits_of(const ACCESS_ALLOWED_ACE *ace, PSID owner)
{
    BYTE type = ace->Header.AceType;
    PSID sid = (PSID)&ace->SidStart;

    if (type == ACCESS_DENIED_ACE_TYPE || type == ACCESS_DENIED_CALLBACK_ACE_TYPE)
        return 0;
    if (type != ACCESS_ALLOWED_ACE_TYPE && type != ACCESS_ALLOWED_CALLBACK_ACE_TYPE)
        return 075;
    if (EqualSid(sid, (PSID)&nobody))
        return ace->Mask == SYNCHRONIZE ? S_ISVTX : 0;
    if (is_owner_or_superuser(sid, owner))
        return 0;
    if ((ace->Mask & REPLACING) == 0 || (ace->Header.AceFlags & INHERIT_ONLY_ACE) != 0 ||
        is_app_container(sid))
        return 055;
    return is_everyone(sid) ? 077 : 075;
}

static mode_t directory_mode(PSECURITY_DESCRIPTOR descriptor, PSID owner)
{
    SECURITY_DESCRIPTOR_CONTROL control;
    BOOL is_present, is_default;
    DWORD revision;
    ACL *acl = NULL;
    void *ace;

    if (!GetSecurityDescriptorDacl(descriptor, &is_present, &acl, &is_default) || !is_present ||
        acl == NULL || !GetSecurityDescriptorControl(descriptor, &control, &revision))
        return 0777;

    mode_t mode = (control & SE_DACL_PROTECTED) != 0 || cby_is_wine() ? 0700 : 0755;

    for (DWORD i = 0; i < acl->AceCount; i++)
        mode |= GetAce(acl, i, &ace) ? bits_of(ace, owner) : 077;
    return cby_mode_is_private(mode) ? mode : mode & 0777;
}

static void judge(PSECURITY_DESCRIPTOR descriptor, struct cby_stat *status)
{
    PSID owner = NULL;
    BOOL is_default;

    if (!GetSecurityDescriptorOwner(descriptor, &owner, &is_default) || owner == NULL)
        return;
    status->uid = cby_uid_of(owner);
    status->mode = directory_mode(descriptor, owner);
}

static bool fetch(HANDLE file, void *descriptor, DWORD size)
{
    return GetKernelObjectSecurity(file, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                   descriptor, size, &size);
}

static int read_descriptor(HANDLE file, struct cby_stat *status)
{
    DWORD small[256];
    void *descriptor = small;
    bool is_read = fetch(file, small, sizeof(small));

    if (!is_read && GetLastError() == ERROR_INSUFFICIENT_BUFFER) {
        descriptor = malloc(LARGEST_DESCRIPTOR);
        if (descriptor == NULL)
            return -1;
        is_read = fetch(file, descriptor, LARGEST_DESCRIPTOR);
    }

    int result = is_read ? 0 : cby_win32_fail();

    if (is_read)
        judge(descriptor, status);
    if (descriptor != small)
        free(descriptor);
    return result;
}

/* An owner who cannot be read is nobody's, so no check of a root passes by mistake. */
int cby_read_security(HANDLE file, struct cby_stat *status)
{
    status->uid = CBY_UNKNOWN_UID;
    status->mode = 0755;
    if (cby_user_sid() == NULL ||
        (read_descriptor(file, status) < 0 && errno != EACCES && errno != ENOTSUP))
        return -1;
    if (status->type != CUBBY_TYPE_DIRECTORY)
        status->mode &= 0644;
    return 0;
}
