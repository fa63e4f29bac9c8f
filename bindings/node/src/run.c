/* Runs an operation, in the calling thread or on the pool. Both give [value, ...notes]. */
#include "run.h"

#include "arguments.h"
#include "notes.h"
#include "values.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* A call that was given to the pool. */
struct job {
    struct link link;
    struct call call;
    napi_async_work work;
    napi_ref callback;
    pthread_mutex_t running; /* held while the call runs; guards orphaned */
    bool orphaned;           /* its thread has ended, and the call was released */
};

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

static void discard(napi_env env, struct job *job)
{
    if (job->work != NULL)
        (void)napi_delete_async_work(env, job->work);
    if (job->callback != NULL)
        (void)napi_delete_reference(env, job->callback);
    link_remove(&job->link);
    release(&job->call);
    (void)pthread_mutex_destroy(&job->running);
    free(job);
}

static void execute(napi_env env, void *data)
{
    struct job *job = data;

    (void)env;
    (void)pthread_mutex_lock(&job->running);
    if (!job->orphaned)
        run(&job->call);
    (void)pthread_mutex_unlock(&job->running);
}

/* This also runs while a thread is ending. No value can be made then, so the result is freed. */
static void complete(napi_env env, napi_status status, void *data)
{
    struct job *job = data;

    if (job->orphaned)
        return;

    napi_value outcome = status == napi_ok ? outcome_to_js(env, &job->call)
                                           : throw_failure(env, "cubby: the call was not run");
    napi_value callback;
    bool can_answer =
        (outcome != NULL || napi_get_and_clear_last_exception(env, &outcome) == napi_ok) &&
        napi_get_reference_value(env, job->callback, &callback) == napi_ok;

    /* Release the handles first: some runtimes resume the caller from inside the callback. */
    discard(env, job);
    if (can_answer)
        (void)napi_call_function(env, callback, callback, 1, &outcome, NULL);
}

static bool enqueue(napi_env env, napi_callback_info info, struct job *job)
{
    napi_value name = new_string(env, "cubby");
    napi_value callback;

    return napi_get_cb_info(env, info, NULL, NULL, &callback, NULL) == napi_ok &&
           napi_create_reference(env, callback, 1, &job->callback) == napi_ok &&
           napi_create_async_work(env, NULL, name, execute, complete, job, &job->work) == napi_ok &&
           napi_queue_async_work(env, job->work) == napi_ok;
}

napi_value call_on_pool(napi_env env, napi_callback_info info)
{
    struct thread *thread = thread_of(env);
    struct job *job = thread != NULL ? malloc(sizeof(*job)) : NULL;

    if (job != NULL) {
        *job = (struct job){.call.out.fd = -1, .running = PTHREAD_MUTEX_INITIALIZER};
        link_add(&thread->calls, &job->link);
        if (arguments_read(env, info, &job->call) && enqueue(env, info, job))
            return new_string(env, NULL);
        discard(env, job);
    }
    return throw_failure(env, "cubby: the addon could not queue a call");
}

/* Deno never completes these, and may yet execute one. So the job itself is never freed. */
void call_end_all(struct thread *thread)
{
    while (thread->calls.next != &thread->calls) {
        struct job *job = (struct job *)thread->calls.next;

        (void)pthread_mutex_lock(&job->running);
        job->orphaned = true;
        (void)pthread_mutex_unlock(&job->running);
        link_remove(&job->link);
        release(&job->call);
    }
}
