#include "system.h"

struct config {
    const char *path;
};

void absent_then_create(const char *a, const char *b, const char *c, const char *from)
{
    struct stat st;
    if (access(a, F_OK) == -1) // note: the name is checked here
        fopen(a, "w"); // warn: found absent
    if (stat(b, &st) < 0 && errno == ENOENT) {
        open(b, O_WRONLY | O_CREAT, 0600); // warn: O_EXCL
        open(b, O_WRONLY | O_CREAT | O_EXCL, 0600);
        fopen(b, "wx");
        mkdir(b, 0700); // strict
    }
    bool taken = lstat(c, &st) == 0;
    if (!taken)
        rename(from, c); // warn: RENAME_NOREPLACE
}

void first_free_name(void)
{
    char name[32];
    int i = 0;
    do
        sprintf(name, "shot%d.png", i++);
    while (access(name, F_OK) == 0);
    fopen(name, "wb"); // warn: found absent
}

void permission(struct config *c)
{
    if (access(c->path, R_OK))
        return;
    fopen(c->path, "r"); // warn: owner or permissions
}

void owner(char **argv, int i)
{
    struct stat st;
    if (stat(argv[i], &st) || st.st_uid != getuid())
        return;
    open(argv[i], O_RDONLY); // warn
    execv(argv[i], argv); // also
    unlink(argv[i]); // also
    i++;
    open(argv[i], O_RDONLY);
}

void symlink_test(const char *a, int directory, const char *b)
{
    struct stat st;
    if (lstat(a, &st) == 0 && S_ISLNK(st.st_mode))
        return;
    open(a, O_RDONLY); // warn: being a symlink
    open(a, O_RDONLY | O_NOFOLLOW); // strict
    if (fstatat(directory, b, &st, AT_SYMLINK_NOFOLLOW) || !S_ISREG(st.st_mode))
        return;
    openat(directory, b, O_RDONLY); // warn: being a symlink
    open(b, O_RDONLY);
}

void stat_then_change(const char *path)
{
    struct stat st;
    stat(path, &st);
    chmod(path, st.st_mode | S_IXUSR); // warn: fchmod
    chown(path, 0, 0); // also
}

void any_check_then_write(const char *path, bool append)
{
    struct stat st;
    int flags = O_WRONLY;
    if (append)
        flags |= O_APPEND;
    if (stat(path, &st) == -1 || !S_ISREG(st.st_mode))
        open(path, flags); // warn: is written to
}

static bool exists(const char *path)
{
    struct stat st;
    return stat(path, &st) == 0;
}

static int vet(const char *path)
{
    struct stat st;
    if (lstat(path, &st) < 0)
        return -1;
    if (st.st_mode & S_IWOTH)
        return -1;
    return 0;
}

static void store(const char *path, const char *mode)
{
    fopen(path, mode);
}

void helpers(const char *a, const char *b)
{
    if (!exists(a)) {
        store(a, "w"); // warn: found absent
        store(a, "wx");
    }
    if (vet(b) == 0)
        fopen(b, "r"); // warn: owner or permissions
}

void probes(const char *a, const char *b, const char *c, char **argv)
{
    struct stat st;
    if (access(a, F_OK) == 0)
        fopen(a, "r"); // strict
    if (stat(b, &st) == 0 && S_ISREG(st.st_mode) && st.st_size > 0)
        fopen(b, "r"); // strict
    if (access(c, X_OK) == 0)
        execv(c, argv); // strict
}

void listing_and_cleaning(const char *directory, time_t old)
{
    char path[PATH_MAX];
    struct stat st;
    DIR *d = opendir(directory);
    for (struct dirent *e; (e = readdir(d));) {
        snprintf(path, sizeof path, "%s/%s", directory, e->d_name);
        if (lstat(path, &st) || S_ISLNK(st.st_mode))
            continue;
        if (S_ISDIR(st.st_mode))
            opendir(path); // strict
        else if (st.st_uid == getuid() && st.st_mtime < old)
            unlink(path); // strict
    }
}

int identity_is_checked(const char *path)
{
    struct stat before, after;
    if (lstat(path, &before) || S_ISLNK(before.st_mode))
        return -1;
    FILE *file = fopen(path, "r+");
    if (fstat(fileno(file), &after) || before.st_ino != after.st_ino)
        return -1;
    return 0;
}

void other_names(const char *a, const char *b)
{
    char path[64];
    struct stat st;
    if (access(a, W_OK) == 0)
        fopen(b, "w");
    sprintf(path, "%s.1", a);
    if (stat(path, &st) == 0)
        return;
    sprintf(path, "%s.2", a);
    fopen(path, "w");
}

void nothing_is_decided(const char *path)
{
    struct stat st;
    stat(path, &st);
    fopen(path, "w");
}

void in_a_private_directory(void)
{
    char directory[] = "/tmp/appXXXXXX", path[64];
    sprintf(path, "%s/log", mkdtemp(directory));
    if (access(path, F_OK))
        fopen(path, "w");
}

bool file_exists(const char *path);
int is_symlink(const char *path);

void predicates_from_elsewhere(const char *a, const char *b)
{
    if (!file_exists(a))
        fopen(a, "w"); // warn: found absent
    if (!is_symlink(b))
        fopen(b, "r"); // warn: being a symlink
}

void switch_on_type(const char *path)
{
    struct stat st;
    lstat(path, &st);
    switch (st.st_mode & S_IFMT) {
    case S_IFREG:
        fopen(path, "r"); // warn: being a symlink
    }
}

void executable_bit_is_a_probe(const char *path, char **argv)
{
    struct stat st;
    if (stat(path, &st) == 0 && (st.st_mode & S_IXUSR))
        execv(path, argv); // strict
}

int made_and_vetted(const char *directory)
{
    struct stat st;
    mkdir(directory, 0700);
    if (lstat(directory, &st) || st.st_uid != getuid() || (st.st_mode & 077))
        return -1;
    return open(directory, O_RDONLY | O_DIRECTORY);
}

void removed_below_a_descriptor(int directory, const char *name)
{
    struct stat st;
    if (fstatat(directory, name, &st, AT_SYMLINK_NOFOLLOW) == 0 && st.st_uid == getuid())
        unlinkat(directory, name, 0); // strict
}

int parent_made_in_between(const char *root)
{
    char p[256];
    snprintf(p, sizeof p, "%s/etc/zone", root);
    if (access(p, F_OK) == 0)
        return -1;
    p[strlen(root) + 4] = '\0';
    mkdir(p, 0755); // strict
    p[strlen(root) + 4] = '/';
    return open(p, O_WRONLY | O_CREAT, 0644); // warn: found absent
}
