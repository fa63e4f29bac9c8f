/* Every operation meets every kind of link, as a parent and as the last name. */
#include "reparse_cases.h"

#include <io.h>
#include <wchar.h>

#define SECRET "secret"
#define SECRET_SIZE (sizeof(SECRET) - 1)

static const wchar_t *stored_target(enum link_kind kind, const char *target)
{
    wchar_t volume[64];

    if (target[1] != ':')
        return wide(target);
    if (kind != MOUNT_POINT)
        return wide(text("\\??\\%s", target));
    assert_win(GetVolumeNameForVolumeMountPointW(wide(text("%.3s", target)), volume, 64));
    return wide(text("\\??\\%s%s", narrow(volume + 4), target + 3));
}

/* A mount point names a volume. These go on to a directory, so that no test can harm a volume. */
ULONG describe_link(enum link_kind kind, const char *target, void *buffer)
{
    bool is_symlink = kind == DIRECTORY_SYMLINK || kind == FILE_SYMLINK;
    const wchar_t *stored = stored_target(kind, target);
    USHORT size = (USHORT)(wcslen(stored) * 2), start = is_symlink ? 20 : 16;
    struct {
        ULONG tag;
        USHORT size, reserved, target_offset, target_size, shown_offset, shown_size;
        ULONG is_relative;
    } head = {.tag = is_symlink ? IO_REPARSE_TAG_SYMLINK : IO_REPARSE_TAG_MOUNT_POINT,
              .size = (USHORT)(start - 8 + size + 4),
              .target_size = size,
              .shown_offset = (USHORT)(size + 2),
              .is_relative = target[1] != ':'};

    memset(buffer, 0, 8U + head.size);
    memcpy(buffer, &head, start);
    memcpy((char *)buffer + start, stored, size);
    return 8U + head.size;
}

static int run_read(cubby_dir *dir, const char *path, cubby_error **error)
{
    void *data = NULL;
    size_t size;
    int result = cubby_file_read(dir, path, 100, NULL, &data, &size, error);

    ck_assert(result < 0 || strcmp(data, SECRET) != 0);
    free(data);
    return result;
}

static int open_with(cubby_dir *dir, const char *path, uint64_t flags, cubby_error **error)
{
    int fd, result = cubby_file_open(dir, path, CUBBY_OPEN_WRITE | flags, 0, &fd, error);

    if (result == 0) {
        ck_assert_int_eq(_write(fd, "x", 1), 1);
        assert_ok(_close(fd));
    }
    return result;
}

static int run_stat(cubby_dir *dir, const char *path, cubby_error **error)
{
    cubby_stat status;
    int result = cubby_dir_stat(dir, path, &status, error);

    ck_assert(result < 0 || status.size != SECRET_SIZE);
    return result;
}

static int drain(int result, cubby_list **list, cubby_error **error)
{
    cubby_stat status;

    for (const char *name = ""; result == 0 && name != NULL;) {
        result = cubby_list_next(*list, &name, &status, error);
        ck_assert(name == NULL || status.type != CUBBY_TYPE_FILE || status.size != SECRET_SIZE);
    }
    cubby_list_close(list);
    return result;
}

static int run_list(cubby_dir *dir, const char *path, cubby_error **error)
{
    cubby_list *list;

    return drain(cubby_list_open(dir, path, &list, error), &list, error);
}

static int run_find(cubby_dir *dir, const char *path, cubby_error **error)
{
    cubby_list *list;

    return drain(cubby_list_find(dir, path, NULL, 0, &list, error), &list, error);
}

static int run_open_sub(cubby_dir *dir, const char *path, cubby_error **error)
{
    cubby_dir *sub;
    int result = cubby_dir_open_sub(dir, path, &sub, error);

    if (result == 0)
        result = run_read(sub, "file", error);
    cubby_dir_close(&sub);
    return result;
}

static int run_copy_out(cubby_dir *dir, const char *path, cubby_error **error)
{
    int result = cubby_dir_copy(dir, path, dir, "copy", CUBBY_COPY_NO_SYNC, NULL, error);

    if (result == 0)
        ck_assert_str_ne(content_of(exists("in/copy/file") ? "in/copy/file" : "in/copy"), SECRET);
    return result;
}

#define RUN(name, call)                                                                            \
    static int run_##name(cubby_dir *dir, const char *path, cubby_error **error)                   \
    {                                                                                              \
        return call;                                                                               \
    }
#define WRITE(flags) cubby_file_write(dir, path, (flags) | CUBBY_WRITE_NO_SYNC, 0, "x", 1, error)

