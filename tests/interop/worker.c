/*
 * worker locked|unlocked LAST: numbers the lines of the file "ledger", until it is killed.
 * worker.sh, worker.py and worker.mjs do the same.
 *
 * An update reads the file "counter", appends the next number to the ledger, and then stores it.
 * Two updates at once repeat a number. So does one that was cut short, unless the next holder is
 * told of the death and counts the ledger instead; a worker without the lock always counts.
 * After its first update a worker prints its pid. Halfway through update LAST it kills itself.
 */
#include <cubby.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);

    if (file == NULL)
        err(1, "%s", path);
    return file;
}

static long last_number(bool recount)
{
    FILE *file = open_file(recount ? "ledger" : "counter", "r");
    char line[64];
    long number = 0;

    while (fgets(line, sizeof(line), file) != NULL)
        number = recount ? number + 1 : strtol(line, NULL, 10);
    (void)fclose(file);
    return number;
}

static void put(const char *path, const char *mode, long number, const char *rest)
{
    FILE *file = open_file(path, mode);

    if (fprintf(file, "%ld%s\n", number, rest) < 0 || fclose(file) != 0)
        err(1, "%s", path);
}

static void update(bool recount, bool die)
{
    long number = last_number(recount) + 1;

    (void)usleep(1000);
    put("ledger", "a", number, " c");
    if (die)
        (void)raise(SIGKILL);
    put("counter", "r+", number, "");
}

int main(int argc, char **argv)
{
    cubby_root *root;

    if (argc != 3 || cubby_root_open("cubby", NULL, &root, NULL) < 0)
        return 1;

    bool locked = strcmp(argv[1], "locked") == 0;

    for (long turn = 1;; turn++) {
        cubby_lock *lock = NULL;

        if (locked && cubby_lock_acquire(root, "ledger", 0, -1, &lock, NULL) < 0)
            return 1;
        update(!locked || cubby_lock_owner_died(lock), turn == strtol(argv[2], NULL, 10));
        if (cubby_lock_release(&lock, NULL) < 0)
            return 1;
        if (turn == 1 && dprintf(STDOUT_FILENO, "%ld\n", (long)getpid()) < 0)
            err(1, "standard output");
        (void)usleep(5000);
    }
}
