/* Atomic writes and copies. A failure leaves the old content or the new, and no temporary. */
#include "fault/scenario.h"

static void close_tree(cubby_dir **dir, const char *path, const char *entries)
{
    expect_tree(path, entries);
    cubby_dir_close(dir);
}

static void write_file(const char *before, uint64_t flags)
{
    cubby_dir *dir = open_dir(".", 0);
    struct stat status;

    if (*before != '\0')
        make_tree(before);
    if (!TRY(cubby_file_write, dir, "f", flags, 0640, "new", 3)) {
        EXPECT(tree_is_either(".", before, "f=new"));
        EXPECT(same(content_of("f"), "new") || same(content_of("f"), *before != '\0' ? "old" : ""));
        MUST(cubby_file_write(dir, "f", 0, 0640, "new", 3, NULL));
    }
    expect_tree(".", "f=new");
    EXPECT(stat("f", &status) == 0 && (status.st_mode & 07777) == 0640);
    cubby_dir_close(&dir);
}

static void creating(void)
{
    write_file("", CUBBY_WRITE_NO_REPLACE | CUBBY_WRITE_NO_SYNC);
}

static void replacing(void)
{
    write_file("f=old", 0);
}

static void without_hard_links(void)
{
    pretend.no_hard_links = true;
    write_file("f=old", 0);
}

static void into_drop_box(void)
{
    make_tree("box/");
    MUST(chmod("box", 0300));
    pretend.truly_denied = "*/box/.";

    cubby_dir *dir = open_dir("box", 0);

    INSIST(true, cubby_file_write, dir, "f", 0, 0, "new", 3);
    EXPECT(same(content_of("box/f"), "new"));
    cubby_dir_close(&dir);
}

static void streaming(void)
{
    cubby_dir *dir = open_dir(".", 0);
    cubby_writer *writer;

    make_tree("f=old");
    pretend.cleanup_needs_resources = true;
    INSIST(writer == NULL, cubby_writer_open, dir, "f", 0, 0, &writer);
    if (TRY(cubby_writer_write, writer, "new", 3)) {
        (void)TRY_VOID(cubby_writer_abort, &writer);
    } else {
        cubby_error *error = NULL;

        EXPECT(cubby_writer_commit(&writer, &error) < 0);
        cubby_error_free(&error);
    }
    close_tree(&dir, ".", "f=old");
}

static void copy(const char *before, const char *after, uint64_t flags)
{
    cubby_dir *from = open_dir("from", 0), *to = open_dir("to", 0);

    INSIST(before == NULL || tree_is_either("to", before, after), cubby_dir_copy, from, "x", to,
           "x", flags, NULL);
    cubby_dir_close(&from);
    close_tree(&to, "to", after);
}

static void copy_sparse_file(void)
{
    struct stat status;

    make_tree("from/ from/x=new to/ to/x=old");
    MUST(truncate("from/x", 1 << 20));
    copy("x=old", "x=new", 0);
    EXPECT(stat("to/x", &status) == 0 && status.st_size == 1 << 20);
}

static void copy_new_tree(void)
{
    make_tree("from/ from/x/ from/x/d/ from/x/d/f=new to/");
    MUST(chmod("from/x/d", 0500));
    pretend.cleanup_needs_resources = true;
    copy("", "x/ x/d/ x/d/f=new", CUBBY_COPY_NO_SYNC);
}

/* Skipping is for what is unsafe, and never for what failed. */
static void copy_merging(void)
{
    make_tree("from/ from/x/ from/x/d/ from/x/f=new from/x/link>f to/ to/x/ to/x/f=old");
    copy(NULL, "x/ x/d/ x/f=new", CUBBY_COPY_SKIP_UNSAFE);
    EXPECT(strstr(heard(), "link: skipped") != NULL);
}

const struct scenario write_scenarios[] = {
    {"write-creating", creating, EACH_KERNEL, NULL},
    {"write-replacing", replacing, EACH_KERNEL, NULL},
    {"write-without-hard-links", without_hard_links, 0, NULL},
    {"write-into-drop-box", into_drop_box, UNPRIVILEGED, NULL},
    {"write-streaming", streaming, ON_OLD_KERNEL, NULL},
    {"copy-sparse-file", copy_sparse_file, ON_OLD_KERNEL, NULL},
    {"copy-new-tree", copy_new_tree, UNPRIVILEGED, NULL},
    {"copy-merging", copy_merging, ON_OLD_KERNEL | SLOW, NULL},
    {NULL, NULL, 0, NULL},
};
