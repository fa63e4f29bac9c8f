/* Checks names and derives keyed ones. No system calls. */
#include "root/name.h"

#include "base/windows_name.h"
#include "os/bsd.h"
#include "os/sha256.h"

#include <stdio.h>
#include <string.h>

static bool has_control_character(const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at != '\0'; at++) {
        if (*at < 0x20 || *at == 0x7f || (*at == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f))
            return true;
    }
    return false;
}

static int check(const char *what, const char *name, size_t counted, cubby_error **error)
{
    if (counted == 0 || counted > CUBBY_NAME_MAX)
        return cby_fail_invalid(error, "the %s has %zu bytes; it must have 1 to %d", what, counted,
                                CUBBY_NAME_MAX);

    const char *fault = *name == '.'                  ? "starts with '.'"
                        : strchr(name, '/') != NULL   ? "contains '/'"
                        : has_control_character(name) ? "contains a control character"
                                                      : NULL;

    if (fault != NULL)
        return cby_fail_invalid(error, "the %s '%s' %s", what, name, fault);
    fault = CBY_WINDOWS ? cby_windows_name_fault(name, strlen(name)) : NULL;
    return fault == NULL ? 0
                         : cby_fail_invalid(error, "the %s '%s' %s on Windows", what, name, fault);
}

int cby_name_check(const char *what, const char *name, cubby_error **error)
{
    if (name == NULL)
        return cby_fail_invalid(error, "the %s is NULL", what);
    return check(what, name, strlen(name), error);
}

/* A key's digits do not count, so that every name can take a key. */
static size_t length_without_key(const char *name, size_t length)
{
    if (length <= CUBBY_NAME_MAX)
        return length;

    const char *digits = name + length - CBY_KEY_DIGITS;

    return digits[-1] == '-' && strspn(digits, "0123456789abcdef") == CBY_KEY_DIGITS
               ? length - CBY_KEY_DIGITS - 1
               : length;
}

int cby_name_entry(char entry[static CBY_ENTRY_SIZE], const char *name, const char *suffix,
                   cubby_error **error)
{
    if (name == NULL)
        return cby_fail_invalid(error, "the name is NULL");

    size_t length = strlen(name);
    int result = check("name", name, length_without_key(name, length), error);

    if (result == 0) {
        memcpy(entry, name, length + 1);
        memcpy(entry + length, suffix, strlen(suffix) + 1);
    }
    return result;
}

void cby_name_sibling(char entry[static CBY_ENTRY_SIZE], const char *sibling, const char *suffix)
{
    size_t length = (size_t)(strrchr(sibling, '.') - sibling);

    (void)strlcpy(entry, sibling, length < CBY_ENTRY_SIZE ? length + 1 : CBY_ENTRY_SIZE);
    (void)strlcat(entry, suffix, CBY_ENTRY_SIZE);
}

int cby_name_with_key(const char *name, const char *key, char **keyed, cubby_error **error)
{
    char digest[CBY_SHA256_HEX_SIZE];

    *keyed = NULL;
    if (cby_name_check("name", name, error) < 0 || cby_require(error, key) < 0)
        return cby_error_result(error);
    cby_sha256_hex(key, strlen(key), digest);
    if (asprintf(keyed, "%s-%.*s", name, CBY_KEY_DIGITS, digest) >= 0)
        return 0;
    *keyed = NULL;
    return cby_fail_memory(error);
}

int cubby_name_with_key(const char *name, const char *key, char **keyed, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, keyed) == 0)
        (void)cby_name_with_key(name, key, keyed, &failure);
    return cby_api_return(NULL, failure, error);
}
