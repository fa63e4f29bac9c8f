/* Edits, searches, chmod and faithful copies. A fault must not widen access or shorten an answer.
 */
#include "fault/scenario.h"

#include <fcntl.h>
#include <sys/xattr.h>

/* The owner and uid 61002 may read and write, and the group may not. */
static const char acl[] = "\2\0\0\0"
                          "\1\0\6\0\xff\xff\xff\xff"
                          "\2\0\6\0\x4a\xee\0\0"
                          "\4\0\0\0\xff\xff\xff\xff"
                          "\x10\0\6\0\xff\xff\xff\xff"
                          "\x20\0\0\0\xff\xff\xff\xff";
#define ACL_NAME "system.posix_acl_access"
#define ACL_SIZE (sizeof(acl) - 1)

static struct stat status_of(const char *path)
{
    struct stat status;

    MUST(lstat(path, &status));
    return status;
}

static mode_t mode_of(const char *path)
{
    return status_of(path).st_mode & 07777;
}

static bool has_metadata(const char *path)
{
    return status_of(path).st_uid == USER && status_of(path).st_gid == OTHER_USER &&
           mode_of(path) == 0660 && getxattr(path, ACL_NAME, NULL, 0) == ACL_SIZE &&
           (getxattr(path, "trusted.tag", NULL, 0) == 1 || strstr(heard(), "trusted.tag") != NULL);
}

static void keeping_metadata(void)
{
    cubby_dir *dir = open_dir(".", 0);

    make_tree("f=old");
    MUST(chown("f", USER, OTHER_USER));
    MUST(setxattr("f", ACL_NAME, acl, ACL_SIZE, 0));
    /* A tmpfs has had the user's namespace only since Linux 6.6. */
    MUST(setxattr("f", "trusted.tag", "1", 1, 0));
    INSIST(has_metadata("f"), cubby_file_write, dir, "f", CUBBY_WRITE_NO_SYNC, 0, "new", 3);
    EXPECT(has_metadata("f"));
    expect_tree(".", "f=new");
    cubby_dir_close(&dir);
}

static void editing(void)
{
    const uint64_t flags = CUBBY_WRITE_EDIT | CUBBY_WRITE_NO_SYNC;
    cubby_dir *dir = open_dir(".", CUBBY_OPTION_FOLLOW_SYMLINKS);

    (void)umask(027);
    make_tree("hard=old link>f");
    MUST(link("hard", "twin"));
    INSIST(true, cubby_file_write, dir, "link", flags, 0, "new", 3);
    INSIST_ON(-EMLINK, true, cubby_file_write, dir, "hard", flags, 0, "new", 3);
    EXPECT(mode_of("f") == 0640);
    expect_tree(".", "f=new hard=old link>f twin=old");
    cubby_dir_close(&dir);
}

static void writing_in_place(void)
{
    cubby_dir *dir = open_dir(".", 0);

    make_tree("f=old");
    MUST(chmod("f", 04700));
    MUST(link("f", "twin"));
    INSIST(mode_of("f") == 0700 || same(content_of("f"), "old"), cubby_file_write, dir, "f",
           CUBBY_WRITE_IN_PLACE, 0, "longer", 6);
    EXPECT(same(tree("."), "f=longer twin=longer") && mode_of("f") == 0700);
    cubby_dir_close(&dir);
}

static void changing_modes(void)
{
    cubby_dir *dir = open_dir(".", 0);

    make_tree("d/ f=abc");
    INSIST(mode_of("f") == 0600, cubby_dir_chmod, dir, "f", 0);
    INSIST(mode_of("f") == 0, cubby_dir_chmod, dir, "f", 0640);
    INSIST(mode_of("d") == 0700, cubby_dir_chmod, dir, "d", 0750);
    EXPECT(mode_of("f") == 0640 && mode_of("d") == 0750);
    cubby_dir_close(&dir);
}

static void making_parents(void)
{
    cubby_dir *dir = open_dir(".", 0);

    (void)umask(0277);
    /* A parent that could be neither repaired nor removed stays in the way. */
    while (!TRY(cubby_dir_mkdir, dir, "a/b", CUBBY_MKDIR_PARENTS, 0)) {
        if (cleanup_failed())
            (void)rmdir("a");
    }
    EXPECT(mode_of("a") == 0700 && mode_of("a/b") == 0500);
    cubby_dir_close(&dir);
}

/* The number of paths, or -1 after a failure or a warning. */
static int count_found(cubby_list *list)
{
    const char *path;
    cubby_stat status;

    for (int count = 0; TRY(cubby_list_next, list, &path, &status); count++) {
        if (strstr(heard(), "skipped") != NULL)
            return -1;
        if (path == NULL)
            return count;
    }
    EXPECT(path == NULL);
    return -1;
}

