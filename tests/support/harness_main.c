/* main for the programs in tests/unit. */
#include "support/harness.h"

#include "support/child.h"

#include <err.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Generous: it only ends a test that hangs. */
#define TIMEOUT_SECONDS 180

static char parent[] = "/tmp/cubby-test.XXXXXX";
static const char *program_name = "tests";
static bool skipped_wrongly;

bool applies_here(const char *test)
{
    const char *system = getenv("CUBBY_TEST_SYSTEM"), *path = getenv("CUBBY_TEST_SKIPPED");
    char line[512], name[256], systems[64], tests[128], reason[256];
    bool applies = true;

    if (system == NULL || *system == '\0' || path == NULL)
        return true;

    FILE *list = fopen(path, "re");

    if (list == NULL)
        err(EXIT_FAILURE, "%s", path);
    (void)snprintf(name, sizeof(name), "%s:%s", program_name, test);
    while (applies && fgets(line, sizeof(line), list) != NULL)
        applies = sscanf(line, "%63s | %127s | %255[^\n]", systems, tests, reason) != 3 ||
                  fnmatch(systems, system, 0) != 0 || fnmatch(tests, name, 0) != 0;
    (void)fclose(list);
    if (!applies)
        printf("skipped %s: %s\n", test, reason);
    return applies;
}

bool can_run_as_root(const char *test, const char *why)
{
    const char *no_skip = getenv("CUBBY_TEST_NO_SKIP");

    if (geteuid() == 0)
        return true;
    printf("skipped %s: needs root for %s\n", test, why);
    skipped_wrongly |= no_skip != NULL && *no_skip != '\0';
    return false;
}

static void enter_scratch_dir(void)
{
    static const char *const variables[] = {"TMPDIR", "XDG_STATE_HOME", "CUBBY_SCOPE",
                                            "CUBBY_PARENT", "CUBBY_HELD"};
    char path[PATH_MAX];

    (void)snprintf(path, sizeof(path), "%s/XXXXXX", parent);
    ck_assert_ptr_nonnull(mkdtemp(path));
    assert_sys(chmod(path, 0755));
    assert_sys(chdir(path));
    for (int i = 0; i < COUNT(variables); i++)
        assert_sys(unsetenv(variables[i]));
    assert_sys(setenv("XDG_RUNTIME_DIR", scratch_dir(), 1));
    assert_sys(setenv("HOME", scratch_dir(), 1));
}

static int run(const char *program, const char *option, const char *argument)
{
    pid_t pid = fork_child();

    if (pid == 0) {
        execlp(program, program, "-R", option, argument, (char *)NULL);
        _exit(127);
    }
    return wait_for_child(pid);
}

int main(int argc, char **argv)
{
    if (argc > 0)
        program_name = basename(argv[0]);

    Suite *suite = suite_create(program_name);
    TCase *tests = tcase_create("all");

    (void)umask(022);
    if (mkdtemp(parent) == NULL || chmod(parent, 0755) < 0) {
        perror(parent);
        return EXIT_FAILURE;
    }
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_scratch_dir, NULL);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    (void)fflush(stdout);

    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);

    int failed = srunner_ntests_failed(runner);

    srunner_free(runner);
    /* Tests leave directories that their owner cannot enter. */
    if (geteuid() != 0)
        (void)run("chmod", "u+rwX", parent);
    return run("rm", "-f", parent) == 0 && failed == 0 && !skipped_wrongly ? EXIT_SUCCESS
                                                                           : EXIT_FAILURE;
}
