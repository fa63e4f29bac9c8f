/*
 * The part of command*.bats that rests on what Wine only imitates: cmd.exe, jobs and the console.
 * It needs no shell, so it runs on Windows too.
 */
#include "support/windows/harness.h"

#include <stdio.h>

#define BUSY 75
#define PATIENCE_MS 20000

static const char *cubby(void)
{
    return text("\"%s\"", built_path("bin/cubby.exe"));
}

static const char *actor(void)
{
    return text("\"%s\"", built_path("tests/windows/tools/actor.exe"));
}

static HANDLE start_lock(const char *lock, const char *command)
{
    return start_program(text("%s lock %s -- %s", cubby(), lock, command));
}

static int try_lock(const char *lock)
{
    return wait_child(start_lock(text("%s -q --nowait", lock), text("%s exit 0", actor())));
}

static void assert_content(const char *path, const char *expected, size_t size)
{
    char content[256];
    FILE *file = fopen(path, "rb");

    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fread(content, 1, sizeof(content), file), size);
    ck_assert_int_eq(memcmp(content, expected, size), 0);
    assert_ok(fclose(file));
}

START_TEST(a_batch_file_passes_on_what_cmd_would_act_on)
{
    static const char expected[] = "\0a b\0&echo>broken\0|\0^\0!OS!\0(a)\0x=y,z\0a b\\\0éЖ";

    set_variable("ACTOR", actor());
    write_file("a&b.cmd", "@%ACTOR% words %* >got\r\n");
    assert_ok(wait_child(
        start_lock("a", "./a&b \"\" \"a b\" &echo>broken | ^ !OS! (a) x=y,z \"a b\\\\\" éЖ")));
    assert_content("got", expected, sizeof(expected));
    ck_assert(!exists("broken"));
}
END_TEST

CHILD(linger)
{
    write_file("pid", text("%lu", GetCurrentProcessId()));
    write_file("started", "");
    Sleep(INFINITE);
}

/* It can only be waited for. */
static HANDLE open_lingerer(void)
{
    char number[16];
    FILE *file = fopen("pid", "rb");

    ck_assert(file != NULL && fgets(number, sizeof(number), file) != NULL);
    assert_ok(fclose(file));

    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, strtoul(number, NULL, 10));

    assert_win(process);
    return process;
}

START_TEST(killing_cubby_ends_its_command)
{
    const char *lock = _i == 0 ? "a" : "--file the.lock";
    HANDLE holder = start_lock(lock, text("\"%s\" --child linger \"\"", own_path()));

    await_file("started");

    HANDLE command = open_lingerer();

    ck_assert_int_eq(try_lock(lock), BUSY);
    ck_assert_int_eq(kill_child(holder), KILLED);
    ck_assert_uint_eq(WaitForSingleObject(command, PATIENCE_MS), WAIT_OBJECT_0);
    assert_ok(wait_child(start_lock(text("%s --timeout 20", lock), text("%s exit 0", actor()))));
}
END_TEST

START_TEST(cubby_keeps_the_lock_while_its_command_handles_an_interrupt)
{
    if (_i == 1 && is_wine())
        skip_test("Wine kills with Ctrl-Break, and calls no handler");

    HANDLE console =
        start_program(text("%s console -- %s interrupt %s -- %s lock a -- %s hold-through", actor(),
                           actor(), _i == 0 ? "c" : "break", cubby(), actor()));

    await_file("interrupted");
    ck_assert_int_eq(try_lock("a"), BUSY);
    write_file("go", "");
    assert_ok(wait_child(console));
    assert_ok(try_lock("a"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_batch_file_passes_on_what_cmd_would_act_on);
    tcase_add_loop_test(tests, killing_cubby_ends_its_command, 0, 2);
    tcase_add_loop_test(tests, cubby_keeps_the_lock_while_its_command_handles_an_interrupt, 0, 2);
}
