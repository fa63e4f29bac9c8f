/*
 * Threads share one root, one directory handle, one set of options and one policy. Under
 * SANITIZE=thread this looks for data races; without it, for wrong answers.
 */
#include "support/harness.h"
#include "support/seccomp_filter.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define THREADS 6
#define ROUNDS 25

/* Check's assertions take a mutex, which would order the threads and hide races from TSan. */
#define require(condition) ((condition) ? (void)0 : ck_abort_msg("%s: errno %d", #condition, errno))
#define must(call) require((call) == 0)

struct turn {
    int thread, round;
    char own[32];    /* a name that no other turn has */
    char common[32]; /* the same for all threads in this round */
};

static cubby_root *root;
static cubby_dir *dir;
static cubby_options *options;
static cubby_policy *policy;
static void (*take_turn)(const struct turn *turn);
static pthread_barrier_t start;
static atomic_int readers, writers, winners[ROUNDS], reports;

/* Relaxed, so that counting orders nothing. */
static int add(atomic_int *counter, int amount)
{
    return atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

static void count_report(void *context, cubby_severity severity, const cubby_error *error)
{
    (void)context;
    (void)severity;
    require(cubby_error_errno(error) != 0);
    add(&reports, 1);
}

static void *work(void *number)
{
    struct turn turn = {.thread = *(int *)number};

    (void)pthread_barrier_wait(&start);
    for (; turn.round < ROUNDS; turn.round++) {
        (void)snprintf(turn.own, sizeof(turn.own), "own-%d-%d", turn.thread, turn.round);
        (void)snprintf(turn.common, sizeof(turn.common), "common-%d", turn.round);
        take_turn(&turn);
    }
    return NULL;
}

static void share_handles(void)
{
    assert_ok(cubby_options_new(&options, NULL));
    cubby_options_set_reporter(options, count_report, NULL);
    assert_ok(cubby_root_open("app", options, &root, NULL));
    assert_ok(cubby_dir_open(".", options, &dir, NULL));
    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, scratch_dir(), NULL));
    assert_ok(cubby_policy_deny(policy, text("%s/app", scratch_dir()), NULL));
}

static void run_threads(void (*function)(const struct turn *turn))
{
    pthread_t threads[THREADS];
    int numbers[THREADS], descriptors = count_descriptors();

    share_handles();
    take_turn = function;
    assert_ok(pthread_barrier_init(&start, NULL, THREADS));
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        assert_ok(pthread_create(&threads[i], NULL, work, &numbers[i]));
    }
    for (int i = 0; i < THREADS; i++)
        assert_ok(pthread_join(threads[i], NULL));
    cubby_policy_free(&policy);
    cubby_dir_close(&dir);
    cubby_root_close(&root);
    cubby_options_free(&options);
    ck_assert_int_eq(count_descriptors(), descriptors);
}

static void assert_one_winner_a_round(void)
{
    for (int round = 0; round < ROUNDS; round++)
        ck_assert_int_eq(add(&winners[round], 0), 1);
}

static cubby_lock *acquire_in_event_loop(uint64_t flags)
{
    cubby_wait *wait;
    int result;

    must(cubby_wait_for_lock(root, "l", flags, -1, &wait, NULL));
    while ((result = cubby_wait_step(wait, NULL)) == -EINPROGRESS) {
        struct pollfd watched = {.fd = cubby_wait_fd(wait), .events = POLLIN};

        require(poll(&watched, 1, cubby_wait_delay_ms(wait)) >= 0);
    }
    must(result);

    cubby_lock *lock = cubby_wait_take_lock(wait);

    cubby_wait_close(&wait);
    return lock;
}

