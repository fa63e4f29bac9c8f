/* Spill files and scratch directories. */
#include "fault/scenario.h"

/* What a failed removal leaves is for cubby_root_clean. */
static void clean(cubby_root *root)
{
    cubby_report *report;

    MUST(cubby_root_clean(root, 0, &report, NULL));
    cubby_report_free(&report);
}

static void nameless(void)
{
    cubby_root *root = open_root();
    struct stat status;
    int fd;

    INSIST(fd == -1, cubby_spill_open, root, &fd);
    MUST(fstat(fd, &status));
    EXPECT(status.st_nlink == 0 && (status.st_mode & 07777) == 0600);
    MUST(close(fd));
    clean(root);
    close_root(&root, "");
}

static void named(void)
{
    cubby_root *root = open_root();
    cubby_writer *writer;
    char *path;

    do {
        EXPECT(tree_is_either("app", "", "s.spill=new"));
        INSIST(writer == NULL, cubby_spill_begin, root, "s", &writer);
        MUST(cubby_writer_write(writer, "new", 3, NULL));
    } while (!TRY(cubby_writer_commit, &writer));
    INSIST(path == NULL, cubby_spill_path, root, "s", &path);
    EXPECT(same(content_of(path), "new"));
    fault_free(path);
    INSIST(true, cubby_spill_remove, root, "s");
    close_root(&root, "");
}

static void scratch_directory(void)
{
    cubby_root *root = open_root();
    cubby_scratch *scratch;

    INSIST(scratch == NULL && tree_is_either("app", "", ""), cubby_scratch_open, root, &scratch);
    clean(root);
    MUST(mkdir(text("%s/sub", cubby_scratch_path(scratch)), 0700));
    if (!TRY(cubby_scratch_close, &scratch))
        clean(root);
    EXPECT(scratch == NULL);
    close_root(&root, "");
}

const struct scenario spill_scenarios[] = {
    {"spill-nameless", nameless, ON_OLD_KERNEL, NULL},
    {"spill-named", named, 0, NULL},
    {"scratch", scratch_directory, 0, NULL},
    {NULL, NULL, 0, NULL},
};
