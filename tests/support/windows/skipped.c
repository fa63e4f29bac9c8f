/* Reads the copy of tests/windows/skipped that lies in the build. */
#include "support/windows/skipped.h"

#include "support/windows/harness.h"

#include <stdio.h>

bool matches(const char *pattern, const char *name)
{
    if (*pattern == '*')
        return matches(pattern + 1, name) || (*name != '\0' && matches(pattern, name + 1));
    return *pattern == *name && (*name == '\0' || matches(pattern + 1, name + 1));
}

const char *reason_to_skip(const char *name)
{
    static char reason[256];
    const char *path = built_path("tests/skipped");
    FILE *list = _wfopen(wide(path), L"rN");
    char line[512], systems[64], tests[128];
    bool is_listed = false;

    ck_assert_msg(list != NULL, "%s: errno %d", path, errno);
    while (!is_listed && fgets(line, sizeof(line), list) != NULL)
        is_listed = sscanf(line, "%63s | %127s | %255[^\n]", systems, tests, reason) == 3 &&
                    matches(systems, is_wine() ? "Wine" : "Windows") && matches(tests, name);
    assert_ok(fclose(list));
    return is_listed ? reason : NULL;
}
