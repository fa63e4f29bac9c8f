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

void one_test_for_two_calls(int s)
{
    int fd = creat("/run/a.lock", 0600);
    if (fd < 0 || flock(fd, LOCK_EX))
        perror("lock");
    struct sockaddr_un a = {AF_UNIX, "/run/a.sock"};
    if (bind(s, (struct sockaddr *)&a, sizeof a) == 0 && listen(s, 5) == 0)
        puts("listening");
    else
        exit(1);
}

void one_silence_for_two_calls(void)
{
    int fd = creat("/run/a.lock", 0600); // warn
    if (fd < 0 || flock(fd, LOCK_EX))
        return;
    puts("locked");
}

int labels_in_stages(void)
{
    int fd = creat("/run/a.lock", 0600);
    if (fd < 0)
        goto fail;
    if (flock(fd, LOCK_EX))
        goto undo;
    return 0;
undo:
    if (fd > 2)
        close(fd);
fail:
    return -1;
}

void label_on_the_usual_way(int verbose)
{
    FILE *file = fopen("/run/a.pid", "w"); // warn
    if (!file)
        goto out;
    if (fputs("1", file) < 0)
        return;
    fclose(file);
out:
    puts("started");
    if (verbose)
        puts("well");
}

#define FOUR(x) x x x x
#define LONG_WAY(label) FOUR(FOUR(FOUR(FOUR(if (getchar() < 0) goto label;))))

void distant_labels(void)
{
    int fd;
    if (mkdir("/run/a.lock", 0700)) // warn
        goto carry_on;
    LONG_WAY(carry_on)
    puts("locked");
carry_on:
    if ((fd = creat("/run/b.lock", 0600)) < 0)
        goto fail;
    LONG_WAY(fail)
    return;
fail:
    perror("start");
}

int tried_three_times(void)
{
    for (int i = 0; i < 3; i++) {
        if (mkdir("/run/a.lock", 0700) == 0)
            return 0;
        sleep(1);
    }
    return -1;
}

void chosen_by_switch(void)
{
    int status = mkdir("/run/a.lock", 0700);
    switch (status) {
    case 0:
        break;
    default:
        perror("lock");
    }
}

void told_by_a_flag(void)
{
    bool locked = false;
    if (mkdir("/run/a.lock", 0700) == 0)
        locked = true;
    if (!locked)
        perror("lock");
}

void success_leaves_early(void)
{
    int fd = creat("/run/a.lock", 0600);
    if (fd >= 0) {
        if (flock(fd, LOCK_EX) == 0)
            return;
        close(fd);
    }
    perror("lock");
}

int eacces_is_called_success(void)
{
    close(creat("/run/a.flag", 0600)); // warn
    int fd = creat("/run/a.lock", 0600); // warn
    if (fd >= 0)
        return fd;
    if (errno == EACCES)
        return 0;
    return -1;
}
