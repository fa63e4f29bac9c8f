/* Confined access that reads, or changes one name. A fault must not let a refused path through. */
#include "fault/scenario.h"

#include <fcntl.h>

#define SHA256_OF_ABC "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

static void expect_content(cubby_dir *dir, const char *path)
{
    size_t size;
    void *data;

    INSIST(data == NULL && size == 0, cubby_file_read, dir, path, 100, SHA256_OF_ABC, &data, &size);
    EXPECT(size == 3 && same(data, "abc"));
    fault_free(data);
}

static void handles(void)
{
    int fd = open(".", O_RDONLY);
    cubby_dir *dir, *sub;

    make_tree("a/ a/b/");
    INSIST(dir == NULL, cubby_dir_open_fd, fd, NULL, &dir);
    cubby_dir_close(&dir);
    MUST(close(fd));
    INSIST(dir == NULL, cubby_dir_open, ".", NULL, &dir);
    INSIST(sub == NULL, cubby_dir_open_sub, dir, "a/b", &sub);
    EXPECT((cubby_dir_guarantees(sub) & CUBBY_GUARANTEE_BIND_MOUNTS) != 0 || plan.code == EACCES);
    EXPECT(pretend.kernel != KERNEL_OLD ||
           (cubby_dir_guarantees(sub) & CUBBY_GUARANTEE_KERNEL) == 0);
    cubby_dir_close(&sub);
    cubby_dir_close(&dir);
}

static void reading(void)
{
    cubby_dir *dir = open_dir(".", 0);
    cubby_stat status;
    char *target;

    make_tree("a/ a/f=abc link>a/f");
    expect_content(dir, "a/f");
    INSIST(status.type == 0, cubby_dir_stat, dir, "a/f", &status);
    EXPECT(status.size == 3);
    INSIST(target == NULL, cubby_dir_readlink, dir, "link", &target);
    EXPECT(same(target, "a/f"));
    fault_free(target);
    cubby_dir_close(&dir);
}

static void following(void)
{
    cubby_dir *dir = open_dir(".", CUBBY_OPTION_FOLLOW_SYMLINKS);

    make_tree("a/ a/b/ a/f=abc a/b/link>../f");
    expect_content(dir, "a/b/link");
    cubby_dir_close(&dir);
}

static void refusals(void)
{
    const uint64_t overwrite = CUBBY_OPEN_WRITE | CUBBY_OPEN_TRUNCATE;
    int fd;

    make_tree("in/ secret=abc in/fifo| in/up>..");
    MUST(link("secret", "in/hard"));

    cubby_dir *dir = open_dir("in", 0);

    INSIST_ON(-EXDEV, fd == -1, cubby_file_open, dir, "../secret", 0, 0, &fd);
    INSIST_ON(-ELOOP, fd == -1, cubby_file_open, dir, "up/secret", 0, 0, &fd);
    INSIST_ON(-EPERM, fd == -1, cubby_file_open, dir, "fifo", 0, 0, &fd);
    INSIST_ON(-EMLINK, fd == -1, cubby_file_open, dir, "hard", overwrite, 0, &fd);
    EXPECT(same(content_of("secret"), "abc"));
    cubby_dir_close(&dir);
}

static void opening_to_write(void)
{
    const uint64_t flags = CUBBY_OPEN_WRITE | CUBBY_OPEN_CREATE | CUBBY_OPEN_TRUNCATE;
    cubby_dir *dir = open_dir(".", 0);
    int fd;

    make_tree("f=abc");
    INSIST(fd == -1 && same(content_of("f"), "abc"), cubby_file_open, dir, "f", flags, 0, &fd);
    EXPECT((fcntl(fd, F_GETFL) & O_NONBLOCK) == 0);
    MUST(close(fd));
    INSIST(fd == -1, cubby_file_open, dir, text("%0255d", 0), flags, 0, &fd);
    MUST(close(fd));
    expect_tree(".", text("%0255d= f=", 0));
    cubby_dir_close(&dir);
}

