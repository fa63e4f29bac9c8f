/* The rows that time a whole command, from its start to its exit. */
#include "support/bench_compare.h"

#include <cubby.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})

struct job {
    char **argv;
    const char *input, *output; /* files; NULL for /dev/null */
    const char *leftover;       /* removed beforehand, off the clock */
    bool merges;                /* a durable copy goes into a directory that exists */
    int status;
};

static cubby_dir *here;

static void redirect(posix_spawn_file_actions_t *actions, int fd, const char *path, int flags)
{
    MUST(posix_spawn_file_actions_addopen(actions, fd, path != NULL ? path : "/dev/null", flags,
                                          0600) == 0);
}

static double sample(void *context)
{
    const struct job *job = context;
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;

    MUST(job->leftover == NULL || cubby_dir_remove_tree(here, job->leftover, NULL) == 0);
    MUST(posix_spawn_file_actions_init(&actions) == 0);
    redirect(&actions, STDIN_FILENO, job->input, O_RDONLY);
    redirect(&actions, STDOUT_FILENO, job->output, O_WRONLY | O_CREAT | O_TRUNC);

    double start = now_ns();

    MUST(posix_spawnp(&child, job->argv[0], &actions, NULL, job->argv, environ) == 0);
    MUST(waitpid(child, &status, 0) == child);

    double elapsed = now_ns() - start;

    MUST(WIFEXITED(status) && WEXITSTATUS(status) == job->status);
    MUST(posix_spawn_file_actions_destroy(&actions) == 0);
    return elapsed;
}

static void duel(const char *title, int rounds, struct job ours, const char *peer,
                 struct job theirs, double target)
{
    const struct contestant contestants[] = {{"cubby", sample, &ours, 0},
                                             {peer, sample, &theirs, target}};

    compare(title, rounds, contestants, LENGTH(contestants));
}

static void require_same(char *one, char *other)
{
    (void)sample(&(struct job){.argv = WORDS("diff", "-rq", one, other)});
}

static void lock(void)
{
    duel("cubby lock x -- true", 2001,
         (struct job){.argv = WORDS("cubby", "lock", "x", "--", "true")}, "flock f true",
         (struct job){.argv = WORDS("flock", "f", "true")}, 1.0);
}

/* Five of every eight are allowed, two are denied and one escapes. */
static void write_paths(const char *file, int count)
{
    static const char *const starts[] = {
        "src/components", "docs/./guide//parts",  "lib/old/../new", "/srv/work/tests/unit",
        "/srv/work/a/..", "/srv/work/.git/hooks", "/srv/workshop",  "src/../../outside",
    };
    FILE *stream = fopen(file, "w");

    MUST(stream != NULL);
    for (int i = 0; i < count; i++)
        MUST(fprintf(stream, "%s/module%d/file%d.c\n", starts[(size_t)i % LENGTH(starts)], i % 97,
                     i) > 0);
    MUST(fclose(stream) == 0);
}

static void check(void)
{
    struct job ours = {
        WORDS("cubby", "check", "--allow", "/srv/work", "--deny", "/srv/work/.git", "--stdin"),
        .input = "paths", .output = "ours", .status = 1};
    struct job theirs = {
        WORDS(setting("PYTHON"), setting("CHECK_PY"), "/srv/work", "/srv/work/.git"),
        .input = "paths", .output = "theirs"};

    write_paths("paths", 200000);
    (void)sample(&ours);
    (void)sample(&theirs);
    require_same("ours", "theirs");
    ours.output = theirs.output = NULL;
    duel("cubby check --stdin, 200,000 paths", 11, ours, "Python, normpath and json", theirs,
         1 / 20.0);
}

static void make_tree(int directories, int files_in_each)
{
    static char content[16384];
    char path[64];

    for (int i = 0; i < directories; i++) {
        (void)snprintf(path, sizeof(path), "tree/%d/%d", i / 10, i);
        MUST(cubby_dir_mkdir(here, path, CUBBY_MKDIR_PARENTS, 0755, NULL) == 0);
        for (int j = 0; j < files_in_each; j++) {
            size_t size = sizeof(content) >> (j % 8);

            arc4random_buf(content, size);
            (void)snprintf(path, sizeof(path), "tree/%d/%d/file%d", i / 10, i, j);
            MUST(cubby_file_write(here, path, CUBBY_WRITE_NO_SYNC, 0644, content, size, NULL) == 0);
        }
    }
}

static void copy(void)
{
    struct job ours = {
        WORDS("cubby", "copy", "--no-sync", "--from", ".", "--to", ".", "tree", "copy"),
        .leftover = "copy"};

    make_tree(100, 20);
    (void)sample(&ours);
    require_same("tree", "copy");
    duel("copy 2,000 files of 128 B to 16 KiB, no fsync", 31, ours, "cp -r",
         (struct job){WORDS("cp", "-r", "tree", "copy"), .leftover = "copy"}, 1.3);
}

