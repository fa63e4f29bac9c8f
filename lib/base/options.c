/* Options: plain settings, checked as they are made. */
#include "base/options.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#define KNOWN_FLAGS                                                                                \
    (CUBBY_OPTION_STRICT | CUBBY_OPTION_CROSS_MOUNTS | CUBBY_OPTION_FOLLOW_SYMLINKS |              \
     CUBBY_OPTION_PORTABLE_NAMES | CUBBY_OPTION_FOLLOW_ALLOWED)

static const cubby_options defaults = {
    .limits =
        {
            [CUBBY_LIMIT_BYTES] = UINT64_C(64) << 30,
            [CUBBY_LIMIT_ENTRIES] = 10000000,
            [CUBBY_LIMIT_DEPTH] = 256,
        },
};

const cubby_options *cby_options_or_defaults(const cubby_options *options)
{
    return options != NULL ? options : &defaults;
}

static int finish(const cubby_options *options, cubby_error *failure, cubby_error **error)
{
    return cby_api_return(&cby_options_or_defaults(options)->reporter, failure, error);
}

int cubby_options_new(cubby_options **options, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, options) == 0) {
        *options = malloc(sizeof(**options));
        if (*options != NULL)
            **options = defaults;
        else
            (void)cby_fail_memory(&failure);
    }
    return finish(NULL, failure, error);
}

int cubby_options_set_scope(cubby_options *options, cubby_scope scope, cubby_error **error)
{
    cubby_error *failure = NULL;

    if ((unsigned)scope > CUBBY_SCOPE_PERSISTENT) {
        (void)cby_fail_invalid(&failure, "unknown scope %d", (int)scope);
    } else if (cby_require(&failure, options) == 0) {
        options->scope = scope;
        options->has_scope = true;
    }
    return finish(options, failure, error);
}

static int set_parent(cubby_options *options, const char *parent, cubby_error **error)
{
    char *copy = cby_path_import(parent);

    if (copy == NULL)
        return cby_fail_memory(error);
    if (*copy != '/') {
        free(copy);
        return cby_fail_invalid(error, "the parent '%s' is relative; give an absolute path",
                                parent);
    }
    cby_path_export(copy);
    free(options->parent);
    options->parent = copy;
    return 0;
}

int cubby_options_set_parent(cubby_options *options, const char *parent, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, options) == 0 && cby_require(&failure, parent) == 0)
        (void)set_parent(options, parent, &failure);
    return finish(options, failure, error);
}

int cubby_options_set_flags(cubby_options *options, uint64_t flags, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, options) == 0 && cby_check_flags(flags, KNOWN_FLAGS, &failure) == 0) {
        options->flags = flags;
        options->reporter.strict = (flags & CUBBY_OPTION_STRICT) != 0;
    }
    return finish(options, failure, error);
}

int cubby_options_set_limit(cubby_options *options, cubby_limit limit, uint64_t value,
                            cubby_error **error)
{
    cubby_error *failure = NULL;

    if ((unsigned)limit > CUBBY_LIMIT_DEPTH)
        (void)cby_fail_invalid(&failure, "unknown limit %d", (int)limit);
    else if (cby_require(&failure, options) == 0)
        options->limits[limit] = value;
    return finish(options, failure, error);
}

void cubby_options_set_owner(cubby_options *options, uint32_t uid, uint32_t gid)
{
    if (options == NULL)
        return;
    options->has_owner = uid != UINT32_MAX || gid != UINT32_MAX;
    options->uid = uid;
    options->gid = gid;
}

static int check_server_setting(cubby_server_setting setting, const char *value,
                                cubby_error **error)
{
    size_t length = strlen(value);

    switch (setting) {
    case CUBBY_SERVER_VERSION:
        if (length > 0 && length <= CUBBY_NAME_MAX && cubby_escape(NULL, 0, value) == length)
            return 0;
        return cby_fail_invalid(error,
                                "the version '%s' must have 1 to %d bytes of UTF-8, with no "
                                "backslash or control character",
                                value, CUBBY_NAME_MAX);
    case CUBBY_SERVER_KEY:
        return 0;
    case CUBBY_SERVER_CWD:
        return length > 0 ? 0 : cby_fail_invalid(error, "the server's directory is empty");
    case CUBBY_SERVER_ENV:
        /* The value is not shown, as it may be a secret. */
        if (*value != '=' && strchr(value, '=') != NULL)
            return 0;
        return cby_fail_invalid(error, "a variable for the server must be written NAME=VALUE");
    case CUBBY_SERVER_SUPERVISOR:
        /* Windows starts no server, and says so then. */
        if (*value == '/' || CBY_WINDOWS)
            return 0;
        return cby_fail_invalid(error, "the command '%s' is relative; give an absolute path",
                                value);
    }
    return cby_fail_invalid(error, "unknown server setting %d", (int)setting);
}

/* Gives the new last place in the list, or NULL without memory. */
static char **add_variable(struct cby_server_options *server)
{
    size_t count = 0;

    while (server->variables != NULL && server->variables[count] != NULL)
        count++;

    char **grown = (char **)realloc((void *)server->variables, (count + 2) * sizeof(*grown));

    if (grown == NULL)
        return NULL;
    server->variables = grown;
    grown[count] = grown[count + 1] = NULL;
    return &grown[count];
}

static int set_server(struct cby_server_options *server, cubby_server_setting setting,
                      const char *value, cubby_error **error)
{
    if (check_server_setting(setting, value, error) < 0)
        return cby_error_result(error);

    char **place = setting == CUBBY_SERVER_VERSION ? &server->version
                   : setting == CUBBY_SERVER_KEY   ? &server->key
                   : setting == CUBBY_SERVER_CWD   ? &server->directory
                   : setting == CUBBY_SERVER_ENV   ? add_variable(server)
                                                   : &server->supervisor;
    char *copy = place != NULL ? strdup(value) : NULL;

    if (copy == NULL)
        return cby_fail_memory(error);
    free(*place);
    *place = copy;
    return 0;
}

int cubby_options_set_server(cubby_options *options, cubby_server_setting setting,
                             const char *value, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, options) == 0 && cby_require(&failure, value) == 0)
        (void)set_server(&options->server, setting, value, &failure);
    return finish(options, failure, error);
}

static void free_server(struct cby_server_options *server)
{
    for (size_t i = 0; server->variables != NULL && server->variables[i] != NULL; i++)
        free(server->variables[i]);
    free((void *)server->variables);
    free(server->version);
    free(server->key);
    free(server->directory);
    free(server->supervisor);
}

void cubby_options_set_reporter(cubby_options *options, cubby_reporter_fn *reporter, void *context)
{
    if (options == NULL)
        return;
    options->reporter.report = reporter;
    options->reporter.context = context;
}

void cubby_options_set_audit(cubby_options *options, cubby_audit_fn *audit, void *context)
{
    if (options == NULL)
        return;
    options->audit = audit;
    options->audit_context = context;
}

void cubby_options_set_progress(cubby_options *options, cubby_progress_fn *progress, void *context)
{
    if (options == NULL)
        return;
    options->progress = progress;
    options->progress_context = context;
}

void cubby_options_free(cubby_options **options)
{
    if (options == NULL || *options == NULL)
        return;
    free_server(&(*options)->server);
    free((*options)->parent);
    free(*options);
    *options = NULL;
}