/* The number of names, or -1 after a failure. */
static int count_names(cubby_list *list)
{
    const char *name;
    cubby_stat status;

    for (int count = 0; TRY(cubby_list_next, list, &name, &status); count++) {
        if (name == NULL)
            return count;
    }
    EXPECT(name == NULL);
    return -1;
}

static void listing(void)
{
    cubby_dir *dir = open_dir(".", 0);
    cubby_list *list;
    int count;

    make_tree("a/ a/f=abc a/g/");
    do {
        INSIST(list == NULL, cubby_list_open, dir, "a", &list);
        count = count_names(list);
        cubby_list_close(&list);
    } while (count < 0);
    EXPECT(count == 2);
    cubby_dir_close(&dir);
}

static void making_and_unlinking(void)
{
    cubby_dir *dir = open_dir(".", 0);

    make_tree("f=abc");
    INSIST(true, cubby_dir_mkdir, dir, "a/b", CUBBY_MKDIR_PARENTS, 0);
    INSIST_ON(-EEXIST, true, cubby_dir_mkdir, dir, "f", CUBBY_MKDIR_PARENTS, 0);
    INSIST(true, cubby_dir_rmdir, dir, "a/b");
    INSIST(true, cubby_dir_unlink, dir, "f");
    expect_tree(".", "a/");
    cubby_dir_close(&dir);
}

static void renaming(void)
{
    cubby_dir *dir = open_dir(".", 0);

    make_tree("d/ f=abc taken=old");
    INSIST_ON(-EEXIST, true, cubby_dir_rename, dir, "f", dir, "taken", CUBBY_RENAME_NO_REPLACE);
    /* After a failed clean-up the new name may be taken, but nothing is lost. */
    if (!TRY(cubby_dir_rename, dir, "f", dir, "g", CUBBY_RENAME_NO_REPLACE)) {
        expect_tree(".", "d/ f=abc taken=old");
        MUST(cubby_dir_rename(dir, "f", dir, "g", 0, NULL));
    }
    if (!TRY(cubby_dir_rename, dir, "d", dir, "e", CUBBY_RENAME_NO_REPLACE)) {
        expect_tree(".", "d/ g=abc taken=old");
        MUST(cubby_dir_rename(dir, "d", dir, "e", 0, NULL));
    }
    INSIST(true, cubby_dir_rename, dir, "g", dir, "taken", 0);
    expect_tree(".", "e/ taken=abc");
    cubby_dir_close(&dir);
}

static void removing(void)
{
    cubby_dir *dir = open_dir(".", 0);

    make_tree("keep/ keep/f=abc t/ t/link>../keep t/locked/ t/locked/f=x");
    MUST(chmod("t/locked", 0));
    INSIST(true, cubby_dir_remove_tree, dir, "t");
    EXPECT(same(tree("."), "keep/ keep/f=abc"));
    cubby_dir_close(&dir);
}

/* Deep enough that directories are closed on the way down and found again. */
static void removing_deep(void)
{
    cubby_dir *dir = open_dir(".", 0);

    MUST(cubby_dir_mkdir(dir, "t/t/t/t/t/t/t/t/t/t/t", CUBBY_MKDIR_PARENTS, 0, NULL));
    INSIST(true, cubby_dir_remove_tree, dir, "t");
    EXPECT(same(tree("."), ""));
    cubby_dir_close(&dir);
}

const struct scenario dir_scenarios[] = {
    {"dir-handles", handles, ON_OLD_KERNEL, NULL},
    {"dir-reading", reading, EACH_KERNEL, NULL},
    {"dir-following", following, ON_OLD_KERNEL, NULL},
    {"dir-refusals", refusals, EACH_KERNEL, NULL},
    {"dir-opening-to-write", opening_to_write, ON_OLD_KERNEL, NULL},
    {"dir-listing", listing, ON_OLD_KERNEL, NULL},
    {"dir-making-and-unlinking", making_and_unlinking, ON_OLD_KERNEL, NULL},
    {"dir-renaming", renaming, ON_OLD_KERNEL, NULL},
    {"dir-removing", removing, ON_OLD_KERNEL | UNPRIVILEGED, NULL},
    {"dir-removing-deep", removing_deep, SLOW, NULL},
    {NULL, NULL, 0, NULL},
};