static void finding(void)
{
    cubby_dir *dir = open_dir(".", 0);
    cubby_list *list;
    int count;

    make_tree("t/ t/a.c= t/d/ t/d/b.c= t/d/other= t/link>d");
    do {
        INSIST(list == NULL, cubby_list_find, dir, "t", "*.c", 0, &list);
        count = count_found(list);
        cubby_list_close(&list);
    } while (count < 0);
    EXPECT(count == 2);
    cubby_dir_close(&dir);
}

static void copy(uint64_t flags, const cubby_options *options)
{
    cubby_dir *from = open_dir("from", 0), *to = open_dir("to", 0);

    pretend.cleanup_needs_resources = true;
    INSIST(true, cubby_dir_copy, from, "x", to, "x", flags, options);
    cubby_dir_close(&from);
    cubby_dir_close(&to);
}

static void copy_faithfully(void)
{
    static const struct timespec early[] = {{1, 0}, {1, 0}};
    cubby_options *options;

    make_tree("from/ from/x/ from/x/d/ from/x/f=new from/x/link>d/../f to/");
    MUST(link("from/x/f", "from/twin"));
    MUST(utimensat(AT_FDCWD, "from/x/link", early, AT_SYMLINK_NOFOLLOW));
    MUST(cubby_options_new(&options, NULL));
    cubby_options_set_owner(options, USER, USER);
    copy(CUBBY_COPY_NO_SYNC | CUBBY_COPY_KEEP_LINKS | CUBBY_COPY_KEEP_TIMES |
             CUBBY_COPY_ALLOW_HARDLINKS,
         options);
    cubby_options_free(&options);
    EXPECT(status_of("to/x/link").st_mtime == 1 && status_of("to/x/link").st_uid == USER);
    EXPECT(status_of("to/x/f").st_uid == USER && status_of("to/x/d").st_uid == USER);
    expect_tree("to", "x/ x/d/ x/f=new x/link>d/../f");
}

/* Whatever fails while it is followed, a link that leads out is never made. */
static void copy_refusing_a_link(void)
{
    make_tree("from/ from/x/ from/x/link>out/f to/ to/x/ to/x/out>..");
    copy(CUBBY_COPY_NO_SYNC | CUBBY_COPY_KEEP_LINKS | CUBBY_COPY_SKIP_UNSAFE, NULL);
    EXPECT(same(tree("to"), "x/ x/out>.."));
}

static void copy_skipping_unreadable(void)
{
    make_tree("from/ from/x/ from/x/shut=new to/ to/x/");
    MUST(chmod("from/x/shut", 0));
    MUST(chmod("from/x", 0500));
    MUST(chmod("to/x", 0500));
    pretend.truly_denied = "*/from/x/shut";
    copy(CUBBY_COPY_NO_SYNC | CUBBY_COPY_SKIP_UNREADABLE, NULL);
    EXPECT(strstr(heard(), "shut: skipped") != NULL && same(tree("to"), "x/"));
    EXPECT(mode_of("to/x") == 0500 || plan.manner == LASTING || plan.manner == TWICE);
}

/* More files than are synced one by one. */
static void copy_many(const char *before)
{
    make_tree(before);
    make_tree("from/ from/x/");
    for (int i = 0; i < 9; i++)
        make_tree(text("from/x/%d=", i));
    copy(0, NULL);
    expect_tree("to", "x/ x/0= x/1= x/2= x/3= x/4= x/5= x/6= x/7= x/8=");
}

static void copy_many_new(void)
{
    copy_many("to/");
}

static void copy_many_merging(void)
{
    copy_many("to/ to/x/");
}

const struct scenario workspace_scenarios[] = {
    {"write-keeping-metadata", keeping_metadata, ON_OLD_KERNEL | NEEDS_ROOT | SLOW, NULL},
    {"write-editing", editing, ON_OLD_KERNEL | SLOW, NULL},
    {"write-in-place", writing_in_place, ON_OLD_KERNEL, NULL},
    {"dir-changing-modes", changing_modes, ON_OLD_KERNEL | UNPRIVILEGED, NULL},
    {"dir-making-parents", making_parents, ON_OLD_KERNEL | UNPRIVILEGED, NULL},
    {"dir-finding", finding, ON_OLD_KERNEL | SLOW, NULL},
    {"copy-faithfully", copy_faithfully, ON_OLD_KERNEL | NEEDS_ROOT | SLOW, NULL},
    {"copy-refusing-a-link", copy_refusing_a_link, ON_OLD_KERNEL | SLOW, NULL},
    {"copy-skipping-unreadable", copy_skipping_unreadable, ON_OLD_KERNEL | UNPRIVILEGED | SLOW,
     NULL},
    {"copy-many-new", copy_many_new, ON_OLD_KERNEL | SLOW, NULL},
    {"copy-many-merging", copy_many_merging, ON_OLD_KERNEL | SLOW, NULL},
    {NULL, NULL, 0, NULL},
};