/* The removal of the last copy is stored off the clock, or the next sync would pay for it. */
static double sample_after_sync(void *context)
{
    const struct job *job = context;

    MUST(cubby_dir_remove_tree(here, "copy", NULL) == 0);
    if (job->merges)
        MUST(cubby_dir_mkdir(here, "copy", 0, 0, NULL) == 0);
    (void)sample(&(struct job){.argv = WORDS("sync", "-f", ".")});
    return sample(&(struct job){.argv = job->argv});
}

static void duel_durably(const char *title, char *source, bool merges)
{
    struct job ours = {WORDS("cubby", "copy", "--from", ".", "--to", ".", source, "copy"),
                       .merges = merges};
    struct job theirs = {WORDS("sh", "-c", "cp -rT \"$0\" copy && sync -f copy", source),
                         .merges = merges};
    const struct contestant contestants[] = {{"cubby", sample_after_sync, &ours, 0},
                                             {"cp -r, sync -f", sample_after_sync, &theirs, 1.5}};

    (void)sample_after_sync(&ours);
    require_same(source, "copy");
    compare(title, 7, contestants, LENGTH(contestants));
}

static void copy_durably(void)
{
    make_tree(100, 100);
    duel_durably("durable copy of 10,000 files of 128 B to 16 KiB", "tree", false);
    duel_durably("the same, into a directory that exists", "tree", true);
}

static void find(void)
{
    char path[64];
    int fd;

    for (int i = 0; i < 100000; i++) {
        (void)snprintf(path, sizeof(path), "tree/%d/%d", i / 1000, i / 50);
        MUST(i % 50 != 0 || cubby_dir_mkdir(here, path, CUBBY_MKDIR_PARENTS, 0, NULL) == 0);
        (void)snprintf(path, sizeof(path), "tree/%d/%d/file%d.%c", i / 1000, i / 50, i,
                       "ch"[i % 2]);
        MUST(cubby_file_open(here, path, CUBBY_OPEN_CREATE, 0, &fd, NULL) == 0 && close(fd) == 0);
    }
    (void)sample(&(struct job){.argv = WORDS("sh", "-c",
                                             "cubby fs --root . find tree | sort >ours && "
                                             "find tree -mindepth 1 | sort >theirs")});
    require_same("ours", "theirs");
    duel("cubby fs find, 100,000 files", 21,
         (struct job){.argv = WORDS("cubby", "fs", "--root", ".", "find", "tree")}, "find",
         (struct job){.argv = WORDS("find", "tree")}, 1.3);
    duel("the same, with --glob '*.c'", 21,
         (struct job){.argv = WORDS("cubby", "fs", "--root", ".", "find", "tree", "--glob", "*.c")},
         "find -name", (struct job){.argv = WORDS("find", "tree", "-name", "*.c")}, 1.3);
}

/* Of every 100 entries, one is a lock that is held until we exit, nine were abandoned. */
static void add_entry(cubby_root *root, int number)
{
    static cubby_lock *held[100];
    cubby_lock *abandoned;
    char name[32];
    bool won;

    (void)snprintf(name, sizeof(name), "entry%d", number);
    if (number % 100 == 0)
        MUST(cubby_lock_acquire(root, name, 0, 0, &held[number / 100], NULL) == 0);
    else if (number % 10 == 0)
        MUST(cubby_lock_acquire(root, name, 0, 0, &abandoned, NULL) == 0 &&
             cubby_lock_abandon(&abandoned, NULL) == 0);
    else
        MUST(cubby_flag_set(root, name, &won, NULL) == 0 && won);
}

static void status(void)
{
    cubby_root *root;
    char title[64];
    int entries = 0;

    MUST(cubby_root_open(setting("CUBBY_APP"), NULL, &root, NULL) == 0);
    for (int wanted = 1000; wanted <= 10000; wanted *= 10) {
        while (entries < wanted)
            add_entry(root, entries++);
        (void)snprintf(title, sizeof(title), "cubby status, %d entries", entries);
        duel(title, 31, (struct job){.argv = WORDS("cubby", "status")}, "ls -l",
             (struct job){.argv = WORDS("ls", "-l", (char *)cubby_root_path(root))}, 0);
    }
    cubby_root_close(&root);
}

int main(int argc, char **argv)
{
    static const struct row rows[] = {{"command", lock},
                                      {"check", check},
                                      {"copy", copy},
                                      {"copy-disk", copy},
                                      {"durable-disk", copy_durably},
                                      {"find", find},
                                      {"status", status}};

    MUST(cubby_dir_open(".", NULL, &here, NULL) == 0);

    int result = run_row(argc, argv, rows, LENGTH(rows));

    cubby_dir_close(&here);
    return result;
}
