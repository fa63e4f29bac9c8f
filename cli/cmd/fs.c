/* cubby fs: file operations that stay beneath a directory. */
#include "cmd/fs.h"

#include "cmd/commands.h"
#include "support/fs_options.h"
#include "support/fs_roots.h"
#include "support/message.h"

#include <stdlib.h>
#include <string.h>

#define MAX_OWN_OPTIONS 6

struct operation {
    const char *name;
    const char *operands; /* as the usage error describes them */
    size_t min_paths, max_paths;
    int options[MAX_OWN_OPTIONS];
    int (*run)(struct fs *fs, const char *path);
};

static int make_directory(struct fs *fs, const char *path)
{
    uint64_t flags = cli_has(fs->cli, FS_PARENTS) ? CUBBY_MKDIR_PARENTS : 0;
    cubby_error *error = NULL;

    return cubby_dir_mkdir(fs->dir, path, flags, fs->mode, &error) < 0 ? cli_fail(&error) : 0;
}

static int change_mode(struct fs *fs, const char *path)
{
    cubby_error *error = NULL;

    return cubby_dir_chmod(fs->dir, path, fs->mode, &error) < 0 ? cli_fail(&error) : 0;
}

static int remove_path(struct fs *fs, const char *path)
{
    cubby_error *error = NULL;
    int result = cli_has(fs->cli, FS_RECURSIVE) ? cubby_dir_remove_tree(fs->dir, path, &error)
                                                : cubby_dir_unlink(fs->dir, path, &error);

    return result < 0 ? cli_fail(&error) : 0;
}

static int remove_directory(struct fs *fs, const char *path)
{
    cubby_error *error = NULL;

    return cubby_dir_rmdir(fs->dir, path, &error) < 0 ? cli_fail(&error) : 0;
}

static int move(struct fs *fs, const char *source)
{
    uint64_t flags = cli_has(fs->cli, FS_NO_REPLACE) ? CUBBY_RENAME_NO_REPLACE : 0;
    cubby_error *error = NULL;

    if (cubby_dir_rename(fs->dir, source, fs->dir, fs->cli->operands[2], flags, &error) < 0)
        return cli_fail(&error);
    return 0;
}

static const struct operation operations[] = {
    {"read", "one PATH", 1, 1, {FS_SHA256, FS_MAX_BYTES}, fs_read},
    {"write",
     "one PATH",
     1,
     1,
     {FS_MODE, FS_NO_REPLACE, FS_NO_SYNC, FS_MAX_BYTES, FS_EDIT, FS_IN_PLACE},
     fs_write},
    {"ls", "at most one PATH", 0, 1, {FS_LONG, FS_JSON}, fs_ls},
    {"find", "at most one PATH", 0, 1, {FS_GLOB, FS_LONG, FS_JSON}, fs_find},
    {"stat", "a PATH", 1, SIZE_MAX, {FS_JSON}, fs_stat},
    {"readlink", "one PATH", 1, 1, {FS_JSON}, fs_readlink},
    {"mkdir", "a PATH", 1, SIZE_MAX, {FS_PARENTS, FS_MODE}, make_directory},
    {"chmod", "MODE and a PATH", 2, SIZE_MAX, {0}, change_mode},
    {"rm", "a PATH", 1, SIZE_MAX, {FS_RECURSIVE}, remove_path},
    {"rmdir", "a PATH", 1, SIZE_MAX, {0}, remove_directory},
    {"mv", "SRC and DST", 2, 2, {FS_NO_REPLACE}, move},
};

static const struct operation *find_operation(const char *name)
{
    for (size_t i = 0; i < sizeof(operations) / sizeof(*operations); i++) {
        if (strcmp(operations[i].name, name) == 0)
            return &operations[i];
    }
    return NULL;
}

