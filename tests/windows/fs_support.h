/* What the tests of confined access share. Each function fails the test if it cannot do its job. */
#ifndef TESTS_WINDOWS_FS_SUPPORT_H
#define TESTS_WINDOWS_FS_SUPPORT_H

#include "support/windows/harness.h"

#include <stdio.h>

/* Fails the test unless a call that was given &error fails so. */
#define assert_refused(call, code, part)                                                           \
    do {                                                                                           \
        cubby_error *error = NULL;                                                                 \
        int result_ = (call);                                                                      \
                                                                                                   \
        ck_assert_msg(result_ == -(code), "%s: %d, %s", #call, result_,                            \
                      cubby_error_message(error));                                                 \
        assert_contains(cubby_error_message(error), part);                                         \
        cubby_error_free(&error);                                                                  \
    } while (0)

static inline void make_directory(const char *path)
{
    assert_win(CreateDirectoryW(wide(path), NULL));
}

/* An absolute path with backslashes, for one in the working directory. */
static inline const char *absolute(const char *path)
{
    wchar_t full[1024];

    assert_win(GetFullPathNameW(wide(path), ARRAYSIZE(full), full, NULL));
    return narrow(full);
}

static inline const char *content_of(const char *path)
{
    FILE *file = _wfopen(wide(path), L"rb");
    char content[256] = "";

    ck_assert_msg(file != NULL, "%s: errno %d", path, errno);
    (void)fread(content, 1, sizeof(content) - 1, file);
    assert_ok(fclose(file));
    return text("%s", content);
}

static inline const char *read_through(cubby_dir *dir, const char *path)
{
    void *data = NULL;
    size_t size;

    assert_ok(cubby_file_read(dir, path, 256, NULL, &data, &size, NULL));

    const char *content = text("%s", (char *)data);

    free(data);
    return content;
}

/* Warnings are errors, so that none goes unseen. */
static inline cubby_options *strict_options(uint64_t flags)
{
    cubby_options *options;

    assert_ok(cubby_options_new(&options, NULL));
    assert_ok(cubby_options_set_flags(options, flags | CUBBY_OPTION_STRICT, NULL));
    return options;
}

static inline cubby_dir *open_strictly(const char *path, uint64_t flags)
{
    cubby_options *options = strict_options(flags);
    cubby_dir *dir;

    assert_ok(cubby_dir_open(path, options, &dir, NULL));
    cubby_options_free(&options);
    return dir;
}

#endif
