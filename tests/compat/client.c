/*
 * A program of a release's time: it is compiled and linked against that release, and then run on
 * its library or on today's. It may use only what 0.1 has.
 *
 *   client tour                  prints its library's path, then the answers to a round of calls
 *   client hold KIND NAME FILE   takes something, writes FILE, and keeps it until FILE is removed
 *   client churn KIND LABEL      takes and leaves a lock, until SIGKILL comes at a random moment
 */
#include <cubby.h>
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static cubby_root *root;

/* The library has reported the failure, unless it is contention. */
static void must(int result)
{
    if (result < 0)
        errx(EXIT_FAILURE, "%s", strerror(-result));
}

static bool is(const char *word, const char *other)
{
    return strcmp(word, other) == 0;
}

/* ---- tour: every structure and callback that crosses the library's edge ---- */

static void print_refusal(void *context, const char *operation, const cubby_error *refusal)
{
    printf("%s %s %s\n", (const char *)context, operation, cubby_error_path(refusal));
}

static void print_report(void *context, cubby_severity severity, const cubby_error *error)
{
    printf("%s %d %d\n", (const char *)context, severity == CUBBY_SEVERITY_ERROR,
           cubby_error_reason(error) == CUBBY_REASON_ESCAPE);
}

static bool print_progress(void *context, uint64_t entries, uint64_t bytes)
{
    if (bytes > 0)
        printf("%s %" PRIu64 " %" PRIu64 "\n", (const char *)context, entries, bytes);
    return true;
}

static void tour_files(void)
{
    cubby_options *options;
    cubby_stat status;
    cubby_dir *dir;
    int fd;

    must(cubby_options_new(&options, NULL));
    cubby_options_set_audit(options, print_refusal, "audit");
    cubby_options_set_reporter(options, print_report, "report");
    cubby_options_set_progress(options, print_progress, "progress");
    must(cubby_dir_open(".", options, &dir, NULL));
    must(cubby_file_write(dir, "file", CUBBY_WRITE_NO_SYNC, 0640, "seven b", 7, NULL));
    must(cubby_dir_copy(dir, "file", dir, "copy", CUBBY_COPY_NO_SYNC, options, NULL));
    must(cubby_dir_stat(dir, "file", &status, NULL));
    printf("stat %d %o %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRId64 "\n",
           status.type == CUBBY_TYPE_FILE, status.mode, status.size, status.links, status.inode,
           status.mtime_seconds);
    printf("escape %d\n", cubby_file_open(dir, "../file", CUBBY_OPEN_READ, 0, &fd, NULL) < 0);
    cubby_dir_close(&dir);
    cubby_options_free(&options);
}

static void tour_policy(void)
{
    const char *path = "/srv/a/../b";
    cubby_decision *decision;
    cubby_policy *policy;

    must(cubby_policy_new(&policy, NULL));
    must(cubby_policy_allow(policy, "/srv", NULL));
    must(cubby_policy_decide(policy, path, strlen(path), &decision, NULL));
    printf("decision %d %s %s %s\n", decision->verdict == CUBBY_VERDICT_ALLOW, decision->path,
           decision->root, decision->rel);
    cubby_decision_free(&decision);
    cubby_policy_free(&policy);
}

static void tour_status(void)
{
    const cubby_item *item;
    cubby_report *report;
    cubby_wait *wait;

    must(cubby_wait_for_lock(root, "tour", CUBBY_LOCK_SHARED, 0, &wait, NULL));
    must(cubby_wait_step(wait, NULL));
    must(cubby_root_status(root, &report, NULL));
    while ((item = cubby_report_next(report)) != NULL)
        printf("item %s %s %s %s %d %d\n", item->kind, item->name, item->state, item->path,
               item->holder_count == 1 && item->holders[0] == getpid(), item->error);
    cubby_report_free(&report);
    cubby_wait_close(&wait);
}

static void tour(void)
{
    Dl_info library;

    if (dladdr(cubby_version(), &library) == 0)
        errx(EXIT_FAILURE, "the version string lies in no library");
    printf("%s\n", library.dli_fname);
    tour_files();
    tour_policy();
    tour_status();
}

/* ---- hold: each kind fails at its end if what it held was harmed ---- */

static void stay(const char *file, const char *news)
{
    FILE *stream = fopen(file, "w");

    if (stream == NULL || fprintf(stream, "%s\n", news) < 0 || fclose(stream) != 0)
        err(EXIT_FAILURE, "%s", file);
    while (access(file, F_OK) == 0)
        (void)usleep(10000);
}

static cubby_lock *take_lock(const char *kind, const char *name)
{
    uint64_t flags = is(kind, "reader") ? CUBBY_LOCK_SHARED : 0;
    cubby_lock *lock;

    if (is(kind, "turn"))
        must(cubby_once_begin(root, name, -1, &lock, NULL));
    else if (is(kind, "reader") || is(kind, "writer"))
        must(cubby_lock_acquire(root, name, flags, -1, &lock, NULL));
    else
        errx(2, "no such kind: %s", kind);
    return lock;
}

static void hold_lock(const char *kind, const char *name, const char *file)
{
    cubby_lock *lock = take_lock(kind, name);

    if (lock == NULL) {
        stay(file, "done");
        return;
    }
    stay(file, cubby_lock_owner_died(lock) ? "died" : "clean");
    must(cubby_lock_check(lock, NULL));
    must(is(kind, "turn") ? cubby_once_commit(&lock, NULL) : cubby_lock_release(&lock, NULL));
}