static bool takes_option(const struct operation *operation, int code)
{
    for (size_t i = 0; i < MAX_OWN_OPTIONS; i++) {
        if (operation->options[i] == code)
            return true;
    }
    return code == FS_ROOT || is_rule_option(code) || code == FS_AUDIT || code == FS_CROSS_MOUNTS ||
           code == FS_FOLLOW_SYMLINKS || code == FS_PORTABLE_NAMES;
}

/* chmod's first operand. Unlike --mode, it may be 0. */
static int read_mode_operand(struct fs *fs)
{
    const char *text = fs->cli->operands[1];
    unsigned long mode = strtoul(text, NULL, 8);

    if (*text == '\0' || text[strspn(text, "01234567")] != '\0' || mode > 07777)
        return cli_fail_usage(fs->cli, "bad MODE '%s'; write it in octal, from 0 to 7777", text);
    fs->mode = (uint32_t)mode;
    return 0;
}

/* An option that would be ignored is an error: `write --sha256` must not seem to have checked. */
static int check_usage(struct fs *fs, const struct operation *operation)
{
    const struct cli *cli = fs->cli;
    size_t count = cli->operand_count - 1, patterns = 0;

    if (count < operation->min_paths || count > operation->max_paths)
        return cli_fail_usage(cli, "%s takes %s", operation->name, operation->operands);
    for (size_t i = 0; i < cli->given_count; i++) {
        if (!takes_option(operation, cli->given[i].code))
            return cli_fail_usage(cli, "%s does not take --%s", operation->name,
                                  fs_option_name(cli, cli->given[i].code));
        patterns += cli->given[i].code == FS_GLOB;
    }
    if (patterns > 1)
        return cli_fail_usage(cli, "find takes one --glob");
    if (operation->run == change_mode)
        return read_mode_operand(fs);

    int status = fs_number_option(cli, FS_MAX_BYTES, &fs->max_bytes);

    return status != 0 ? status : fs_mode_option(cli, &fs->mode);
}

/* Runs the operation on every path, even after a failure. The first failure gives the status. */
static int perform(struct fs *fs, const struct operation *operation)
{
    char *const *paths = fs->cli->operands + (operation->run == change_mode ? 2 : 1);
    int status = operation->run(fs, *paths != NULL ? *paths : ".");

    while (operation->max_paths == SIZE_MAX && *++paths != NULL) {
        int next = operation->run(fs, *paths);

        if (status == 0)
            status = next;
    }
    return status;
}

static int run(struct cli *cli)
{
    static const int root = FS_ROOT;
    struct fs fs = {.cli = cli, .max_bytes = UINT64_MAX};

    if (cli->operand_count == 0)
        return cli_fail_usage(cli, "no operation given");

    const struct operation *operation = find_operation(cli->operands[0]);

    if (operation == NULL)
        return cli_fail_usage(cli, "unknown operation '%s'", cli->operands[0]);

    int status = check_usage(&fs, operation);

    if (status == 0)
        status = fs_prepare(cli, &fs.audit);
    if (status == 0)
        status = fs_open_roots(cli, &root, 1, &fs.dir);
    if (status == 0)
        status = perform(&fs, operation);
    cubby_dir_close(&fs.dir);
    return audit_close(&fs.audit, status);
}

static const struct option options[] = {
    {"root", required_argument, NULL, FS_ROOT},
    RULE_OPTIONS,
    {"audit", required_argument, NULL, FS_AUDIT},
    {"cross-mounts", no_argument, NULL, FS_CROSS_MOUNTS},
    {"follow-symlinks", no_argument, NULL, FS_FOLLOW_SYMLINKS},
    {"portable-names", no_argument, NULL, FS_PORTABLE_NAMES},
    {"sha256", required_argument, NULL, FS_SHA256},
    {"max-bytes", required_argument, NULL, FS_MAX_BYTES},
    {"mode", required_argument, NULL, FS_MODE},
    {"no-replace", no_argument, NULL, FS_NO_REPLACE},
    {"no-sync", no_argument, NULL, FS_NO_SYNC},
    {"edit", no_argument, NULL, FS_EDIT},
    {"in-place", no_argument, NULL, FS_IN_PLACE},
    {"glob", required_argument, NULL, FS_GLOB},
    {"long", no_argument, NULL, FS_LONG},
    {"json", no_argument, NULL, FS_JSON},
    {"parents", no_argument, NULL, FS_PARENTS},
    {"recursive", no_argument, NULL, FS_RECURSIVE},
    {0},
};