static void use_lock(const struct turn *turn)
{
    uint64_t flags = (turn->thread + turn->round) % 3 == 0 ? CUBBY_LOCK_SHARED : 0;
    atomic_int *inside = flags != 0 ? &readers : &writers;
    cubby_lock *lock;

    if (turn->thread % 2 == 0)
        must(cubby_lock_acquire(root, "l", flags, -1, &lock, NULL));
    else
        lock = acquire_in_event_loop(flags);
    add(inside, 1);
    require(!cubby_lock_owner_died(lock));
    must(cubby_lock_check(lock, NULL));
    require(flags != 0 ? add(&writers, 0) == 0 : add(&writers, 0) == 1 && add(&readers, 0) == 0);
    add(inside, -1);
    must(cubby_lock_release(&lock, NULL));
}

START_TEST(locks_exclude_threads)
{
    run_threads(use_lock);
    ck_assert_int_eq(count_entries(in_root("")), 0);
}
END_TEST

static void use_flag(const struct turn *turn)
{
    bool answer;

    /* More waiters than a root has notifiers. Each round, another thread need not wait. */
    if (turn->thread != turn->round % THREADS)
        must(cubby_flag_wait(root, turn->common, -1, NULL));
    must(cubby_flag_set(root, turn->common, &answer, NULL));
    add(&winners[turn->round], answer);
    must(cubby_flag_set(root, turn->own, &answer, NULL));
    require(answer);
    must(cubby_flag_clear(root, turn->own, NULL));
    must(cubby_flag_test(root, turn->own, &answer, NULL));
    require(!answer);
}

START_TEST(a_flag_has_one_winner)
{
    run_threads(use_flag);
    assert_one_winner_a_round();
}
END_TEST

static void use_once(const struct turn *turn)
{
    cubby_lock *lock;

    must(cubby_once_begin(root, turn->common, -1, &lock, NULL));
    if (lock != NULL)
        add(&winners[turn->round], 1);
    must(cubby_once_commit(&lock, NULL));
    require(add(&winners[turn->round], 0) == 1);
}

START_TEST(work_is_done_once)
{
    run_threads(use_once);
    assert_one_winner_a_round();
}
END_TEST

static void use_socket(const struct turn *turn)
{
    cubby_server *server;
    int client, accepted;
    char byte;

    must(cubby_socket_listen(root, "s", 0, -1, &server, NULL));
    must(cubby_socket_connect(root, "s", 0, 0, &client, NULL));
    require(write(client, &(char){(char)turn->thread}, 1) == 1);
    /* A thread that looks for a live server leaves an empty connection. */
    for (ssize_t count = 0; count == 0; must(close(accepted))) {
        must(cubby_server_accept(server, -1, &accepted, NULL));
        count = read(accepted, &byte, 1);
        require(count == 0 || (count == 1 && byte == turn->thread));
    }
    must(close(client));
    must(cubby_server_close(&server, NULL));
}

START_TEST(a_name_has_one_server)
{
    run_threads(use_socket);
    ck_assert_int_eq(count_entries(in_root("")), 0);
}
END_TEST

/* Each forks while the others are anywhere in the library. */
static void start_server(const struct turn *turn)
{
    static const char *const argv[] = {"sh", "-c", "exit 3", NULL};
    cubby_error *error = NULL;
    int client;

    if (turn->round % THREADS != turn->thread) {
        use_lock(turn);
        return;
    }
    require(cubby_socket_ensure(root, turn->own, argv, 0, -1, &client, &error) == -ECONNREFUSED);
    require(cubby_error_exit_status(error) == 3);
    cubby_error_free(&error);
}

START_TEST(threads_start_servers)
{
    run_threads(start_server);
}
END_TEST

static void read_report(cubby_report *report)
{
    for (const cubby_item *item; (item = cubby_report_next(report)) != NULL;)
        require(item->error == 0);
    cubby_report_free(&report);
}

static void inspect(const struct turn *turn)
{
    cubby_report *report;
    cubby_root *second;

    must(cubby_root_open("app", options, &second, NULL));
    must(turn->round % 3 == 0   ? cubby_root_status(root, &report, NULL)
         : turn->round % 3 == 1 ? cubby_root_clean(root, 0, &report, NULL)
                                : cubby_root_diagnose("app", options, &report, NULL));
    read_report(report);
    cubby_root_close(&second);
}

