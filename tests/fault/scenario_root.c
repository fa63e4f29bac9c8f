/* Opening a root at each step. Whatever fails, the result is this root or none. */
#include "fault/scenario.h"

#include <fcntl.h>
#include <sys/file.h>

static void expect_root(const cubby_options *options, const char *path, const char *warning)
{
    cubby_root *root;
    struct stat status;

    INSIST(root == NULL, cubby_root_open, "app", options, &root);
    if (!same(cubby_root_path(root), path))
        complain("another root: %s", cubby_root_path(root));
    if (plan.code != ENOSPC || strstr(heard(), "is full") == NULL)
        EXPECT(warning != NULL ? strstr(heard(), warning) != NULL : *heard() == '\0');
    /* See diverted() in wrap_names.c. */
    MUST(stat(strncmp(path, "/tmp/app-", 9) == 0 ? path + 1 : path, &status));
    EXPECT((status.st_mode & 07777) == 0700);
    cubby_root_close(&root);
}

static void expect_refusal(int result)
{
    cubby_root *root;

    INSIST_ON(result, root == NULL, cubby_root_open, "app", NULL, &root);
    EXPECT(root == NULL);
}

static const char *boot_root(const char *state)
{
    return here(text("%s/app/run-%.8s", state, content_of("/proc/sys/kernel/random/boot_id")));
}

static const char *uid_root(const char *base)
{
    return text("%s/app-%u", base, geteuid());
}

/* Every later step is usable, so that a fall through would show. */
static void offer_every_step(void)
{
    make_tree("tmp/ tmpdir/ state/ home/ passwd/");
    MUST(setenv("TMPDIR", here("tmpdir"), 1));
    MUST(setenv("XDG_STATE_HOME", here("state"), 1));
    MUST(setenv("HOME", here("home"), 1));
    pretend.passwd_home = strdup(here("passwd"));
}

static void unset_first(int count)
{
    static const char *const names[] = {"XDG_RUNTIME_DIR", "TMPDIR", "XDG_STATE_HOME", "HOME"};

    offer_every_step();
    for (int i = 0; i < count; i++)
        MUST(unsetenv(names[i]));
}

static void runtime(void)
{
    offer_every_step();
    expect_root(NULL, here("app"), NULL);
}

static void tmpdir(void)
{
    unset_first(1);
    expect_root(NULL, uid_root(here("tmpdir")), NULL);
}

static void state(void)
{
    unset_first(2);
    expect_root(NULL, boot_root("state"), NULL);
}

static void home(void)
{
    unset_first(3);
    expect_root(NULL, boot_root("home/.local/state"), NULL);
}

static void passwd_home(void)
{
    unset_first(4);
    pretend.kernel = KERNEL_OLD;
    expect_root(NULL, boot_root("passwd/.local/state"), NULL);
}

static void last_resort(void)
{
    unset_first(4);
    pretend.passwd_home = NULL;
    expect_root(NULL, uid_root("/tmp"), "no usable home");
}

static void options_and_parent(void)
{
    cubby_options *options;

    offer_every_step();
    INSIST(options == NULL, cubby_options_new, &options);
    INSIST(true, cubby_options_set_scope, options, CUBBY_SCOPE_PERSISTENT);
    expect_root(options, here("state/app/keep"), NULL);
    INSIST(true, cubby_options_set_parent, options, here("tmp"));
    INSIST(true, cubby_options_set_flags, options, CUBBY_OPTION_STRICT);
    expect_root(options, uid_root(here("tmp")), NULL);
    INSIST_ON(-EINVAL, true, cubby_options_set_scope, options, (cubby_scope)9);
    INSIST_ON(-EINVAL, true, cubby_options_set_flags, options, UINT64_MAX);
    INSIST_ON(-EINVAL, true, cubby_options_set_limit, options, (cubby_limit)9, 1);
    cubby_options_free(&options);
}

static void skipped_base(void)
{
    offer_every_step();
    MUST(setenv("XDG_RUNTIME_DIR", here("missing"), 1));
    expect_root(NULL, uid_root(here("tmpdir")), "XDG_RUNTIME_DIR is skipped");
}

static void unreachable_bases(void)
{
    offer_every_step();
    make_tree("theirs/ theirs/run/ theirs/home/ link>theirs/run");
    pretend.truly_denied = "*/@(theirs*|link)";
    MUST(chown("theirs", OTHER_USER, OTHER_USER));
    MUST(chown("passwd", USER, USER));
    MUST(setenv("XDG_RUNTIME_DIR", here("theirs/run"), 1));
    MUST(setenv("TMPDIR", here("link"), 1));
    MUST(unsetenv("XDG_STATE_HOME"));
    MUST(setenv("HOME", here("theirs/home"), 1));
    become_user();
    expect_root(NULL, boot_root("passwd/.local/state"), "TMPDIR is skipped: it is out of reach");
}