const struct command fs_command = {
    .name = "fs",
    .summary = "read, write, list, move and remove files beneath a directory",
    .help =
        "usage: cubby fs --root DIR [OPTION]... OPERATION [PATH]...\n\n"
        "Works on files beneath DIR, even while someone else is changing it. Paths are relative.\n"
        "One that is absolute, leaves DIR, or meets a symlink, a mount or a special file is\n"
        "refused with status 65. stat, readlink, rm and mv act on a final link itself.\n\n"
        "operations:\n"
        "  read PATH             print a file\n"
        "    --sha256 HEX          only if it has this digest\n"
        "    --max-bytes SIZE      only if it is no larger (with --sha256, 1G by default)\n"
        "  write PATH            replace a file or a link with standard input, atomically\n"
        "    -m, --mode MODE       in octal (default: that of the file replaced, else 600)\n"
        "    -n, --no-replace      fail if PATH exists\n"
        "    --no-sync             do not wait for the disk\n"
        "    --max-bytes SIZE      refuse more input than this\n"
        "    --edit                as an editor saves: a new file is 666 less the umask, a link "
        "that\n"
        "                          may be followed is written through, and a file that is\n"
        "                          read-only, hard-linked or a mount is refused\n"
        "    --in-place            an edit that overwrites such links and mounts; not atomic\n"
        "  ls [PATH]             list a directory, sorted by name\n"
        "    -l, --long            as stat does\n"
        "  find [PATH]           list all beneath a directory, unsorted, following no link\n"
        "    --glob PATTERN        only what matches, in gitignore's syntax\n"
        "    -l, --long            as stat does\n"
        "  stat PATH...          print type, mode, links, uid, gid, size, mtime and name\n"
        "  readlink PATH         print a link's target\n"
        "    --json                for these four: one JSON object a line\n"
        "  mkdir PATH...         make directories\n"
        "    -p, --parents         and their parents; one that exists is no error\n"
        "    -m, --mode MODE       in octal, less the umask (default: 700)\n"
        "  chmod MODE PATH...    set the mode, in octal\n"
        "  rm PATH...            remove files and links\n"
        "    -r, --recursive       and trees; a path that is already gone is no error\n"
        "  rmdir PATH...         remove empty directories\n"
        "  mv SRC DST            rename; DST is the new name itself\n"
        "    -n, --no-replace      fail if DST exists\n\n"
        "options:\n"
        "  --root DIR            the directory to stay beneath\n"
        "  --deny PATH           refuse this absolute path and all beneath it; repeatable\n"
        "  --deny-glob PATTERN   the same for a gitignore pattern, such as .env or '*.pem'\n"
        "  --read-only PATH      refuse to change this absolute path and all beneath it\n"
        "  --read-only-glob PATTERN  the same for a pattern\n"
        "  --follow-allowed      follow symlinks, absolute ones too, that end beneath DIR\n"
        "  --allow DIR           a further directory that such links may end in; repeatable\n"
        "  --audit FILE          append a JSON line to FILE for each refusal\n"
        "  --cross-mounts        allow paths to cross mounts\n"
        "  --follow-symlinks     follow relative symlinks that stay beneath DIR\n"
        "  --portable-names      refuse names that are unsafe on Windows\n\n"
        "SIZE is in bytes, or ends in K, M, G or T (powers of 1024).\n",
    .options = options,
    .run = run,
};
