/* Processes that create one file at once. */
#include "support/child.h"
#include "support/fs_fixture.h"

#define CREATORS 4
#define FILES 50

static int append_to_each(void)
{
    for (int i = 0, fd; i < FILES; i++) {
        if (cubby_file_open(dir, text("sub/%d", i),
                            CUBBY_OPEN_WRITE | CUBBY_OPEN_CREATE | CUBBY_OPEN_APPEND, 0600, &fd,
                            NULL) < 0 ||
            write(fd, "x", 1) != 1 || close(fd) < 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

START_TEST(the_losers_get_the_winners_file)
{
    pid_t creators[CREATORS];

    fs_begin(RESOLVER_KERNEL, 0);
    for (int i = 0; i < CREATORS; i++) {
        if ((creators[i] = fork_child()) == 0)
            _exit(append_to_each());
    }
    for (int i = 0; i < CREATORS; i++)
        assert_ok(wait_for_child(creators[i]));
    for (int i = 0; i < FILES; i++)
        assert_content(text("in/sub/%d", i), "xxxx");
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_losers_get_the_winners_file);
}