RUN(truncate, open_with(dir, path, CUBBY_OPEN_TRUNCATE, error))
RUN(append, open_with(dir, path, CUBBY_OPEN_APPEND | CUBBY_OPEN_CREATE, error))
RUN(create, open_with(dir, path, CUBBY_OPEN_EXCLUSIVE, error))
RUN(write, WRITE(0))
RUN(edit, WRITE(CUBBY_WRITE_EDIT))
RUN(in_place, WRITE(CUBBY_WRITE_IN_PLACE))
RUN(mkdir, cubby_dir_mkdir(dir, path, CUBBY_MKDIR_PARENTS, 0, error))
RUN(chmod, cubby_dir_chmod(dir, path, 0444, error))
RUN(unlink, cubby_dir_unlink(dir, path, error))
RUN(rmdir, cubby_dir_rmdir(dir, path, error))
RUN(remove_tree, cubby_dir_remove_tree(dir, path, error))
RUN(move_out, cubby_dir_rename(dir, path, dir, "moved", 0, error))
RUN(move_in, cubby_dir_rename(dir, "own", dir, path, 0, error))
RUN(copy_in, cubby_dir_copy(dir, "own", dir, path, CUBBY_COPY_NO_SYNC, NULL, error))

const struct operation operations[] = {
    {"read", run_read, "file", false},
    {"truncate", run_truncate, "file", false},
    {"append", run_append, "file", false},
    {"create", run_create, "new", true},
    {"write", run_write, "file", true},
    {"edit", run_edit, "file", false},
    {"write in place", run_in_place, "file", false},
    {"stat", run_stat, "file", true},
    {"list", run_list, "sub", false},
    {"find", run_find, "sub", false},
    {"open a directory", run_open_sub, "sub", false},
    {"mkdir", run_mkdir, "new", false},
    {"chmod", run_chmod, "file", false},
    {"unlink", run_unlink, "file", true},
    {"rmdir", run_rmdir, "empty", false},
    {"remove a tree", run_remove_tree, "sub", true},
    {"move out", run_move_out, "file", true},
    {"move in", run_move_in, "file", true},
    {"copy a file out", run_copy_out, "file", false},
    {"copy a tree out", run_copy_out, "sub", false},
    {"copy in", run_copy_in, "file", false},
};
const int operation_count = COUNT(operations);

static void fill(const char *top, const char *content)
{
    make_directory(top);
    make_directory(text("%s/sub", top));
    make_directory(text("%s/empty", top));
    write_file(text("%s/file", top), content);
    write_file(text("%s/sub/file", top), content);
}

cubby_dir *enter_fresh_tree(uint64_t flags)
{
    static int count;
    const char *top = text("%s\\%d", scratch_dir(), count++);

    make_directory(top);
    assert_win(SetCurrentDirectoryW(wide(top)));
    make_directory("in");
    write_file("in/own", "own");
    fill("in/d", "in");
    fill("out", SECRET);
    return open_strictly("in", flags);
}

void assert_outside_intact(const char *after)
{
    ck_assert_msg(count_entries("out") == 3 && count_entries("out/sub") == 1 &&
                      count_entries("out/empty") == 0 &&
                      strcmp(content_of("out/file"), SECRET) == 0 &&
                      strcmp(content_of("out/sub/file"), SECRET) == 0 &&
                      (GetFileAttributesW(L"out/file") & FILE_ATTRIBUTE_READONLY) == 0,
                  "'%s' changed what is outside", after);
}

static void meet_link(const struct operation *operation, enum link_kind kind, bool is_last)
{
    cubby_dir *dir = enter_fresh_tree(CUBBY_OPTION_CROSS_MOUNTS);
    cubby_error *error = NULL;

    make_link(kind, "in/link", absolute(kind == FILE_SYMLINK ? "out/file" : "out"));

    int result = operation->run(dir, is_last ? "link" : text("link\\%s", operation->entry), &error);

    if (!is_last || !operation->takes_link)
        ck_assert_msg(result == -ELOOP && cubby_error_reason(error) == CUBBY_REASON_SYMLINK,
                      "%s: %d, %s", operation->name, result, cubby_error_message(error));
    assert_outside_intact(operation->name);
    cubby_error_free(&error);
    cubby_dir_close(&dir);
}

START_TEST(a_link_is_refused_as_a_parent)
{
    for (int i = 0; i < operation_count; i++)
        meet_link(&operations[i], (enum link_kind)_i, false);
}
END_TEST

START_TEST(a_link_is_not_followed_as_the_last_name)
{
    for (int i = 0; i < operation_count; i++)
        meet_link(&operations[i], (enum link_kind)_i, true);
}
END_TEST

