/* Operations on options, and closing. */
#include "call.h"
#include "handle.h"
#include "notes.h"
#include "operations.h"
#include "results.h"

static void end_options(void *object)
{
    cubby_options *options = object;

    cubby_options_free(&options);
}

static const struct kind options_kind = {'o', "set of options", end_options, false};

static int options_new(struct call *call)
{
    cubby_options *options = NULL;
    int result = cubby_options_new(&options, ERROR);

    if (result == 0)
        cubby_options_set_reporter(options, notes_on_report, NULL);
    return store_object(call, result, options);
}

static int set_scope(struct call *call)
{
    return cubby_options_set_scope(OBJECT(0), (cubby_scope)NUMBER(1), ERROR);
}

static int set_parent(struct call *call)
{
    return cubby_options_set_parent(OBJECT(0), TEXT(1), ERROR);
}

static int set_flags(struct call *call)
{
    return cubby_options_set_flags(OBJECT(0), FLAGS(1), ERROR);
}

static int set_limit(struct call *call)
{
    return cubby_options_set_limit(OBJECT(0), (cubby_limit)NUMBER(1), (uint64_t)NUMBER(2), ERROR);
}

static int set_owner(struct call *call)
{
    cubby_options_set_owner(OBJECT(0), (uint32_t)NUMBER(1), (uint32_t)NUMBER(2));
    return 0;
}

static int set_server(struct call *call)
{
    return cubby_options_set_server(OBJECT(0), (cubby_server_setting)NUMBER(1), TEXT(2), ERROR);
}

/* The context is the number by which JavaScript knows the auditor, so it can never dangle. */
static int set_audit(struct call *call)
{
    void *auditor = (void *)(uintptr_t)NUMBER(1); /* NOLINT(performance-no-int-to-ptr) */

    cubby_options_set_audit(OBJECT(0), notes_on_audit, auditor);
    return 0;
}

/* Closes a handle of a kind whose end cannot fail. It never runs on the pool. */
static int close_handle(struct call *call)
{
    handle_close(call->in[0].used);
    return 0;
}

const struct operation option_operations[] = {
    {"optionsNew", "", options_new, handle_to_js, &options_kind},
    {"optionsSetScope", "on", set_scope, NULL, NULL},
    {"optionsSetParent", "os", set_parent, NULL, NULL},
    {"optionsSetFlags", "on", set_flags, NULL, NULL},
    {"optionsSetLimit", "onn", set_limit, NULL, NULL},
    {"optionsSetOwner", "onn", set_owner, NULL, NULL},
    {"optionsSetServer", "ons", set_server, NULL, NULL},
    {"optionsSetAudit", "on", set_audit, NULL, NULL},
    {"close", "*", close_handle, NULL, NULL},
    {0},
};
