/* Runs an operation, in the calling thread or on Node's pool. Both return [value, ...notes]. */
#include "run.h"

#include "arguments.h"
#include "notes.h"
#include "values.h"

#include <stdlib.h>
#include <unistd.h>

static void run(struct call *call)
{
    if (call->failed)
        return;
    notes_collect_for(call);
    call->failed = call->operation->run(call) < 0;
    notes_collect_for(NULL);
    if (call->error != NULL)
        notes_add_error(call, call->error);
    cubby_error_free(&call->error);
}

static napi_value outcome_to_js(napi_env env, struct call *call)
{
    bool has_value = !call->failed && call->operation->to_js != NULL;
    napi_value outcome = call->note_lost ? NULL : new_array(env);
    bool good = set_element(env, outcome, 0, new_string(env, NULL));
    uint32_t count = 1;

    for (const struct note *note = call->notes; good && note != NULL; note = note->next)
        good = set_element(env, outcome, count++, note_value(env, note));
    if (good && has_value)
        good = set_element(env, outcome, 0, call->operation->to_js(env, call));
    if (!good)
        return throw_failure(env, "cubby: the addon has no memory for a result");
    call->out.fd = -1;
    return outcome;
}

static void release(struct call *call)
{
    if (call->out.fd >= 0)
        (void)close(call->out.fd);
    if (call->out.object != NULL)
        call->operation->kind->end(call->out.object);
    free(call->out.text);
    notes_free(call);
    arguments_release(call);
}

napi_value call_sync(napi_env env, napi_callback_info info)
{
    struct call call = {.out.fd = -1};
    napi_value outcome = NULL;

    if (arguments_read(env, info, &call)) {
        run(&call);
        outcome = outcome_to_js(env, &call);
    }
    release(&call);
    return outcome;
}

static void discard(napi_env env, struct call *call)
{
    if (call->work != NULL)
        (void)napi_delete_async_work(env, call->work);
    release(call);
    free(call);
}

static void execute(napi_env env, void *call)
{
    (void)env;
    run(call);
}

/* This also runs while a thread is ending. No value can be made then, so the result is freed. */
static void complete(napi_env env, napi_status status, void *data)
{
    struct call *call = data;
    napi_value outcome = status == napi_ok ? outcome_to_js(env, call)
                                           : throw_failure(env, "cubby: the call was not run");
    napi_value exception;

    if (outcome != NULL)
        (void)napi_resolve_deferred(env, call->deferred, outcome);
    else if (napi_get_and_clear_last_exception(env, &exception) == napi_ok)
        (void)napi_reject_deferred(env, call->deferred, exception);
    discard(env, call);
}

static bool enqueue(napi_env env, struct call *call, napi_value *promise)
{
    napi_value name = new_string(env, "cubby");

    return napi_create_async_work(env, NULL, name, execute, complete, call, &call->work) ==
               napi_ok &&
           napi_create_promise(env, &call->deferred, promise) == napi_ok &&
           napi_queue_async_work(env, call->work) == napi_ok;
}

napi_value call_on_pool(napi_env env, napi_callback_info info)
{
    struct call *call = calloc(1, sizeof(*call));
    napi_value promise;

    if (call != NULL) {
        call->out.fd = -1;
        if (arguments_read(env, info, call) && enqueue(env, call, &promise))
            return promise;
        discard(env, call);
    }
    return throw_failure(env, "cubby: the addon could not queue a call");
}