START_TEST(a_link_in_a_tree_is_listed_left_out_of_a_copy_and_removed)
{
    cubby_dir *dir = enter_fresh_tree(0), *lenient;
    cubby_stat status;

    make_link((enum link_kind)_i, "in/d/link", absolute(_i == FILE_SYMLINK ? "out/file" : "out"));
    assert_ok(cubby_dir_stat(dir, "d/link", &status, NULL));
    ck_assert_uint_eq(status.type, CUBBY_TYPE_SYMLINK);
    assert_ok(run_find(dir, ".", NULL));
    assert_refused(cubby_dir_copy(dir, "d", dir, "copy", 0, NULL, &error), ELOOP, "--skip-unsafe");
    assert_refused(cubby_dir_copy(dir, "d", dir, "copy", CUBBY_COPY_KEEP_LINKS, NULL, &error),
                   ENOTSUP, "makes no links on Windows");
    assert_ok(cubby_dir_open("in", NULL, &lenient, NULL));
    assert_ok(cubby_dir_copy(lenient, "d", lenient, "copy", CUBBY_COPY_SKIP_UNSAFE, NULL, NULL));
    ck_assert_int_eq(count_entries("in/copy"), 3);
    assert_ok(cubby_dir_remove_tree(dir, "d", NULL));
    ck_assert(!exists("in/d"));
    assert_outside_intact("remove a tree");
}
END_TEST

static const char *target_of(cubby_dir *dir, const char *path)
{
    char *target;

    assert_ok(cubby_dir_readlink(dir, path, &target, NULL));
    return target;
}

START_TEST(a_relative_symlink_is_followed_on_request_while_it_stays_inside)
{
    cubby_dir *dir = enter_fresh_tree(CUBBY_OPTION_FOLLOW_SYMLINKS);

    make_link(DIRECTORY_SYMLINK, "in/near", "d\\sub");
    make_link(DIRECTORY_SYMLINK, "in/far", "..\\out");
    make_link(FILE_SYMLINK, "in/stream", "own:stream");
    make_link(FILE_SYMLINK, "in/device", "d\\nul");
    make_link(DIRECTORY_SYMLINK, "in/rooted", absolute("in/d") + 2);
    make_link(JUNCTION, "in/junction", absolute("in/d"));
    ck_assert_str_eq(target_of(dir, "near"), "d/sub");
    ck_assert_str_eq(target_of(dir, "junction"), absolute("in/d"));
    ck_assert_str_eq(read_through(dir, "near/file"), "in");
    assert_refused(run_read(dir, "far/file", &error), EXDEV, "leaves the directory");
    assert_refused(run_read(dir, "stream", &error), EXDEV, "symlink");
    assert_refused(run_read(dir, "device", &error), EXDEV, "symlink");
    assert_refused(run_read(dir, "rooted/file", &error), EXDEV, "symlink");
    assert_refused(run_read(dir, "junction/file", &error), EXDEV, "is absolute");
}
END_TEST

START_TEST(a_junction_is_followed_on_request_into_an_allowed_root_and_its_rules)
{
    cubby_options *options = strict_options(CUBBY_OPTION_FOLLOW_ALLOWED);
    cubby_dir *dir = enter_fresh_tree(0);
    cubby_policy *policy;

    fill("other", "other");
    make_link(JUNCTION, "in/near", absolute("IN/D"));
    make_link(JUNCTION, "in/other", absolute("Other"));
    make_link(JUNCTION, "in/far", absolute("out"));
    make_link(MOUNT_POINT, "in/volume", absolute("other"));
    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, absolute("in"), NULL));
    assert_ok(cubby_policy_allow(policy, absolute("other"), NULL));
    assert_ok(cubby_policy_deny(policy, absolute("other/sub"), NULL));
    assert_ok(cubby_policy_open_dir(policy, ".", options, &dir, NULL));
    ck_assert_str_eq(read_through(dir, "near/file"), "in");
    ck_assert_str_eq(read_through(dir, "other/file"), "other");
    assert_refused(run_read(dir, "other/SUB/file", &error), EACCES, "denied");
    assert_refused(run_read(dir, "far/file", &error), EXDEV, "outside every allowed root");
    assert_refused(run_read(dir, "volume/file", &error), EXDEV, "outside every allowed root");
}
END_TEST

START_TEST(a_root_may_be_a_junction_and_keeps_its_rules)
{
    cubby_dir *dir = enter_fresh_tree(0);
    cubby_policy *policy;

    make_link(JUNCTION, "way", absolute("in"));
    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, absolute("way"), NULL));
    assert_ok(cubby_policy_deny(policy, absolute("in/d"), NULL));
    assert_ok(cubby_policy_open_dir(policy, ".", NULL, &dir, NULL));
    ck_assert_str_eq(read_through(dir, "own"), "own");
    assert_refused(run_read(dir, "d/file", &error), EACCES, "denied");
}
END_TEST

void add_link_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_link_is_refused_as_a_parent, 0, LINK_KINDS);
    tcase_add_loop_test(tests, a_link_is_not_followed_as_the_last_name, 0, LINK_KINDS);
    tcase_add_loop_test(tests, a_link_in_a_tree_is_listed_left_out_of_a_copy_and_removed, 0,
                        LINK_KINDS);
    tcase_add_test(tests, a_relative_symlink_is_followed_on_request_while_it_stays_inside);
    tcase_add_test(tests, a_junction_is_followed_on_request_into_an_allowed_root_and_its_rules);
    tcase_add_test(tests, a_root_may_be_a_junction_and_keeps_its_rules);
}