static void use_private_files(const struct turn *turn)
{
    cubby_scratch *scratch;
    cubby_writer *writer;
    int fd;

    if (turn->thread < 2)
        inspect(turn);
    must(cubby_scratch_open(root, &scratch, NULL));
    must(cubby_spill_open(root, &fd, NULL));
    must(cubby_spill_begin(root, "s", &writer, NULL));
    must(cubby_writer_write(writer, turn->own, strlen(turn->own), NULL));
    must(cubby_writer_commit(&writer, NULL));
    use_lock(turn);
    must(access(cubby_scratch_path(scratch), F_OK));
    must(close(fd));
    must(cubby_scratch_close(&scratch, NULL));
}

START_TEST(inspection_disturbs_nobody)
{
    run_threads(use_private_files);
    ck_assert_int_eq(count_entries(in_root("")), 1);
}
END_TEST

static void use_policy(void)
{
    cubby_decision *decision;
    cubby_dir *allowed;

    must(cubby_policy_decide(policy, "app/x", strlen("app/x"), &decision, NULL));
    require(decision->verdict == CUBBY_VERDICT_DENY);
    cubby_decision_free(&decision);
    must(cubby_policy_open_dir(policy, "a/b", options, &allowed, NULL));
    cubby_dir_close(&allowed);
}

static void use_own_tree(const struct turn *turn)
{
    const char *name;
    cubby_list *list;
    cubby_dir *sub;

    must(cubby_dir_mkdir(dir, turn->own, 0, 0, NULL));
    must(cubby_dir_open_sub(dir, turn->own, &sub, NULL));
    must(cubby_file_write(sub, "f", CUBBY_WRITE_NO_SYNC, 0, "x", 1, NULL));
    must(cubby_dir_copy(sub, "f", sub, "g", CUBBY_COPY_NO_SYNC, options, NULL));
    must(cubby_dir_rename(sub, "g", dir, "a/moved", 0, NULL));
    must(cubby_list_open(dir, turn->own, &list, NULL));
    must(cubby_list_next(list, &name, NULL, NULL));
    require(name != NULL && strcmp(name, "f") == 0);
    cubby_list_close(&list);
    cubby_dir_close(&sub);
    must(cubby_dir_remove_tree(dir, turn->own, NULL));
}

static void use_directory(const struct turn *turn)
{
    char content[512];
    size_t size;
    void *data;
    int fd;

    memset(content, 'a' + turn->thread, sizeof(content));
    must(cubby_dir_mkdir(dir, "a/b", CUBBY_MKDIR_PARENTS, 0, NULL));
    must(cubby_file_write(dir, "a/b/f", CUBBY_WRITE_NO_SYNC, 0, content, sizeof(content), NULL));
    must(cubby_file_read(dir, "a/b/f", sizeof(content), NULL, &data, &size, NULL));
    require(size == sizeof(content) && memcmp(data, (char *)data + 1, size - 1) == 0);
    free(data);
    require(cubby_file_open(dir, "../x", 0, 0, &fd, NULL) == -EXDEV && errno == EXDEV);
    (void)cubby_dir_guarantees(dir);
    use_own_tree(turn);
    use_policy();
}

/* The handle learns which resolver to use while the threads race. */
START_TEST(threads_share_a_directory)
{
    ck_assert(use_resolver(_i));
    run_threads(use_directory);
    ck_assert_int_eq(add(&reports, 0), THREADS * ROUNDS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, locks_exclude_threads);
    tcase_add_test(tests, a_flag_has_one_winner);
    tcase_add_test(tests, work_is_done_once);
    tcase_add_test(tests, a_name_has_one_server);
    tcase_add_test(tests, threads_start_servers);
    tcase_add_test(tests, inspection_disturbs_nobody);
    tcase_add_loop_test(tests, threads_share_a_directory, 0, resolvers_here());
}
