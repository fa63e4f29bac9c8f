/* Both forms of the normaliser agree with the naive one, in buffers of exactly the promised size.
 */
#include "fuzz.h"

#include "policy/normalize.h"

static enum cby_path_fault fault_of_bytes(const char *input, size_t length)
{
    return length == 0 ? CBY_PATH_EMPTY : memchr(input, 0, length) ? CBY_PATH_NUL : CBY_PATH_OK;
}

static void try_base(const char *base, const char *input, size_t length)
{
    char *buffer = allocate(CBY_NORMAL_SIZE(strlen(base), length));
    struct cby_normal normal;
    enum cby_path_fault fault = cby_normalize(base, strlen(base), input, length, buffer, &normal);

    if (fault_of_bytes(input, length) != CBY_PATH_OK) {
        require(fault == fault_of_bytes(input, length));
    } else {
        struct naive_path expected = naive_normalize(base, input, length);

        require(fault == (expected.escapes ? CBY_PATH_ESCAPES : CBY_PATH_OK));
        require(expected.escapes ||
                (strcmp(buffer, expected.text) == 0 && normal.length == strlen(buffer) &&
                 normal.must_be_directory == !expected.ends_in_name));
    }
    free(buffer);
}

static void try_relative(const char *input, size_t length)
{
    char *buffer = allocate(length + 1);
    struct cby_normal normal;
    enum cby_path_fault fault = cby_normalize_relative(input, length, buffer, &normal);

    if (fault_of_bytes(input, length) != CBY_PATH_OK) {
        require(fault == fault_of_bytes(input, length));
    } else if (*input == '/') {
        require(fault == CBY_PATH_ABSOLUTE);
    } else {
        struct naive_path expected = naive_normalize("/", input, length);
        const char *rel = expected.text[1] != '\0' ? expected.text + 1 : ".";

        require(fault == (expected.escapes ? CBY_PATH_ESCAPES : CBY_PATH_OK));
        require(expected.escapes || (strcmp(buffer, rel) == 0 && normal.length == strlen(rel) &&
                                     normal.must_be_directory == !expected.ends_in_name));
    }
    free(buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > FUZZ_MAX)
        return 0;
    try_base("/", (const char *)data, size);
    try_base("/w/d", (const char *)data, size);
    try_relative((const char *)data, size);
    return 0;
}
