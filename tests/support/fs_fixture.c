/* Sets up and checks the tree that the tests of confined access work on. */
#include "support/fs_fixture.h"

#include <ftw.h>

#define OTHER_UID 4321

cubby_dir *dir;
cubby_options *options;
cubby_error *failure;
int audited, warned;
const char *audited_operation;

static int descriptors;

static void count_refusal(void *context, const char *operation, const cubby_error *refusal)
{
    (void)context;
    ck_assert_int_ge(cubby_error_reason(refusal), CUBBY_REASON_ESCAPE);
    audited_operation = operation;
    audited++;
}

static void count_warning(void *context, cubby_severity severity, const cubby_error *warning)
{
    (void)context;
    ck_assert_msg(severity == CUBBY_SEVERITY_WARNING, "%s", cubby_error_message(warning));
    warned++;
}

void fs_reopen(uint64_t flags)
{
    cubby_dir_close(&dir);
    assert_ok(cubby_options_set_flags(options, flags, NULL));
    assert_ok(cubby_dir_open("in", options, &dir, NULL));
}

void fs_begin(int resolver, uint64_t flags)
{
    ck_assert(use_resolver((enum resolver)resolver));
    assert_sys(mkdir("in", 0755));
    assert_sys(mkdir("in/sub", 0755));
    assert_sys(mkdir("outside", 0755));
    write_file("in/file", "top");
    write_file("in/sub/file", "nested");
    write_file("outside/secret", "secret");
    descriptors = count_descriptors();
    assert_ok(cubby_options_new(&options, NULL));
    cubby_options_set_audit(options, count_refusal, NULL);
    cubby_options_set_reporter(options, count_warning, NULL);
    fs_reopen(flags);
}

static int reject_temporary(const char *path, const struct stat *status, int type, struct FTW *at)
{
    (void)status, (void)type;
    ck_assert_msg(strncmp(path + at->base, ".cubby-", 7) != 0, "%s was left behind", path);
    return 0;
}

void fs_end(void)
{
    cubby_dir_close(&dir);
    cubby_options_free(&options);
    ck_assert_ptr_null(failure);
    ck_assert_int_eq(count_descriptors(), descriptors);
    ck_assert_int_eq(count_entries("outside"), 1);
    assert_content("outside/secret", "secret");
    assert_ok(nftw(".", reject_temporary, 8, FTW_PHYS));
}

void fs_drop_privilege(void)
{
    if (geteuid() != 0)
        return;
    assert_sys(chown(".", OTHER_UID, OTHER_UID));
    become_user(OTHER_UID);
}

/* Every refusal, and nothing else, is told to the audit. */
void check_failure(const char *call, int line, int result, int code, cubby_reason reason)
{
    ck_assert_msg(result == -code && errno == code && cubby_error_reason(failure) == reason,
                  "line %d: %s gave %d (%s): %s", line, call, result,
                  cubby_reason_name(cubby_error_reason(failure)), cubby_error_message(failure));
    ck_assert_msg(audited == (reason >= CUBBY_REASON_ESCAPE), "line %d: audited %d times", line,
                  audited);
    audited = 0;
    cubby_error_free(&failure);
}

const char *content_of(const char *path)
{
    char content[256] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    ck_assert_msg(fd >= 0, "%s: errno %d", path, errno);
    assert_sys(read(fd, content, sizeof(content) - 1));
    assert_sys(close(fd));
    return text("%s", content);
}

int try_open(cubby_dir *handle, const char *path, uint64_t flags)
{
    int fd;
    int result = cubby_file_open(handle, path, flags, 0, &fd, &failure);

    if (result == 0)
        return close(fd);
    return fd == -1 ? result : 1;
}

int write_text(cubby_dir *handle, const char *path, const char *content)
{
    return cubby_file_write(handle, path, CUBBY_WRITE_NO_SYNC, 0, content, strlen(content),
                            &failure);
}
