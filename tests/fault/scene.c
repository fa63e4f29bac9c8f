/* Setting scenes and looking at them. No fault strikes the system calls made here. */
#include "fault/scenario.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

const char *text(const char *format, ...)
{
    static char ring[16][1024];
    static unsigned next;
    char *slot = ring[next++ % COUNT(ring)];
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(slot, sizeof(*ring), format, arguments);
    va_end(arguments);
    EXPECT(length < (int)sizeof(*ring));
    return slot;
}

const char *here(const char *name)
{
    char directory[PATH_MAX];

    EXPECT(getcwd(directory, sizeof(directory)) != NULL);
    return text("%s%s%s", directory, *name != '\0' ? "/" : "", name);
}

bool same(const char *a, const char *b)
{
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

const char *content_of(const char *path)
{
    static char content[1024];
    int fd = open(path, O_RDONLY);
    ssize_t length = fd >= 0 ? read(fd, content, sizeof(content) - 1) : 0;

    EXPECT(length >= 0 && (fd < 0 || close(fd) == 0));
    content[length] = '\0';
    return content;
}

static void make_entry(char *entry)
{
    char *rest = entry + strcspn(entry, "=>|"), kind = *rest;

    *rest++ = '\0';
    if (kind == '=') {
        int fd = open(entry, O_WRONLY | O_CREAT | O_TRUNC, 0600);

        EXPECT(fd >= 0 && write(fd, rest, strlen(rest)) >= 0 && close(fd) == 0);
    } else {
        MUST(kind == '>'   ? symlink(rest, entry)
             : kind == '|' ? mkfifo(entry, 0600)
                           : mkdir(entry, 0700));
    }
}

void make_tree(const char *entries)
{
    char *copy = strdup(entries), *rest = copy;

    EXPECT(copy != NULL);
    while (rest != NULL)
        make_entry(strsep(&rest, " "));
    free(copy);
}

static int is_no_dot(const struct dirent *entry)
{
    return !same(entry->d_name, ".") && !same(entry->d_name, "..");
}

/* Visits what is in a directory, in order. */
static void for_each(const char *path, void (*visit)(const char *path))
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_no_dot, alphasort);

    EXPECT(count >= 0);
    for (int i = 0; i < count; i++) {
        char *child;

        EXPECT(asprintf(&child, "%s/%s", path, entries[i]->d_name) >= 0);
        visit(child);
        free(child);
        free(entries[i]);
    }
    free(entries);
}

static char description[4096];
static size_t top_length;

static void describe(const char *path)
{
    size_t length = strlen(description);
    char target[64] = "";
    struct stat status;

    MUST(lstat(path, &status));
    EXPECT(!S_ISLNK(status.st_mode) || readlink(path, target, sizeof(target) - 1) > 0);
    (void)snprintf(description + length, sizeof(description) - length, "%s%s%c%s",
                   length > 0 ? " " : "", path + top_length + 1,
                   S_ISDIR(status.st_mode)    ? '/'
                   : S_ISREG(status.st_mode)  ? '='
                   : S_ISLNK(status.st_mode)  ? '>'
                   : S_ISFIFO(status.st_mode) ? '|'
                                              : '@',
                   S_ISREG(status.st_mode) ? content_of(path) : target);
    if (S_ISDIR(status.st_mode))
        for_each(path, describe);
}

const char *tree(const char *path)
{
    description[0] = '\0';
    top_length = strlen(path);
    for_each(path, describe);
    return description;
}

void expect_tree(const char *path, const char *entries)
{
    if (!same(tree(path), entries) && !cleanup_failed())
        complain("%s holds '%s', not '%s'", path, description, entries);
}

bool tree_is_either(const char *path, const char *before, const char *after)
{
    if (!same(tree(path), before))
        expect_tree(path, after);
    return true;
}

void remove_tree(const char *path)
{
    if (unlink(path) == 0)
        return;
    MUST(chmod(path, 0700));
    for_each(path, remove_tree);
    MUST(rmdir(path));
}

void become_user(void)
{
    if (geteuid() != 0)
        return;
    MUST(chown(".", USER, USER));
    MUST(setgroups(0, NULL));
    MUST(setresgid(USER, USER, USER));
    MUST(setresuid(USER, USER, USER));
    /* Makes /proc/self the user's again. */
    MUST(prctl(PR_SET_DUMPABLE, 1));
}

cubby_root *open_root(void)
{
    cubby_root *root;

    MUST(cubby_root_open("app", NULL, &root, NULL));
    return root;
}

void close_root(cubby_root **root, const char *entries)
{
    expect_tree(cubby_root_path(*root), entries);
    cubby_root_close(root);
}

cubby_dir *open_dir(const char *path, uint64_t option_flags)
{
    cubby_options *options;
    cubby_dir *dir;

    MUST(cubby_options_new(&options, NULL));
    MUST(cubby_options_set_flags(options, option_flags, NULL));
    MUST(cubby_dir_open(path, options, &dir, NULL));
    cubby_options_free(&options);
    return dir;
}

void die_holding(cubby_root *root, const char *name)
{
    pid_t holder = fork();
    cubby_lock *lock;
    int status;

    if (holder == 0)
        _exit(-cubby_lock_acquire(root, name, 0, 0, &lock, NULL));
    EXPECT(holder > 0 && waitpid(holder, &status, 0) == holder && status == 0);
}

int finish_wait(cubby_wait *wait, cubby_error **error)
{
    int result;

    while ((result = cubby_wait_step(wait, error)) == -EINPROGRESS) {
        struct pollfd watched = {.fd = cubby_wait_fd(wait), .events = POLLIN};

        EXPECT(errno == EINPROGRESS && (error == NULL || *error == NULL));
        if (cubby_wait_delay_ms(wait) > 0)
            note_sleep();
        EXPECT(poll(&watched, 1, cubby_wait_delay_ms(wait)) >= 0);
    }
    return result;
}