static void hold_scratch(const char *file)
{
    cubby_scratch *scratch;

    must(cubby_scratch_open(root, &scratch, NULL));
    stay(file, cubby_scratch_path(scratch));
    must(cubby_scratch_close(&scratch, NULL));
}

static void hold_spill(const char *name, const char *file)
{
    cubby_writer *writer;

    must(cubby_spill_begin(root, name, &writer, NULL));
    must(cubby_writer_write(writer, "before ", strlen("before "), NULL));
    stay(file, "writing");
    must(cubby_writer_write(writer, "after", strlen("after"), NULL));
    must(cubby_writer_commit(&writer, NULL));
}

static bool stay_once(void *context, uint64_t entries, uint64_t bytes)
{
    const char **file = context;

    if (*file != NULL && entries > 0 && bytes > 0) {
        stay(*file, "copying");
        *file = NULL;
    }
    return true;
}

/* A spill has no name while it is written, given O_TMPFILE. A tree being copied always has one. */
static void hold_copy(const char *name, const char *file)
{
    cubby_options *options;
    cubby_dir *from, *to;

    must(cubby_options_new(&options, NULL));
    cubby_options_set_progress(options, stay_once, (void *)&file);
    must(cubby_dir_open(".", NULL, &from, NULL));
    must(cubby_dir_open(cubby_root_path(root), NULL, &to, NULL));
    must(cubby_dir_copy(from, name, to, name, CUBBY_COPY_NO_SYNC, options, NULL));
    cubby_dir_close(&to);
    cubby_dir_close(&from);
    cubby_options_free(&options);
}

static void hold(const char *kind, const char *name, const char *file)
{
    if (is(kind, "scratch"))
        hold_scratch(file);
    else if (is(kind, "spill"))
        hold_spill(name, file);
    else if (is(kind, "copy"))
        hold_copy(name, file);
    else
        hold_lock(kind, name, file);
}

/* ---- churn ---- */

static void die_soon(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value.tv_nsec = 1 + (long)arc4random_uniform(20000000)};
    timer_t timer;

    if (timer_create(CLOCK_MONOTONIC, &event, &timer) < 0 ||
        timer_settime(timer, 0, &when, NULL) < 0)
        err(EXIT_FAILURE, "timer");
}

static bool set_record_lock(int fd, short type)
{
    return fcntl(fd, F_SETLK, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) == 0;
}

static void set_size(int fd, off_t size)
{
    if (ftruncate(fd, size) < 0)
        err(EXIT_FAILURE, "witness");
}

/*
 * The file "witness" judges each turn without cubby. A record lock on it fails if another holder is
 * inside; Linux drops that lock before a dying process's flocks. A writer keeps the file non-empty
 * while it is inside, so whoever finds it non-empty follows a death and must have been told.
 */
static void visit(const char *kind, const char *label, bool told)
{
    int witness = open("witness", O_RDWR | O_CLOEXEC);
    bool reader = is(kind, "reader");

    if (witness < 0)
        err(EXIT_FAILURE, "witness");

    bool alone = set_record_lock(witness, reader ? F_RDLCK : F_WRLCK);
    const char *after_death = told ? "told" : "untold";
    const char *verdict = lseek(witness, 0, SEEK_END) > 0 ? after_death : "alone";

    if (dprintf(STDOUT_FILENO, "%s %s %s\n", label, kind, alone ? verdict : "overlap") < 0)
        err(EXIT_FAILURE, "standard output");
    if (is(kind, "writer"))
        set_size(witness, 1);
    (void)usleep(1000);
    if (!reader)
        set_size(witness, 0);
    (void)close(witness);
}

static void take_a_turn(const char *kind, const char *label)
{
    if (is(kind, "server")) {
        cubby_server *server;
        int connection;

        must(cubby_socket_listen(root, "churn", 0, -1, &server, NULL));
        visit(kind, label, false);
        must(cubby_socket_connect(root, "churn", 0, 0, &connection, NULL));
        (void)close(connection);
        must(cubby_server_close(&server, NULL));
    } else {
        cubby_lock *lock = take_lock(kind, "churn");

        visit(kind, label, cubby_lock_owner_died(lock));
        must(cubby_lock_release(&lock, NULL));
    }
}

static void churn(const char *kind, const char *label)
{
    take_a_turn(kind, label);
    die_soon();
    for (;;) {
        (void)usleep(arc4random_uniform(2000));
        take_a_turn(kind, label);
    }
}

int main(int argc, char **argv)
{
    must(cubby_root_open("cubby", NULL, &root, NULL));
    if (argc == 2 && is(argv[1], "tour"))
        tour();
    else if (argc == 5 && is(argv[1], "hold"))
        hold(argv[2], argv[3], argv[4]);
    else if (argc == 4 && is(argv[1], "churn"))
        churn(argv[2], argv[3]);
    else
        errx(2, "usage: client tour | hold KIND NAME FILE | churn KIND LABEL");
    cubby_root_close(&root);
    if (fflush(stdout) != 0)
        err(EXIT_FAILURE, "standard output");
    return EXIT_SUCCESS;
}
