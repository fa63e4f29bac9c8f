/* The output of status, doctor and clean. */
#include "support/table.h"

#include "base/array.h"
#include "support/exit_status.h"
#include "support/json.h"
#include "support/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Columns stop widening here, so that one long name cannot push other rows off the screen. */
#define WIDEST_COLUMN 40

struct row {
    cubby_item item;
    const cubby_run *run;
};

struct table {
    const char *root;
    bool shows_paths;
    struct row *rows;
    size_t count;
    int kind_width, name_width, state_width;
};

/* The display width of text, estimated as its number of characters. */
static int width_of(const char *text)
{
    char escaped[1024];
    int width = 0;

    (void)cubby_escape(escaped, sizeof(escaped), text);
    for (const char *at = escaped; *at != '\0'; at++)
        width += (*at & 0xc0) != 0x80;
    return width;
}

static void widen(int *width, const char *text)
{
    int needed = width_of(text);

    if (needed > *width && needed <= WIDEST_COLUMN)
        *width = needed;
}

static bool collect_items(struct table *table, cubby_report *report)
{
    size_t capacity = 0;

    for (const cubby_item *item; (item = cubby_report_next(report)) != NULL;) {
        struct row *rows = cby_array_grow(table->rows, &capacity, table->count + 1, sizeof(*rows));

        if (rows == NULL)
            return false;
        table->rows = rows;
        table->rows[table->count++] = (struct row){*item, cubby_report_run(report)};
        if (table->root == NULL && strcmp(item->kind, "root") == 0 && *item->path != '\0')
            table->root = item->path;
    }
    return true;
}

static void put_cell(const char *text, int width)
{
    int padding = width - width_of(text);

    cli_put_escaped(text, stdout);
    (void)printf("%*s  ", padding > 0 ? padding : 0, "");
}

static void put_path(const char *path)
{
    char room[PATH_MAX];

    cli_put_escaped(cli_path(path, room), stdout);
}

static void put_row(const struct table *table, const cubby_item *item)
{
    /* Omit the path of a failed item: its detail already starts with it. */
    bool shows_path =
        table->shows_paths && *item->path != '\0' && strcmp(item->state, "failed") != 0;

    put_cell(item->kind, table->kind_width);
    put_cell(item->name, table->name_width);
    if (shows_path || item->holder_count > 0 || *item->detail != '\0')
        put_cell(item->state, table->state_width);
    else
        (void)fputs(item->state, stdout);
    if (shows_path)
        put_path(item->path);
    for (size_t i = 0; i < item->holder_count; i++)
        (void)printf("%s %lld", i == 0 ? "process" : ",", (long long)item->holders[i]);
    (void)printf("%s%s\n", shows_path && *item->detail != '\0' ? ": " : "", item->detail);
}

static void put_table(struct table *table)
{
    static const cubby_item heading = {"KIND", "NAME", "STATE", "", .detail = "DETAIL"};

    if (!table->shows_paths) {
        (void)fputs("root: ", stdout);
        put_path(table->root);
        (void)putchar('\n');
    }
    for (size_t i = 0; i <= table->count; i++) {
        const cubby_item *item = i < table->count ? &table->rows[i].item : &heading;

        widen(&table->kind_width, item->kind);
        widen(&table->name_width, item->name);
        widen(&table->state_width, item->state);
    }
    if (table->count > 0)
        put_row(table, &heading);
    for (size_t i = 0; i < table->count; i++)
        put_row(table, &table->rows[i].item);
}

static void put_json_run(const cubby_run *run)
{
    const char *const members[][2] = {{"version", run->version},
                                      {"key", run->key},
                                      {"started", run->started},
                                      {"ended", run->ended}};

    (void)printf(",\"run\":{\"pid\":%lld", (long long)run->pid);
    for (size_t i = 0; i < sizeof(members) / sizeof(*members); i++) {
        (void)putchar(',');
        json_put_member(members[i][0], members[i][1], stdout);
    }
    (void)printf(",\"exit_status\":%d}", run->exit_status);
}

static void put_json_item(const cubby_item *item, const cubby_run *run)
{
    const char *const members[][2] = {{"kind", item->kind},
                                      {"name", item->name},
                                      {"state", item->state},
                                      {"path", item->path},
                                      {"detail", item->detail}};

    for (size_t i = 0; i < sizeof(members) / sizeof(*members); i++) {
        (void)putchar(i == 0 ? '{' : ',');
        json_put_member(members[i][0], members[i][1], stdout);
    }
    (void)fputs(",\"holders\":[", stdout);
    for (size_t i = 0; i < item->holder_count; i++)
        (void)printf("%s%lld", i == 0 ? "" : ",", (long long)item->holders[i]);
    (void)printf("],\"errno\":%d", item->error);
    if (run != NULL)
        put_json_run(run);
    (void)putchar('}');
}

static void put_json(const struct table *table)
{
    (void)putchar('{');
    if (table->root != NULL)
        json_put_member("root", table->root, stdout);
    else
        (void)fputs("\"root\":null", stdout);
    (void)fputs(",\"items\":[", stdout);
    for (size_t i = 0; i < table->count; i++) {
        (void)fputs(i == 0 ? "" : ",", stdout);
        put_json_item(&table->rows[i].item, table->rows[i].run);
    }
    (void)puts("]}");
}

static int report_first_error(const struct table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        const cubby_item *item = &table->rows[i].item;

        if (item->error != 0) {
            (void)fflush(stdout);
            (void)fprintf(stderr, "cubby: %s\n", item->detail);
            return item->error == EACCES ? EXIT_ACCESS : EXIT_SYSTEM;
        }
    }
    return EXIT_YES;
}

int table_print(const struct cli *cli, const char *root, cubby_report **report)
{
    struct table table = {root, .shows_paths = root == NULL};
    int status =
        collect_items(&table, *report) ? EXIT_YES : cli_fail_errno("cannot hold the report");

    if (status == EXIT_YES) {
        if (cli_has(cli, JSON_OPTION_CODE))
            put_json(&table);
        else
            put_table(&table);
        status = report_first_error(&table);
    }
    free(table.rows);
    cubby_report_free(report);
    return status;
}
