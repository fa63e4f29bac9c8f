/*
 * `cubby lock NAME -- CMD...` as it must not be: when this is killed, CMD runs on without the lock.
 * kills_mutants.bats shows that kills_test can tell.
 */
#include <cubby.h>
#include <windows.h>

int main(int argc, char **argv)
{
    wchar_t *separator = wcsstr(GetCommandLineW(), L" -- ");
    STARTUPINFOW startup = {.cb = sizeof(startup)};
    PROCESS_INFORMATION child;
    cubby_root *root;
    cubby_lock *lock;

    if (argc < 5 || separator == NULL || cubby_root_open("app", NULL, &root, NULL) < 0 ||
        cubby_lock_acquire(root, argv[2], 0, -1, &lock, NULL) < 0 ||
        !CreateProcessW(NULL, separator + 4, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        return EXIT_FAILURE;
    (void)WaitForSingleObject(child.hProcess, INFINITE);
    return cubby_lock_release(&lock, NULL) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
