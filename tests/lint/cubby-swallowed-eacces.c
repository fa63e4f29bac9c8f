#include "system.h"

void complain(const char *what);
void work(void);
struct holder {
    int fd;
};

void ignored(void)
{
    mkdir("/tmp/app", 0700); // warn: neither reported nor passed on
    (void)mkfifo("/run/app.fifo", 0600); // warn
}

void returns_quietly(const char *lock_path)
{
    int fd = open(lock_path, O_CREAT | O_RDWR, 0600); // warn
    if (fd < 0)
        return;
    flock(fd, LOCK_EX);
    complain("locked");
}

void carries_on(void)
{
    FILE *file = fopen("/run/app.pid", "w"); // warn
    if (file) {
        fprintf(file, "%d\n", getpid());
        fclose(file);
    }
    work();
}

int claims_success(void)
{
    int fd = open("/run/app.lock", O_CREAT | O_RDWR, 0600); // warn
    if (fd == -1)
        return 0;
    if (flock(fd, LOCK_EX))
        return -1;
    return 0;
}

bool read_as_busy(void)
{
    if (mkdir("/run/app.lock", 0700) == 0) // warn
        return true;
    if (errno == EEXIST || errno == EACCES)
        return false;
    abort();
}

void spins(void)
{
    while (mkdir("/run/app.lock", 0700) != 0) // warn
        sleep(1);
    work();
}

void all_but_eacces(void)
{
    if (creat("/run/app.flag", 0600) < 0 && errno != EACCES) // warn
        perror("flag");
}

static int take(const char *path)
{
    if (mkdir(path, 0700) < 0)
        return -1;
    return 0;
}

void dropped_by_the_caller(void)
{
    take("/run/a.lock"); // warn: 'mkdir' in 'take'
    if (take("/run/b.lock") < 0)
        complain("b.lock");
}

void reported(void)
{
    if (mkdir("/run/a.lock", 0700) && errno != EEXIST)
        perror("a.lock");
    int fd = creat("/run/b.lock", 0600);
    if (fd < 0)
        complain("b.lock");
    fd = TEMP_FAILURE_RETRY(creat("/run/c.lock", 0600));
    if (fd < 0)
        exit(1);
}

int passed_on(int how, struct holder *h)
{
    int status = -1, fd;
    if (how == 1)
        return creat("/run/a.lock", 0600);
    if (how == 2 && creat("/run/a.lock", 0600) < 0)
        return -errno;
    if (how == 3)
        h->fd = creat("/run/a.lock", 0600);
    if ((fd = creat("/run/a.lock", 0600)) < 0)
        goto out;
    status = 0;
out:
    return status;
}

bool passed_on_as_false(void)
{
    if (mkdir("/run/a.lock", 0700))
        return false;
    return true;
}

int found_out_next(void)
{
    mkdir("/tmp/app2", 0700);
    return creat("/tmp/app2/lock", 0600);
}

void not_for_coordination(const char *block_list)
{
    mkdir("/var/cache/app", 0700);
    FILE *file = fopen(block_list, "w");
    if (file)
        fclose(file);
}

void never_tested(void)
{
    FILE *file = fopen("/run/app.lock", "w"); // warn
    fsync(fileno(file));
}
