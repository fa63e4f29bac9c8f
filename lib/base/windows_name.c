/* Recognises names that Windows takes for a device, a stream or another name, or cannot store. */
#include "base/windows_name.h"

#include <stdbool.h>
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
