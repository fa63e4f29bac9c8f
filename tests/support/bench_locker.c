/* One lock of each kind for each process. */
#include "support/bench_locker.h"

#include "support/bench_compare.h"

#include <cubby.h>
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEADLINE_MS 600000
/* L_PID of lockfile.h, without which a dead holder's lock lasts five minutes. */
#define LOCKFILE_WITH_PID 16

static cubby_root *root;
static cubby_lock *lock;
static int file;
static int (*lockfile_create)(const char *path, int retries, int flags);
static int (*lockfile_remove)(const char *path);

static void prepare_nothing(void)
{
}

static void prepare_cubby(void)
{
    MUST(cubby_root_open(setting("CUBBY_APP"), NULL, &root, NULL) == 0);
}

static void take_cubby(void)
{
    MUST(cubby_lock_acquire(root, "x", 0, DEADLINE_MS, &lock, NULL) == 0);
}

static void leave_cubby(void)
{
    MUST(cubby_lock_release(&lock, NULL) == 0);
}

static void take_slot(void)
{
    MUST(cubby_lock_slot(root, "x", 4, 0, DEADLINE_MS, &lock, NULL) == 0);
}

static void take_file(void)
{
    MUST(cubby_lock_file("flock", 0, NULL, DEADLINE_MS, &lock, NULL) == 0);
}

static void take_flock(void)
{
    file = open("flock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    MUST(file >= 0 && flock(file, LOCK_EX) == 0);
}

static void leave_flock(void)
{
    MUST(close(file) == 0);
}

/* The system calls of cubby_lock_file, and nothing else. */
static void take_checked(void)
{
    struct stat opened, named;

    take_flock();
    MUST(fstat(file, &opened) == 0 && lstat("flock", &named) == 0 && opened.st_ino == named.st_ino);
}

static void leave_checked(void)
{
    MUST(flock(file, LOCK_UN) == 0);
    leave_flock();
}

static void take_mkdir(void)
{
    MUST(mkdir("mkdir", 0700) == 0);
}

static void leave_mkdir(void)
{
    MUST(rmdir("mkdir") == 0);
}

/* Loaded here, so that no other test has to link it. */
static void prepare_lockfile(void)
{
    void *library = dlopen("liblockfile.so.1", RTLD_NOW);

    if (library == NULL)
        errx(1, "%s; run 'make deps bench'", dlerror());
    *(void **)&lockfile_create = dlsym(library, "lockfile_create");
    *(void **)&lockfile_remove = dlsym(library, "lockfile_remove");
    MUST(lockfile_create != NULL && lockfile_remove != NULL);
}

static void take_lockfile(void)
{
    MUST(lockfile_create("liblockfile", 0, LOCKFILE_WITH_PID) == 0);
}

static void leave_lockfile(void)
{
    MUST(lockfile_remove("liblockfile") == 0);
}

const struct locker *locker_named(const char *name)
{
    static const struct locker lockers[] = {
        {"cubby", prepare_cubby, take_cubby, leave_cubby},
        {"cubby-slot", prepare_cubby, take_slot, leave_cubby},
        {"cubby-file", prepare_nothing, take_file, leave_cubby},
        {"flock", prepare_nothing, take_flock, leave_flock},
        {"flock-checked", prepare_nothing, take_checked, leave_checked},
        {"mkdir", prepare_nothing, take_mkdir, leave_mkdir},
        {"liblockfile", prepare_lockfile, take_lockfile, leave_lockfile},
    };

    for (size_t i = 0; i < LENGTH(lockers); i++) {
        if (strcmp(name, lockers[i].name) == 0) {
            lockers[i].prepare();
            return &lockers[i];
        }
    }
    errx(2, "there is no lock called '%s'", name);
}
