/* Status, diagnosis and cleaning. A row with the fault's errno counts as reporting it. */
#include "fault/scenario.h"

#include <stdio.h>

static cubby_root *root;
static char rows[1024];

/* Sums a report up in rows, as "kind:state" and a + for each holder. */
static int read_report(int result, cubby_report *report)
{
    const cubby_item *item;
    int code = errno;

    EXPECT((result == 0) == (report != NULL));
    rows[0] = '\0';
    while ((item = cubby_report_next(report)) != NULL) {
        size_t length = strlen(rows);

        (void)snprintf(rows + length, sizeof(rows) - length, "%s%s:%s%.*s", length > 0 ? " " : "",
                       item->kind, item->state, (int)item->holder_count, "++++");
        note_item(item->error, item->detail);
    }
    cubby_report_free(&report);
    errno = code;
    return result;
}

static int root_status(cubby_root *examined, cubby_error **error)
{
    cubby_report *report;
    int result = cubby_root_status(examined, &report, error);

    return read_report(result, report);
}

static int root_diagnose(const char *app, cubby_error **error)
{
    cubby_report *report;
    int result = cubby_root_diagnose(app, NULL, &report, error);

    return read_report(result, report);
}

static int root_clean(uint64_t flags, cubby_error **error)
{
    cubby_report *report;
    int result = cubby_root_clean(root, flags, &report, error);

    return read_report(result, report);
}

static void expect_rows(const char *expected)
{
    if (!same(rows, expected) && record->outcome != TOLERATED)
        complain("the report is '%s', not '%s'", rows, expected);
}

static void status(void)
{
    cubby_lock *writer, *reader;
    cubby_scratch *scratch;
    cubby_server *server;

    root = open_root();
    make_tree(text("proc/ proc/%d/ app/z1.flag= app/z2.lock/", getpid()));
    die_holding(root, "z3");
    die_serving(root, "z4");
    MUST(cubby_lock_acquire(root, "z5", 0, 0, &writer, NULL));
    MUST(cubby_lock_acquire(root, "z6", CUBBY_LOCK_SHARED, 0, &reader, NULL));
    MUST(cubby_socket_listen(root, "z7", 0, 0, &server, NULL));
    MUST(cubby_scratch_open(root, &scratch, NULL));
    INSIST(true, root_status, root);
    expect_rows("scratch:live flag:set lock:script lock:died server:died socket:stale lock:held+ "
                "lock:shared+ server:held+ socket:live");
    MUST(cubby_scratch_close(&scratch, NULL));
    MUST(cubby_server_close(&server, NULL));
    MUST(cubby_lock_release(&reader, NULL));
    MUST(cubby_lock_release(&writer, NULL));
    cubby_root_close(&root);
}

static void diagnose(void)
{
    make_tree("tmp/ home/");
    MUST(setenv("HOME", here("home"), 1));
    MUST(setenv("CUBBY_SCOPE", "boot", 1));
    root = open_root();
    INSIST(true, root_diagnose, "app");
    expect_rows("step:chosen root:ok filesystem:local step:unused");
    MUST(unsetenv("CUBBY_SCOPE"));
    INSIST(true, root_diagnose, "app");
    expect_rows("step:chosen root:missing filesystem:local step:unset step:unset step:unused "
                "step:unused other-root:live");
    cubby_root_close(&root);
}

static void clean_the_dead(void)
{
    root = open_root();
    make_tree("app/0123456789abcdef.tmp/ app/0123456789abcdef.tmp/f=x "
              "app/.cubby-0123456789abcdef.part=x");
    die_holding(root, "l");
    die_serving(root, "s");
    INSIST(true, root_clean, CUBBY_CLEAN_FORCE);
    close_root(&root, "");
}

static void spare_the_living(void)
{
    cubby_scratch *scratch;
    cubby_server *server;
    cubby_lock *lock;

    root = open_root();
    make_tree("app/f.flag= app/script.lock/");
    die_holding(root, "died");
    MUST(cubby_lock_acquire(root, "l", 0, 0, &lock, NULL));
    MUST(cubby_socket_listen(root, "s", 0, 0, &server, NULL));
    MUST(cubby_scratch_open(root, &scratch, NULL));
    INSIST(true, root_clean, 0);
    expect_rows("lock:kept lock:kept");
    MUST(access(cubby_scratch_path(scratch), F_OK));
    MUST(cubby_scratch_close(&scratch, NULL));
    MUST(cubby_server_close(&server, NULL));
    MUST(cubby_lock_release(&lock, NULL));
    EXPECT(same(tree("app"), "died.lock/ died.lock/held| f.flag= script.lock/"));
    cubby_root_close(&root);
}

static void queues_and_slots(void)
{
    cubby_lock *slot;

    root = open_root();
    make_tree("app/a.queue/ app/a.queue/0000000000000001-0123456789abcdef.w| app/b.slots/");
    MUST(cubby_lock_slot(root, "c", 2, 0, 0, &slot, NULL));
    make_tree(text("proc/ proc/%d/", getpid()));
    INSIST(true, root_status, root);
    expect_rows("queue:stale slot:free lock:shared+ slot:held+");
    INSIST(true, root_clean, 0);
    MUST(cubby_lock_release(&slot, NULL));
    close_root(&root, "");
}

static void clean_old_roots(void)
{
    root = open_root();
    make_tree("state/ state/app/ state/app/keep/ state/app/run-00000000/ "
              "state/app/run-00000000/f.flag=");
    MUST(setenv("XDG_STATE_HOME", here("state"), 1));
    INSIST(true, root_clean, CUBBY_CLEAN_DRY_RUN);
    expect_rows("root:removable");
    INSIST(true, root_clean, 0);
    expect_tree("state/app", "keep/");
    cubby_root_close(&root);
}

const struct scenario report_scenarios[] = {
    {"status", status, SLOW, NULL},
    {"diagnose", diagnose, UNPRIVILEGED, NULL},
    {"clean-the-dead", clean_the_dead, SLOW, NULL},
    {"clean-spares-the-living", spare_the_living, SLOW, NULL},
    {"report-queues-and-slots", queues_and_slots, SLOW, NULL},
    {"clean-old-roots", clean_old_roots, 0, NULL},
    {NULL, NULL, 0, NULL},
};
