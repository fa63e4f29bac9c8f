/* Links, cloud files, swaps and streams, on the double of the NT calls. */
#include "nt_double.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/stat.h"
#include "reparse_cases.h"

#define TAG_CLOUD_3 0x9000301aU
#define TAG_UNKNOWN_LINK 0x20001234U
#define TAG_UNKNOWN 0x00001234U
#define TAG_WSL_FIFO 0x80000024U

static void turn_into_link(enum link_kind kind, const char *path, const char *target)
{
    char data[1024];
    ULONG size = describe_link(kind, target, data);

    double_set_point(path, data, size,
                     target[1] == ':' ? target : absolute(text("%s/../%s", path, target)));
}

void make_link(enum link_kind kind, const char *path, const char *target)
{
    if (kind == FILE_SYMLINK)
        write_file(path, "");
    else
        make_directory(path);
    turn_into_link(kind, path, target);
}

/* Looks at both names, and then opens the path. Says whether that led outside. */
static bool naive_read_escapes(bool looks_first)
{
    struct cby_stat parent, file;
    char content[16] = "";

    if (looks_first && (cby_lstat_path("in/d", &parent) < 0 || parent.type == CUBBY_TYPE_SYMLINK ||
                        cby_lstat_path("in/d/file", &file) < 0 || file.type == CUBBY_TYPE_SYMLINK))
        return false;

    int fd = cby_open("in/d/file", O_RDONLY);

    assert_sys(cby_read(fd, content, sizeof(content) - 1));
    cby_close(&fd);
    return strcmp(content, "secret") == 0;
}

static bool has_swapped;

/* Windows moves no directory with an open file beneath it, so the swap may not come off. */
static void swap(enum link_kind kind, const char *path, const char *target)
{
    has_swapped = true;
    if (MoveFileW(wide(path), L"in/aside") || !exists(path))
        make_link(kind, path, absolute(target));
}

static void swap_parent(void)
{
    swap(JUNCTION, "in/d", "out");
}

static void swap_last(void)
{
    if (exists("in/d/file") || exists("in/d/sub"))
        swap(FILE_SYMLINK, "in/d/file", "out/file");
}

static void swap_directory(void)
{
    swap(JUNCTION, "in/d/sub", "out/sub");
}

START_TEST(the_naive_open_escapes_through_each_link)
{
    (void)enter_fresh_tree(0);
    assert_win(MoveFileW(_i == FILE_SYMLINK ? L"in/d/file" : L"in/d", L"in/aside"));
    make_link((enum link_kind)_i, _i == FILE_SYMLINK ? "in/d/file" : "in/d",
              absolute(_i == FILE_SYMLINK ? "out/file" : "out"));
    ck_assert(naive_read_escapes(false));
    ck_assert(!naive_read_escapes(true));
}
END_TEST

START_TEST(a_check_before_the_naive_open_loses_to_a_swap)
{
    (void)enter_fresh_tree(0);
    double_interrupt(2, _i == 0 ? swap_parent : swap_last);
    ck_assert(naive_read_escapes(true));
}
END_TEST

static void swap_at_each_call(const struct operation *operation, void (*change)(void))
{
    int call = 0;

    do {
        cubby_dir *dir = enter_fresh_tree(0);
        cubby_error *error = NULL;

        has_swapped = false;
        double_interrupt(call++, change);

        int result = operation->run(dir, text("d/%s", operation->entry), &error);

        double_interrupt(0, NULL);
        ck_assert_msg(has_swapped || result == 0, "%s", cubby_error_message(error));
        assert_outside_intact(operation->name);
        cubby_error_free(&error);
        cubby_dir_close(&dir);
    } while (has_swapped);
    ck_assert_int_gt(call, 2);
}

START_TEST(no_swap_between_two_calls_leads_outside)
{
    const struct operation *operation = &operations[_i];

    double_ignore_dont_reparse();
    swap_at_each_call(operation, swap_parent);
    if (strcmp(operation->entry, "file") == 0)
        swap_at_each_call(operation, swap_last);
    if (strcmp(operation->entry, "sub") == 0)
        swap_at_each_call(operation, swap_directory);
}
END_TEST

static cubby_dir *enter_cloud(void)
{
    static const char *const paths[] = {"in/d/file", "in/d/sub/file", "in/d/sub", "in/d/empty",
                                        "in/d"};
    cubby_dir *dir = enter_fresh_tree(0);

    for (int i = 0; i < COUNT(paths); i++)
        double_set_tag(paths[i], i % 2 == 0 ? IO_REPARSE_TAG_CLOUD : TAG_CLOUD_3);
    return dir;
}

