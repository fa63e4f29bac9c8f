/* Mapping Windows's paths, and back. */
#include "base/windows_path.h"

#include <string.h>

#define UNC "/UNC:"
#define UNC_LENGTH (sizeof(UNC) - 1)
#define VERBATIM_LENGTH (sizeof("//?/") - 1)

static bool has_drive(const char *path)
{
    return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':';
}

static bool starts_with(const char *path, const char *start)
{
    return strncmp(path, start, strlen(start)) == 0;
}

static bool has_share(const char *server)
{
    size_t length = strcspn(server, "/");

    return length > 0 && server[length] == '/' && server[length + 1] != '\0' &&
           server[length + 1] != '/' && !starts_with(server, "./") && !starts_with(server, "?/");
}

/* Puts start in place of the first `dropped` bytes. */
static void replace_start(char *path, size_t *length, size_t dropped, const char *start)
{
    size_t added = strlen(start);

    memmove(path + added, path + dropped, *length - dropped + 1);
    for (size_t i = 0; i < added; i++)
        path[i] = start[i];
    *length = *length - dropped + added;
}

static enum cby_windows_form map_start(char *path, size_t *length)
{
    bool is_verbatim = starts_with(path, "//?/");
    const char *drive = is_verbatim ? path + VERBATIM_LENGTH : path;
    const char *to_server = is_verbatim ? "//?/UNC/" : "//";

    if (has_drive(drive) && drive[2] == '/') {
        replace_start(path, length, (size_t)(drive - path), "/");
        path[1] &= ~0x20;
    } else if (starts_with(path, to_server) && has_share(path + strlen(to_server))) {
        replace_start(path, length, strlen(to_server), UNC "/");
    } else if (starts_with(path, "//") || starts_with(path, "/?\?/")) {
        return CBY_WINDOWS_DEVICE;
    } else {
        return *path == '/' || has_drive(path) ? CBY_WINDOWS_PARTIAL : CBY_WINDOWS_RELATIVE;
    }
    return is_verbatim ? CBY_WINDOWS_VERBATIM : CBY_WINDOWS_ABSOLUTE;
}

enum cby_windows_form cby_windows_path_map(const char *path, size_t length, char *mapped,
                                           size_t *mapped_length)
{
    for (size_t i = 0; i < length; i++)
        mapped[i] = (char)(path[i] == '\\' ? '/' : path[i]);
    mapped[length] = '\0';

    enum cby_windows_form form = map_start(mapped, &length);

    if (mapped_length != NULL)
        *mapped_length = length;
    return form;
}

void cby_windows_path_unmap(char *path, char separator)
{
    size_t length = strlen(path);

    if (starts_with(path, UNC "/"))
        replace_start(path, &length, UNC_LENGTH, "/");
    else if (*path == '/' && has_drive(path + 1) && length == 3)
        memcpy(path, (char[]){path[1], ':', '/'}, 3);
    else if (*path == '/' && has_drive(path + 1) && path[3] == '/')
        replace_start(path, &length, 1, "");
    else if (!has_drive(path) && !starts_with(path, "\\\\"))
        return;
    for (char *at = path; (at = strpbrk(at, "/\\")) != NULL; at++)
        *at = separator;
}

bool cby_windows_is_share(const char *mapped)
{
    return starts_with(mapped, UNC);
}

size_t cby_windows_volume_length(const char *mapped)
{
    size_t length = 0;

    for (int names = cby_windows_is_share(mapped) ? 3 : 1; names > 0 && mapped[length] == '/';
         names--)
        length += 1 + strcspn(mapped + length + 1, "/");
    return length;
}

const char *cby_windows_path_show(const char *path, char buffer[static CBY_SHOWN_SIZE])
{
    size_t size = strlen(path) + 1;

    if (size > CBY_SHOWN_SIZE)
        return path;
    cby_windows_path_unmap(memcpy(buffer, path, size), '/');
    return buffer;
}
