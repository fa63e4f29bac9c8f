/* Reads the process's token, once. */
#include "os/windows/token.h"

static struct {
    union {
        TOKEN_USER token;
        BYTE room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    union {
        TOKEN_OWNER token;
        BYTE room[sizeof(TOKEN_OWNER) + SECURITY_MAX_SID_SIZE];
    } owner;
} self;

static BOOL CALLBACK read_token(INIT_ONCE *once, void *parameter, void **context)
{
    HANDLE token = NULL;
    DWORD size;
    bool is_read = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                   GetTokenInformation(token, TokenUser, &self.user, sizeof(self.user), &size) &&
                   GetTokenInformation(token, TokenOwner, &self.owner, sizeof(self.owner), &size);

    (void)once, (void)parameter, (void)context;
    if (!is_read)
        (void)cby_win32_fail();
    cby_nt_close(&token);
    return is_read;
}

PSID cby_user_sid(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;

    return InitOnceExecuteOnce(&once, read_token, NULL, NULL) ? self.user.token.User.Sid : NULL;
}

static uid_t last_number(PSID sid)
{
    UCHAR count = *GetSidSubAuthorityCount(sid);

    return count > 0 ? *GetSidSubAuthority(sid, count - 1U) : 0;
}

bool cby_sid_is_superuser(PSID sid)
{
    static const struct {
        BYTE revision, count;
        SID_IDENTIFIER_AUTHORITY authority;
        DWORD numbers[6];
    } installer = {SID_REVISION,
                   6,
                   {SECURITY_NT_AUTHORITY},
                   {80, 956008885, 3418522649, 1831038044, 1853292631, 2271478464}};

    return IsWellKnownSid(sid, WinLocalSystemSid) ||
           IsWellKnownSid(sid, WinBuiltinAdministratorsSid) || EqualSid(sid, (PSID)&installer);
}

/* What an elevated process makes belongs to the administrators, so to that process they are "you".
 */
uid_t cby_uid_of(PSID owner)
{
    uid_t user = last_number(self.user.token.User.Sid), other = last_number(owner);

    if (EqualSid(owner, self.user.token.User.Sid))
        return user;
    if (cby_sid_is_superuser(owner))
        return EqualSid(owner, self.owner.token.Owner) ? user : 0;
    /* Another domain numbers its users alike. */
    return other == user || other == 0 ? other ^ 0x80000000U : other;
}
