/* Confined access by several processes at once, as tests/unit tests it with fork. */
#include "support/windows/harness.h"

#include <io.h>
#include <stdio.h>

#define RIVALS 4
#define FILES 50
#define KILLS 20
#define BIG (256 << 10)

static char big[BIG];

static cubby_dir *open_here(void)
{
    cubby_dir *dir;

    assert_ok(cubby_dir_open(".", NULL, &dir, NULL));
    return dir;
}

/* Each rival waits for the others in begin_race, so that they start together. */
static void race(const char *child)
{
    HANDLE rivals[RIVALS];

    for (int i = 0; i < RIVALS; i++)
        rivals[i] = start_child(child, text("%s-%d", child, i));
    for (int i = 0; i < RIVALS; i++)
        await_file(text("%s-%d", child, i));
    write_file("go", "");
    for (int i = 0; i < RIVALS; i++)
        assert_ok(wait_child(rivals[i]));
    assert_win(DeleteFileW(L"go"));
}

static cubby_dir *begin_race(const char *name)
{
    cubby_dir *dir = open_here();

    write_file(name, "");
    await_file("go");
    return dir;
}

CHILD(create_each)
{
    cubby_dir *dir = begin_race(argument);

    for (int i = 0, fd; i < FILES; i++) {
        assert_ok(cubby_file_open(dir, text("%d", i),
                                  CUBBY_OPEN_WRITE | CUBBY_OPEN_CREATE | CUBBY_OPEN_APPEND, 0600,
                                  &fd, NULL));
        ck_assert_int_eq(_write(fd, "x", 1), 1);
        assert_sys(_close(fd));
    }
}

START_TEST(the_losers_append_to_the_winners_file)
{
    cubby_dir *dir = open_here();
    cubby_stat status;

    race("create_each");
    for (int i = 0; i < FILES; i++) {
        assert_ok(cubby_dir_stat(dir, text("%d", i), &status, NULL));
        ck_assert_uint_eq(status.size, RIVALS);
    }
}
END_TEST

CHILD(make_trees)
{
    cubby_dir *dir = begin_race(argument);

    for (int i = 0; i < FILES / 5; i++)
        assert_ok(cubby_dir_mkdir(dir, text("top/%d/a/b/c/d", i), CUBBY_MKDIR_PARENTS, 0, NULL));
}

CHILD(remove_trees)
{
    assert_ok(cubby_dir_remove_tree(begin_race(argument), "top", NULL));
}

START_TEST(rivals_all_make_one_tree)
{
    race("make_trees");
    ck_assert_int_eq(count_entries("top"), FILES / 5);
}
END_TEST

START_TEST(rivals_all_remove_one_tree)
{
    race("make_trees");
    race("remove_trees");
    ck_assert(!exists("top"));
}
END_TEST

static void write_naively(void)
{
    FILE *file = fopen("file", "wb");

    ck_assert(file != NULL && fwrite(big, BIG, 1, file) == 1 && fclose(file) == 0);
}

CHILD(write_until_killed)
{
    cubby_dir *dir = open_here();

    for (int round = 0;; round++) {
        memset(big, 'a' + round % 2, BIG);
        if (strcmp(argument, "naive") == 0)
            write_naively();
        else
            assert_ok(cubby_file_write(dir, "file", CUBBY_WRITE_NO_SYNC, 0, big, BIG, NULL));
        if (round == 0)
            assert_win(CreateDirectoryW(L"started", NULL));
    }
}

/* Whether the file is whole after its writer has been killed. */
static bool survives_kill(cubby_dir *dir, const char *manner, int round)
{
    HANDLE writer = start_child("write_until_killed", manner);
    size_t size;
    void *data;

    await_file("started");
    Sleep((DWORD)round % 7);
    ck_assert_int_eq(kill_child(writer), KILLED);
    assert_win(RemoveDirectoryW(L"started"));
    assert_ok(cubby_file_read(dir, "file", BIG, NULL, &data, &size, NULL));

    bool is_whole = size == BIG && memcmp(data, (char *)data + 1, BIG - 1) == 0;

    free(data);
    return is_whole;
}

START_TEST(a_kill_leaves_old_or_new_content)
{
    cubby_dir *dir = open_here();

    for (int round = 0; survives_kill(dir, "naive", round); round++)
        ck_assert_msg(round < 500, "writing in place was never caught half done");
    for (int round = 0; round < KILLS; round++)
        ck_assert(survives_kill(dir, "atomic", round));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_losers_append_to_the_winners_file);
    tcase_add_test(tests, rivals_all_make_one_tree);
    tcase_add_loop_test(tests, rivals_all_remove_one_tree, 0, 3);
    tcase_add_test(tests, a_kill_leaves_old_or_new_content);
}
