#include "system.h"

char *xrealpath(const char *path);
bool is_allowed(const char *path);

void result_is_used(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real)) // note: the path is resolved here
        return;
    open(real, O_RDONLY); // warn: beneath a directory descriptor
    open(real, O_RDONLY | O_NOFOLLOW); // also
    unlink(real); // also
    fopen(realpath(path, NULL), "r"); // warn
    fopen(canonicalize_file_name(path), "r"); // warn
    chmod(strdup(xrealpath(path)), 0600); // warn: 'xrealpath' resolved
}

void input_is_used(const char *path, const char *other)
{
    char *real = realpath(path, NULL);
    printf("%s\n", real);
    if (strncmp(real, "/srv/", 5) != 0)
        return;
    fopen(path, "r"); // warn
    fopen(other, "r");
    path = other;
    fopen(path, "r");
}

static bool is_inside(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && is_allowed(real);
}

static char *canonical(const char *path)
{
    return realpath(path, NULL);
}

static int load(const char *path)
{
    return open(path, O_RDONLY);
}

void helpers(const char *a, const char *b)
{
    if (is_inside(a))
        open(a, O_RDONLY); // warn
    load(canonical(b)); // warn: 'open' in 'load'
}

void below_a_checked_directory(const char *directory, const char *name)
{
    char real[PATH_MAX], path[PATH_MAX];
    if (!realpath(directory, real) || strncmp(real, "/srv/", 5))
        return;
    snprintf(path, sizeof path, "%s/%s", real, name);
    creat(path, 0600); // warn
}

void made_absolute(const char *directory)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/config", realpath(directory, NULL));
    fopen(path, "r");
}

bool display_and_comparison(const char *a, const char *b, const char *c)
{
    char one[PATH_MAX], two[PATH_MAX];
    fopen(a, "r");
    printf("reading %s\n", realpath(c, one));
    fopen(c, "r");
    return realpath(a, one) && realpath(b, two) && strcmp(one, two) == 0;
}

void rewritten(const char *path)
{
    char real[PATH_MAX];
    realpath(path, real);
    strcpy(real, "/etc/app");
    fopen(real, "r");
}

int identity_is_checked(const char *path)
{
    struct stat before, after;
    char *real = realpath(path, NULL);
    lstat(real, &before);
    int fd = open(real, O_RDONLY);
    fstat(fd, &after);
    return before.st_dev == after.st_dev && before.st_ino == after.st_ino ? fd : -1;
}

void resolver_failed(const char *path)
{
    if (realpath(path, NULL) == NULL)
        creat(path, 0600);
}

struct device {
    char *backing;
};
char *my_canonicalize_path(const char *path);

void set_backing(struct device *d, const char *path)
{
    d->backing = my_canonicalize_path(path);
}

void attach(struct device *d)
{
    open(d->backing, O_RDWR); // warn
    mount(d->backing, "/mnt", NULL, MS_BIND, NULL); // also
}

void entered(const char *path, const char *root)
{
    chdir(realpath(path, NULL)); // strict
    char *vetted = realpath(path, NULL);
    if (strcmp(vetted, root) == 0)
        chdir(vetted); // warn
    umount(vetted); // also
}

void parent_is_vetted(const char *path, const char *other)
{
    if (strncmp(realpath(dirname(strdup(path)), NULL), "/srv/", 5) == 0)
        fopen(path, "w"); // warn
    if (realpath(dirname(strdup(other)), NULL))
        fopen(other, "w");
}
