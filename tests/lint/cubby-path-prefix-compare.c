#include "system.h"

struct jail {
    const char *root;
    size_t root_len;
};

bool resolved(const char *a, const char *b)
{
    char c[PATH_MAX];
    realpath(a, c); // note: the path is resolved here
    return strncmp(c, b, strlen(b)) == 0; // warn: also require '/'
}

bool spellings(const char *path, const char *root, struct jail *j)
{
    size_t n = strlen(root);
    if (memcmp(root, path, n)) // warn
        return false;
    if (strstr(path, root) != path) // warn
        return false;
    if (strncmp(path, "/srv/www", 8)) // warn
        return false;
    return !strncmp(path, j->root, j->root_len); // warn
}

static bool begins(const char *s, const char *start)
{
    return strncmp(s, start, strlen(start)) == 0;
}

void through_a_helper(const char *s, const char *option)
{
    if (begins(s, "/var/data")) // warn
        fopen(s, "r");
    if (begins(s, "/var/data/") || begins(option, "--file"))
        fopen(s, "r");
}

bool separator_is_checked(const char *path, const char *root)
{
    size_t n = strlen(root);
    return strncmp(path, root, n) == 0 && (path[n] == '/' || path[n] == '\0');
}

bool checked_after_moving(const char *path, const char *root)
{
    if (!begins(path, root))
        return false;
    path += strlen(root);
    return *path == '/' || !*path;
}

bool slash_is_added(const char *path, const char *directory)
{
    char root[PATH_MAX];
    snprintf(root, sizeof root, "%s/", directory);
    return strncmp(realpath(path, NULL), root, strlen(root)) == 0;
}

bool not_containment(const char *path, const char *root, const char *line, const char *key)
{
    return !strncmp(path, "/dev/tty", 8) || !strncmp(path, "/tmp/ssh-", 9) ||
           !strncmp(path, "file:", 5) || !strncmp(line, key, strlen(key)) ||
           !strncmp(path, root, strlen(root) + 1) || !strncmp(path, root, PATH_MAX) ||
           strstr(path, root) != NULL || !strncmp(line, "/api", 4);
}

static bool points_below(const char *name, const char *root, size_t root_len)
{
    char link[PATH_MAX];
    readlink(name, link, sizeof link);
    return memcmp(link, root, root_len) == 0 && link[root_len] == '/';
}

bool checked_in_the_helper(const char *name, const char *root)
{
    return points_below(name, root, strlen(root));
}

bool part_of_a_line(const char *line, const char *root)
{
    const char *path = line + 5, *other_path = line + 50, *last_path = line + 99;
    size_t n = strlen(root);
    return (!strncmp(path, root, n) && path[n] == '/') ||
           (!strncmp(other_path, root, n) && *(other_path + n) == '/') ||
           !strncmp(last_path, root, n); // warn
}

bool separator_in_a_switch(const char *path, const char *root)
{
    if (strncmp(path, root, strlen(root)))
        return false;
    switch (path[strlen(root)]) {
    case '/':
    case '\0':
        return true;
    }
    return false;
}