static void shared_base(void)
{
    unset_first(1);
    MUST(chmod("tmpdir", 01777));
    MUST(chown("home", USER, USER));
    become_user();
    expect_root(NULL, uid_root(here("tmpdir")), NULL);
}

static void loose(void)
{
    offer_every_step();
    MUST(mkdir("app", 0755));
    expect_root(NULL, here("app"), "");
}

static void awkward_inheritance(void)
{
    unset_first(2);
    MUST(chmod("state", 02700));
    pretend.inherits_acl = pretend.on_fuse = true;
    (void)umask(0777);
    expect_root(NULL, boot_root("state"), NULL);
}

static void squatted(void)
{
    offer_every_step();
    make_tree("app>state");
    expect_refusal(-EACCES);
}

static void read_only(void)
{
    offer_every_step();
    make_tree("app/");
    pretend.read_only = true;
    expect_root(NULL, here("app"), "");
}

static void split(void)
{
    unset_first(2);

    cubby_root *other = open_root();

    MUST(setenv("XDG_RUNTIME_DIR", here(""), 1));
    expect_root(NULL, here("app"), "");
    EXPECT(strstr(heard(), "another process uses") != NULL || plan.code == EACCES);
    cubby_root_close(&other);
}

static void announced_split(void)
{
    unset_first(1);

    cubby_root *other = open_root();

    MUST(setenv("XDG_RUNTIME_DIR", here(""), 1));
    expect_root(NULL, here("app"), "");
    EXPECT(strstr(heard(), uid_root(here("tmpdir"))) != NULL || plan.code == EACCES);
    cubby_root_close(&other);
}

static void full_registry(void)
{
    offer_every_step();
    make_tree("home/.local/ home/.local/state/ home/.local/state/.cubby-roots/");
    MUST(chmod("home/.local/state/.cubby-roots", 0755));
    for (int i = 1; i <= 16; i++)
        make_tree(text("home/.local/state/.cubby-roots/root-%x>gone", i));
    expect_root(NULL, here("app"), NULL);
    EXPECT(strstr(tree("home"), "gone") == NULL || plan.code != 0);
}

static int cleaner = -1;

static void finish_cleaning(void)
{
    MUST(rmdir("app"));
    MUST(close(cleaner));
}

static void behind_a_cleaner(void)
{
    make_tree("app/");
    cleaner = open("app", O_RDONLY);
    MUST(flock(cleaner, LOCK_EX));
    pretend.during_sleep = finish_cleaning;
    expect_root(NULL, here("app"), NULL);
}

static void keyed_name(void)
{
    char *name;

    INSIST(name == NULL, cubby_name_with_key, "n", "abc", &name);
    EXPECT(same(name, "n-ba7816bf8f01cfea"));
    fault_free(name);
}

const struct scenario root_scenarios[] = {
    {"root-runtime", runtime, 0, NULL},
    {"root-tmpdir", tmpdir, UNPRIVILEGED, NULL},
    {"root-state", state, UNPRIVILEGED, NULL},
    {"root-home", home, UNPRIVILEGED, NULL},
    {"root-passwd-home", passwd_home, UNPRIVILEGED, NULL},
    {"root-last-resort", last_resort, UNPRIVILEGED, NULL},
    {"root-options", options_and_parent, UNPRIVILEGED, NULL},
    {"root-skipped-base", skipped_base, UNPRIVILEGED, NULL},
    {"root-unreachable-bases", unreachable_bases, NEEDS_ROOT, NULL},
    {"root-shared-base", shared_base, NEEDS_ROOT, NULL},
    {"root-loose", loose, UNPRIVILEGED, NULL},
    {"root-awkward-inheritance", awkward_inheritance, UNPRIVILEGED, NULL},
    {"root-squatted", squatted, UNPRIVILEGED, NULL},
    {"root-read-only", read_only, UNPRIVILEGED, NULL},
    {"root-split", split, UNPRIVILEGED, NULL},
    {"root-announced-split", announced_split, UNPRIVILEGED, NULL},
    {"root-full-registry", full_registry, UNPRIVILEGED | SLOW, NULL},
    {"root-behind-a-cleaner", behind_a_cleaner, UNPRIVILEGED, NULL},
    {"root-keyed-name", keyed_name, 0, NULL},
    {NULL, NULL, 0, NULL},
};