START_TEST(cloud_files_and_directories_stay_usable)
{
    for (int i = 0; i < operation_count; i++) {
        cubby_dir *dir = enter_cloud();

        ck_assert_msg(operations[i].run(dir, text("d/%s", operations[i].entry), NULL) == 0, "%s",
                      operations[i].name);
        cubby_dir_close(&dir);
    }
    ck_assert_str_eq(read_through(enter_cloud(), "d/sub/file"), "in");
}
END_TEST

static void retag_as_link(void)
{
    has_swapped = true;
    turn_into_link(FILE_SYMLINK, "in/d/file", absolute("out/file"));
}

START_TEST(a_cloud_file_that_becomes_a_link_is_not_followed)
{
    int call = 0;

    if (_i == 1)
        double_ignore_dont_reparse();
    do {
        cubby_dir *dir = enter_cloud();
        cubby_error *error = NULL;

        has_swapped = false;
        double_interrupt(call++, retag_as_link);

        int result = operations[0].run(dir, "d/file", &error);

        double_interrupt(0, NULL);
        ck_assert_msg(result == 0 || result == -ELOOP, "%s", cubby_error_message(error));
    } while (has_swapped);
}
END_TEST

START_TEST(other_tags_are_refused_and_can_be_removed)
{
    static const struct {
        ULONG tag;
        int code;
    } cases[] = {{TAG_UNKNOWN_LINK, ELOOP}, {TAG_UNKNOWN, EACCES}, {TAG_WSL_FIFO, EPERM}};
    cubby_dir *dir = enter_fresh_tree(0);

    double_set_tag("in/own", cases[_i].tag);
    assert_refused(operations[0].run(dir, "own", &error), cases[_i].code, "own");
    assert_ok(cubby_dir_unlink(dir, "own", NULL));
    ck_assert(!exists("in/own"));
}
END_TEST

/* Win32 does not know the double's streams. */
static const char *stream_path(const char *path, const char *name)
{
    struct cby_stat status;

    assert_sys(cby_lstat_path(path, &status));
    return text("%s\\stream-%lx-%lx@%s", scratch_dir(), (DWORD)(status.inode >> 32),
                (DWORD)status.inode, name);
}

START_TEST(a_replaced_file_keeps_its_streams_and_a_copy_its_mark)
{
    cubby_dir *dir = enter_fresh_tree(0);

    write_file(stream_path("in/own", "Zone.Identifier"), "ZoneId=3");
    write_file(stream_path("in/own", "notes"), "kept");
    assert_ok(cubby_dir_copy(dir, "own", dir, "copy", 0, NULL, NULL));
    assert_ok(cubby_file_write(dir, "own", 0, 0, "new", 3, NULL));
    ck_assert_str_eq(content_of("in/own"), "new");
    ck_assert_str_eq(content_of(stream_path("in/own", "Zone.Identifier")), "ZoneId=3");
    ck_assert_str_eq(content_of(stream_path("in/own", "notes")), "kept");
    ck_assert_str_eq(content_of(stream_path("in/copy", "Zone.Identifier")), "ZoneId=3");
}
END_TEST

START_TEST(a_stream_beyond_the_limit_is_not_lost_in_silence)
{
    cubby_dir *dir = enter_fresh_tree(0);
    int fd = cby_open_at(AT_FDCWD, stream_path("in/own", "huge"), O_WRONLY | O_CREAT, 0644);

    assert_sys(cby_truncate(fd, (64 << 20) + 1));
    cby_close(&fd);
    assert_refused(cubby_file_write(dir, "own", 0, 0, "new", 3, &error), EACCES, "':huge'");
    ck_assert_str_eq(content_of("in/own"), "own");
}
END_TEST

void add_tests(TCase *tests)
{
    add_link_tests(tests);
    tcase_add_loop_test(tests, the_naive_open_escapes_through_each_link, 0, LINK_KINDS);
    tcase_add_loop_test(tests, a_check_before_the_naive_open_loses_to_a_swap, 0, 2);
    tcase_add_loop_test(tests, no_swap_between_two_calls_leads_outside, 0, operation_count);
    tcase_add_test(tests, cloud_files_and_directories_stay_usable);
    tcase_add_loop_test(tests, a_cloud_file_that_becomes_a_link_is_not_followed, 0, 2);
    tcase_add_loop_test(tests, other_tags_are_refused_and_can_be_removed, 0, 3);
    tcase_add_test(tests, a_replaced_file_keeps_its_streams_and_a_copy_its_mark);
    tcase_add_test(tests, a_stream_beyond_the_limit_is_not_lost_in_silence);
}
