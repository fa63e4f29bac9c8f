/* Options: plain settings, checked as they are made. */
#include "base/options.h"

#include <stdlib.h>
#include <string.h>

#define KNOWN_FLAGS                                                                                \
    (CUBBY_OPTION_STRICT | CUBBY_OPTION_CROSS_MOUNTS | CUBBY_OPTION_FOLLOW_SYMLINKS |              \
     CUBBY_OPTION_PORTABLE_NAMES)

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
    if (*parent != '/')
        return cby_fail_invalid(error, "the parent '%s' is relative; give an absolute path",
                                parent);

    char *copy = strdup(parent);

    if (copy == NULL)
        return cby_fail_memory(error);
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
    free((*options)->parent);
    free(*options);
    *options = NULL;
}
