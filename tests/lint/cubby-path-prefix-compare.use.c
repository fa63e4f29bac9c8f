// Strings whose names say nothing.
#include "system.h"

struct area {
    const char *s;
    size_t n;
};

int listed(const char *a, const char *b)
{
    closedir(opendir(b));
    return strncmp(a, b, strlen(b)); // warn
}

int built_on(const char *a, const char *b)
{
    char c[256];
    snprintf(c, sizeof c, "%s/index", b);
    unlink(c);
    return strncmp(a, b, strlen(b)); // warn
}

void opened(const char *a, const char *b)
{
    if (strncmp(a, b, strlen(b)) == 0) // warn
        fopen(a, "r");
}

int from_the_environment(const char *a)
{
    const char *b = getenv("HOME");
    return strncmp(a, b, strlen(b)); // warn
}

void enter(const struct area *area)
{
    chdir(area->s);
}

int stored_length(const struct area *area, const char *a)
{
    return memcmp(a, area->s, area->n); // warn
}

static int same_start(const char *a, const char *b, size_t n)
{
    return strncmp(a, b, n) == 0;
}

int passed_length(const char *a, const char *b)
{
    chdir(b);
    if (same_start(a, b, strlen(b) + 1) || same_start(a, b, 4))
        return 1;
    return same_start(b, a, strlen(b)); // warn
}

int both_are_paths(const char *newpath, const char *oldpath)
{
    return strncmp(newpath, oldpath, strlen(oldpath)); // warn
}

int words(const char *a, const char *b)
{
    return strncmp(a, b, strlen(b));
}

void family_of_entries(DIR *d, const char *b)
{
    struct dirent *e = readdir(d);
    if (strncmp(e->d_name, b, strlen(b)) == 0)
        unlink(e->d_name);
}

int one_of_two_is_sound(const char *path, const char *root, const char *home)
{
    if (path[1] == '~' || (strncmp(path, root, strlen(root)) == 0 && path[strlen(root)] == '/'))
        return 1;
    if (strncmp(path, "/srv/www", 8) == 0 && path[8] == '/')
        return 1;
    return strncmp(path, home, strlen(home)) == 0; // warn
}

static const char *g;
static size_t g_n;

void set_global(const char *a)
{
    g = a;
    g_n = strlen(a);
    chdir(a);
}

int global_length(const char *a)
{
    return strncmp(a, g, g_n); // warn
}

int tested_or_current(const char *a, const char *b)
{
    char c[PATH_MAX];
    struct stat st;
    if (stat(b, &st) == 0 && S_ISDIR(st.st_mode))
        return strncmp(a, b, strlen(b)); // warn
    getcwd(c, sizeof c);
    return strncmp(a, c, strlen(c)); // warn
}
