/* hold_flock PATH READY: takes a shared flock under the rules, makes the file READY and sleeps. */
#include <err.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(64, "usage: hold_flock PATH READY");
    if (flock(open(argv[1], O_RDONLY), LOCK_SH) < 0 || creat(argv[2], 0600) < 0)
        err(1, "%s", argv[1]);
    (void)sleep(LIFETIME_SECONDS);
    return 0;
}
