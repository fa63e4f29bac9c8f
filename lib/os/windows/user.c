/* The user, and the folder for that user's data on this machine. */
#include "os/user.h"

#include "os/windows/security.h"
#include "os/windows/text.h"
#include "os/windows/token.h"

typedef HRESULT WINAPI find_folder_fn(const GUID *id, DWORD flags, HANDLE token, WCHAR **path);

/* FOLDERID_LocalAppData. */
static const GUID local_data = {
    0xf1b32785, 0x6fba, 0x4fcf, {0x9d, 0x55, 0x7b, 0x8e, 0x7f, 0x15, 0x70, 0x91}};
/* KF_FLAG_NO_PACKAGE_REDIRECTION: an app container would get a folder of its own. Wine refuses it.
 */
#define NOT_THE_PACKAGES 0x00010000

uid_t cby_effective_uid(void)
{
    return cby_user_sid() != NULL ? cby_uid_of(cby_user_sid()) : CBY_UNKNOWN_UID - 1;
}

/* The shell's libraries are slow to load, and most calls of cubby need none. */
static void (*load(const WCHAR *library, const char *name))(void)
{
    HMODULE module = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);

    return module != NULL ? (void (*)(void))GetProcAddress(module, name) : NULL;
}

/* Without a token, the answer would depend on this process's USERPROFILE. */
int cby_passwd_home(uid_t uid, char **home)
{
    find_folder_fn *find = (find_folder_fn *)load(L"shell32.dll", "SHGetKnownFolderPath");
    void(WINAPI * release)(void *) = (void(WINAPI *)(void *))load(L"combase.dll", "CoTaskMemFree");
    HANDLE token = NULL;
    WCHAR *path = NULL;

    (void)uid;
    *home = NULL;
    if (find == NULL || release == NULL ||
        !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_IMPERSONATE | TOKEN_DUPLICATE,
                          &token))
        return cby_win32_fail();

    HRESULT result = find(&local_data, cby_is_wine() ? 0 : NOT_THE_PACKAGES, token, &path);

    SetLastError(HRESULT_CODE(result));
    if (SUCCEEDED(result))
        *home = cby_to_mapped_path(path);
    else
        (void)cby_win32_fail();
    release(path);
    cby_nt_close(&token);
    return *home != NULL ? 0 : -1;
}
