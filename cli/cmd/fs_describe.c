/* cubby fs ls, find, stat and readlink. */
#include "base/array.h"
#include "cmd/fs.h"
#include "support/command.h"
#include "support/fs_options.h"
#include "support/json.h"
#include "support/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct row {
    char *name;
    cubby_stat status;
};

struct rows {
    struct row *items;
    size_t count, capacity;
};

static const char *type_word(uint32_t type)
{
    static const char *const words[] = {
        [CUBBY_TYPE_FILE] = "file",       [CUBBY_TYPE_DIRECTORY] = "directory",
        [CUBBY_TYPE_SYMLINK] = "symlink", [CUBBY_TYPE_FIFO] = "fifo",
        [CUBBY_TYPE_SOCKET] = "socket",   [CUBBY_TYPE_DEVICE] = "device",
    };

    return type >= CUBBY_TYPE_FILE && type <= CUBBY_TYPE_DEVICE ? words[type] : "unknown";
}

static void print_json(const char *name, const cubby_stat *status)
{
    (void)putchar('{');
    json_put_member("name", name, stdout);
    (void)printf(",\"type\":\"%s\",\"mode\":\"%04" PRIo32 "\",\"links\":%" PRIu64
                 ",\"uid\":%" PRIu32 ",\"gid\":%" PRIu32 ",\"size\":%" PRIu64 ",\"mtime\":%" PRId64
                 ",\"mtime_nanoseconds\":%" PRId64 "}\n",
                 type_word(status->type), status->mode, status->links, status->uid, status->gid,
                 status->size, status->mtime_seconds, status->mtime_nanoseconds);
}

static void print_line(const char *text)
{
    cli_put_escaped(text, stdout);
    (void)putchar('\n');
}

static void print_entry(const struct fs *fs, const char *name, const cubby_stat *status)
{
    if (cli_has(fs->cli, FS_JSON)) {
        print_json(name, status);
        return;
    }
    (void)printf("%s %04" PRIo32 " %" PRIu64 " %" PRIu32 " %" PRIu32 " %" PRIu64 " %" PRId64 " ",
                 type_word(status->type), status->mode, status->links, status->uid, status->gid,
                 status->size, status->mtime_seconds);
    print_line(name);
}

static bool add_row(struct rows *rows, const char *name, const cubby_stat *status)
{
    struct row *items =
        cby_array_grow(rows->items, &rows->capacity, rows->count + 1, sizeof(*items));

    if (items == NULL)
        return false;
    rows->items = items;
    rows->items[rows->count] = (struct row){strdup(name), *status};
    return rows->items[rows->count++].name != NULL;
}

static int collect_rows(const struct fs *fs, const char *path, bool detailed, struct rows *rows)
{
    cubby_error *error = NULL;
    cubby_stat found = {0};
    cubby_list *list;
    int status = cubby_list_open(fs->dir, path, &list, &error) < 0 ? cli_fail(&error) : 0;

    while (status == 0) {
        const char *name;

        if (cubby_list_next(list, &name, detailed ? &found : NULL, &error) < 0)
            status = cli_fail(&error);
        else if (name == NULL)
            break;
        else if (!add_row(rows, name, &found))
            status = cli_fail_errno("%s", path);
    }
    cubby_list_close(&list);
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

int fs_ls(struct fs *fs, const char *path)
{
    bool detailed = cli_has(fs->cli, FS_LONG) || cli_has(fs->cli, FS_JSON);
    struct rows rows = {0};
    int status = collect_rows(fs, path, detailed, &rows);

    if (status == 0 && rows.count > 0)
        qsort(rows.items, rows.count, sizeof(*rows.items), by_name);
    for (size_t i = 0; i < rows.count; i++) {
        if (status == 0 && detailed)
            print_entry(fs, rows.items[i].name, &rows.items[i].status);
        else if (status == 0)
            print_line(rows.items[i].name);
        free(rows.items[i].name);
    }
    free(rows.items);
    return status;
}

/* It stops once standard output has failed, which main reports. */
int fs_find(struct fs *fs, const char *path)
{
    bool detailed = cli_has(fs->cli, FS_LONG) || cli_has(fs->cli, FS_JSON);
    cubby_error *error = NULL;
    const char *name = NULL;
    cubby_list *list;
    cubby_stat found;
    int result = cubby_list_find(fs->dir, path, cli_value(fs->cli, FS_GLOB), 0, &list, &error);

    while (result == 0 && !ferror(stdout)) {
        result = cubby_list_next(list, &name, detailed ? &found : NULL, &error);
        if (name == NULL)
            break;
        if (detailed)
            print_entry(fs, name, &found);
        else
            print_line(name);
    }
    cubby_list_close(&list);
    return result < 0 ? cli_fail(&error) : 0;
}

int fs_stat(struct fs *fs, const char *path)
{
    cubby_error *error = NULL;
    cubby_stat status;

    if (cubby_dir_stat(fs->dir, path, &status, &error) < 0)
        return cli_fail(&error);
    print_entry(fs, path, &status);
    return 0;
}

int fs_readlink(struct fs *fs, const char *path)
{
    cubby_error *error = NULL;
    char *target;

    if (cubby_dir_readlink(fs->dir, path, &target, &error) < 0)
        return cli_fail(&error);
    if (cli_has(fs->cli, FS_JSON)) {
        (void)putchar('{');
        json_put_member("target", target, stdout);
        (void)puts("}");
    } else {
        print_line(target);
    }
    free(target);
    return 0;
}
