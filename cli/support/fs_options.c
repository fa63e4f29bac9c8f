/* Reads the options that cubby fs and cubby copy share. */
#include "support/fs_options.h"

#include "support/fs_system.h"
#include "support/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *fs_option_name(const struct cli *cli, int code)
{
    const struct option *option = cli->command->options;

    while (option->name != NULL && option->val != code)
        option++;
    return option->name;
}

/* The left shift that a suffix such as "K" or "MiB" stands for, or -1 for an unknown one. */
static int shift_of(const char *suffix)
{
    static const char *const units[][2] = {
        {"", "B"}, {"K", "KiB"}, {"M", "MiB"}, {"G", "GiB"}, {"T", "TiB"},
    };

    for (int i = 0; i < (int)(sizeof(units) / sizeof(*units)); i++) {
        if (strcasecmp(suffix, units[i][0]) == 0 || strcasecmp(suffix, units[i][1]) == 0)
            return 10 * i;
    }
    return -1;
}

int fs_number_option(const struct cli *cli, int code, uint64_t *value)
{
    const char *text = cli_value(cli, code);
    bool is_size = code == FS_MAX_BYTES;
    char *end;

    if (text == NULL)
        return 0;
    errno = 0;

    uint64_t number = strtoull(text, &end, 10);
    int shift = is_size || *end == '\0' ? shift_of(end) : -1;

    if (*text < '0' || *text > '9' || errno != 0 || shift < 0 || number > UINT64_MAX >> shift)
        return cli_fail_usage(cli, "bad --%s '%s'; write a whole number%s",
                              fs_option_name(cli, code), text,
                              is_size ? ", alone or with K, M, G or T" : "");
    *value = number << shift;
    return 0;
}

int fs_mode_option(const struct cli *cli, uint32_t *value)
{
    const char *text = cli_value(cli, FS_MODE);

    if (text == NULL)
        return 0;

    unsigned long mode = strtoul(text, NULL, 8);

    if (text[strspn(text, "01234567")] != '\0' || mode == 0 || mode > 07777)
        return cli_fail_usage(cli, "bad --mode '%s'; write it in octal, from 1 to 7777", text);
    *value = (uint32_t)mode;
    return 0;
}

int fs_prepare(struct cli *cli, struct audit *audit)
{
    cubby_error *error = NULL;

    *audit = (struct audit){.fd = -1};
    fs_survive_size_limit();
    cli->option_flags |= (cli_has(cli, FS_CROSS_MOUNTS) ? CUBBY_OPTION_CROSS_MOUNTS : 0) |
                         (cli_has(cli, FS_FOLLOW_SYMLINKS) ? CUBBY_OPTION_FOLLOW_SYMLINKS : 0) |
                         (cli_has(cli, RULE_FOLLOW_ALLOWED) ? CUBBY_OPTION_FOLLOW_ALLOWED : 0) |
                         (cli_has(cli, FS_PORTABLE_NAMES) ? CUBBY_OPTION_PORTABLE_NAMES : 0);
    if (cubby_options_set_flags(cli->options, cli->option_flags, &error) < 0)
        return cli_fail(&error);
    return audit_open(audit, cli_value(cli, FS_AUDIT), cli->options);
}
