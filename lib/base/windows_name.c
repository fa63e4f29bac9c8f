/* Recognises names that Windows takes for a device, a stream or another name, or cannot store. */
#include "base/windows_name.h"

#include "base/utf8.h"
#include "base/windows_path.h"

#include <string.h>

/* Compares in ASCII whatever the locale. word is in upper case. */
static bool spells(const char *name, size_t length, const char *word)
{
    if (length != strlen(word))
        return false;
    for (size_t i = 0; i < length; i++) {
        if ((name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]) != word[i])
            return false;
    }
    return true;
}

/* Windows counts the superscripts 1, 2 and 3 as digits. */
static bool is_port_number(const char *text, size_t length)
{
    if (length == 1)
        return *text >= '0' && *text <= '9';
    return length == 2 && text[0] == '\xc2' && strchr("\xb9\xb2\xb3", text[1]) != NULL;
}

/* An extension, and spaces before it, make no difference: "nul .txt" is NUL. */
static bool is_device(const char *name)
{
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"};
    size_t stem = strcspn(name, "./");

    while (stem > 0 && name[stem - 1] == ' ')
        stem--;
    for (size_t i = 0; i < sizeof(devices) / sizeof(*devices); i++) {
        if (spells(name, stem, devices[i]))
            return true;
    }
    return stem > 3 && (spells(name, 3, "COM") || spells(name, 3, "LPT")) &&
           is_port_number(name + 3, stem - 3);
}

const char *cby_windows_name_fault(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)name[i] < ' ' || strchr("<>:\"\\|?*", name[i]) != NULL)
            return "holds a character that is reserved";
    }
    if (name[length - 1] == '.' || name[length - 1] == ' ')
        return "ends in a dot or a space, which is dropped";
    return is_device(name) ? "is a device" : NULL;
}

/* SIZE_MAX for what is not UTF-8. */
static size_t count_characters(const char *text, size_t length)
{
    size_t count = 0;
    uint32_t character;

    for (size_t at = 0, size; at < length; at += size, count++) {
        size = cby_utf8_decode((const unsigned char *)text + at, length - at, &character);
        if (size == 0)
            return SIZE_MAX;
    }
    return count;
}

struct cby_windows_fault cby_windows_path_fault(const char *path, bool is_mapped)
{
    const char *top = path + (is_mapped ? cby_windows_volume_length(path) : 0);
    const char *name = is_mapped ? path + 1 + strcspn(path + 1, "/") : path;

    for (size_t length; *name != '\0'; name += length + (name[length] == '/')) {
        length = strcspn(name, "/");
        /* Dots do not stand for a server or a share. */
        if (length == 0 || (name >= top && length <= 2 && strncmp(name, "..", length) == 0))
            continue;

        const char *why = CBY_WINDOWS && count_characters(name, length) == SIZE_MAX
                              ? "is not UTF-8, as a name must be"
                              : cby_windows_name_fault(name, length);

        if (why != NULL)
            return (struct cby_windows_fault){name, why, (int)length};
    }
    return (struct cby_windows_fault){0};
}

bool cby_windows_name_looks_short(const char *name, size_t length)
{
    const char *dot = memchr(name, '.', length);
    size_t stem = dot != NULL ? (size_t)(dot - name) : length;

    return stem > 1 && memchr(name, '~', stem - 1) != NULL && count_characters(name, stem) <= 8 &&
           count_characters(name + stem, length - stem) <= 4;
}

bool cby_windows_path_has_short(const char *path)
{
    for (size_t length; *path != '\0'; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (cby_windows_name_looks_short(path, length))
            return true;
    }
    return false;
}
