// Checks and uses that never meet, or that are of two names.
#include "system.h"

extern char *token;
void next_token(void);

void flag_agrees(const char *a, const char *b, const char *c, int force, int mode)
{
    if (!force && access(a, F_OK) == 0)
        return;
    if (force)
        creat(a, 0600);
    else
        creat(a, 0600); // warn
    if (!(mode & 4) && access(b, F_OK) == 0)
        return;
    if (mode & 4)
        creat(b, 0600);
    if (mode != 3 && access(c, F_OK) == 0)
        return;
    if (mode == 3)
        creat(c, 0600);
}

void two_flags(const char *path, int argc)
{
    int force = 0, verbose = 0;
    if (argc > 1)
        force = 1;
    if (argc > 2)
        verbose = 1;
    if (!force && access(path, F_OK) == 0)
        return;
    if (verbose)
        creat(path, 0600); // warn
}

void options(int argc, char **argv)
{
    const char *in = NULL, *out = NULL;
    for (int c; (c = getopt(argc, argv, "i:o:")) != -1;) {
        if (c == 'i')
            in = optarg;
        else
            out = optarg;
    }
    if (access(in, R_OK) != 0)
        return;
    fopen(out, "w");
    fopen(in, "r"); // warn
}

void one_option(void)
{
    if (access(optarg, R_OK) == 0)
        fopen(optarg, "r"); // warn
}

void tokens(void)
{
    const char *first = token;
    next_token();
    const char *second = token;
    if (access(first, R_OK) == 0)
        fopen(second, "r");
}

void links_are_not_followed(const char *path)
{
    struct stat st;
    if (lstat(path, &st) != 0)
        return;
    lchown(path, 0, 0);
    lchmod(path, 0600);
    fchownat(AT_FDCWD, path, 0, 0, AT_SYMLINK_NOFOLLOW);
    fchownat(AT_FDCWD, path, 0, 0, 0); // warn
}

void advice_fits(const char *a, const char *b)
{
    if (access(a, R_OK) == 0)
        open(a, O_RDONLY | O_NOFOLLOW); // warn: open it first, then test with fstat
    if (access(b, F_OK) != 0)
        fopen(b, "w"); // warn: create it with mode "wx"
}

void identity_is_only_printed(const char *path)
{
    struct stat before, after;
    if (lstat(path, &before) || S_ISLNK(before.st_mode))
        return;
    fstat(open(path, O_RDONLY), &after); // warn
    printf("%lu\n", after.st_ino);
}

void flags_follow_the_check(const char *path, int force)
{
    if (!force && access(path, F_OK) == 0)
        return;
    open(path, force ? O_CREAT | O_TRUNC | O_WRONLY : O_CREAT | O_EXCL | O_WRONLY, 0600);
}
