// Failures that come back as "busy" or as success.
#include "system.h"

enum { ACQUIRED, LOCK_BUSY, LOCK_ERROR };
void work(void);

bool claim(const char *name)
{
    int fd = open(name, O_RDWR | O_CREAT, 0600); // warn: returned as 'busy'
    if (fd < 0)
        return false;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0)
        return false;
    return true;
}

bool waits(const char *name)
{
    int fd = open(name, O_RDWR | O_CREAT, 0600);
    if (fd < 0)
        return false;
    if (flock(fd, LOCK_EX) != 0)
        return false;
    return true;
}

int errno_tells(const char *name)
{
    int fd = open(name, O_RDWR | O_CREAT, 0600);
    if (fd < 0)
        return -1;
    return flock(fd, LOCK_EX | LOCK_NB) != 0 ? -1 : fd;
}

int named_busy(void)
{
    if (mkdir("/run/a.lock", 0700) != 0) // warn: returned as 'busy'
        return LOCK_BUSY;
    return ACQUIRED;
}

int told_apart(void)
{
    if (mkdir("/run/a.lock", 0700) == 0)
        return ACQUIRED;
    if (errno == EEXIST)
        return LOCK_BUSY;
    return LOCK_ERROR;
}

bool try_lock(void)
{
    if (mkdir("/run/a.lock", 0700) != 0) // warn: returned as 'busy'
        return false;
    return true;
}

bool try_lock_at_once(void)
{
    return mkdir("/run/a.lock", 0700) == 0; // warn: returned as 'busy'
}

int retries_into_success(void)
{
    for (int i = 0; i < 50; i++) {
        if (mkdir("/run/a.lock", 0700) == 0) // warn
            break;
        usleep(1000);
    }
    work();
    return 0;
}

int counts_its_tries(void)
{
    int i;
    for (i = 0; i < 50; i++) {
        if (mkdir("/run/a.lock", 0700) == 0)
            break;
        usleep(1000);
    }
    if (i == 50)
        return -1;
    return 0;
}

int tests_after_the_loop(void)
{
    int fd = -1;
    for (int i = 0; i < 50; i++) {
        if ((fd = open("/run/a.lock", O_CREAT | O_EXCL, 0600)) >= 0)
            break;
        usleep(1000);
    }
    if (fd < 0)
        return -1;
    return 0;
}

int one_test_for_both(const char *name)
{
    int fd = open(name, O_RDWR | O_CREAT, 0600); // warn: returned as 'busy'
    if (fd < 0 || lockf(fd, F_TLOCK, 0) != 0)
        return 0;
    return 1;
}

int lock_is_the_result(const char *name)
{
    int fd = open(name, O_RDWR | O_CREAT, 0600); // warn: returned as 'busy'
    if (fd < 0)
        return 0;
    return flock(fd, LOCK_EX | LOCK_NB) == 0;
}
