/*
 * A user's program, valid as C99 and as C++. It takes a lock, checks that a second try is refused,
 * and prints the library's version and the root.
 */
#include <cubby.h>

#include <errno.h>
#include <stdio.h>

static bool excludes(cubby_root *root)
{
    cubby_lock *first = NULL;
    cubby_lock *second = NULL;

    if (cubby_lock_acquire(root, "job", 0, 0, &first, NULL) < 0)
        return false;
    bool refused = cubby_lock_acquire(root, "job", 0, 0, &second, NULL) == -EWOULDBLOCK;
    return cubby_lock_release(&first, NULL) == 0 && refused;
}

int main(void)
{
    cubby_root *root = NULL;

    if (cubby_root_open("cubby", NULL, &root, NULL) < 0)
        return 1;
    bool passed = excludes(root) && printf("%s %s\n", cubby_version(), cubby_root_path(root)) > 0;
    cubby_root_close(&root);
    return passed ? 0 : 1;
}
