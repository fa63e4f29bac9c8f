/* Copies what the library reports during a call, to hand it to JavaScript afterwards. */
#include "notes.h"

#include "values.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * The call that this thread is running. A callback's context cannot point to it, because handles
 * outlive the call that opened them.
 */
static _Thread_local struct call *running;

void notes_collect_for(struct call *call)
{
    running = call;
}

static const char *append(char **at, const char *text)
{
    char *copy = *at;

    *at = stpcpy(copy, text) + 1;
    return copy;
}

static void add(struct call *call, struct note note)
{
    size_t size = strlen(note.operation) + strlen(note.path) + strlen(note.message) + 3;
    struct note *copy = call != NULL ? malloc(sizeof(*copy) + size) : NULL;

    /* With no memory, or no call because the thread is ending, print the note so it is not lost. */
    if (copy == NULL) {
        (void)fprintf(stderr, "%s\n", note.message);
        if (call != NULL)
            call->note_lost = true;
        return;
    }

    char *at = (char *)(copy + 1);

    *copy = note;
    copy->operation = append(&at, note.operation);
    copy->path = append(&at, note.path);
    copy->message = append(&at, note.message);
    *(call->notes_end != NULL ? call->notes_end : &call->notes) = copy;
    call->notes_end = &copy->next;
}

static struct note describe(const char *role, const cubby_error *error)
{
    return (struct note){
        .role = role,
        .code = cubby_error_errno(error),
        .exit_status = cubby_error_exit_status(error),
        .reason = cubby_error_reason(error),
        .operation = "",
        .path = cubby_error_path(error),
        .message = cubby_error_message(error),
    };
}

/* Every report becomes a warning: an error comes here only from a call that cannot return one. */
void notes_on_report(void *context, cubby_severity severity, const cubby_error *error)
{
    (void)context;
    (void)severity;
    add(running, describe("warning", error));
}

void notes_on_audit(void *context, const char *operation, const cubby_error *refusal)
{
    struct note note = describe("audit", refusal);

    note.auditor = (uintptr_t)context;
    note.operation = operation;
    add(running, note);
}

void notes_add_error(struct call *call, const cubby_error *error)
{
    add(call, describe("error", error));
}

void notes_fail_with_last(struct call *call)
{
    struct note *last = call->notes;

    while (last != NULL && last->next != NULL)
        last = last->next;
    if (last != NULL)
        last->role = "error";
}

static int fail(struct call *call, int code, cubby_reason reason, const char *message)
{
    struct note note = describe("error", NULL);

    note.code = code;
    note.reason = reason;
    note.message = message;
    add(call, note);
    call->failed = true;
    return -code;
}

int call_fail(struct call *call, int code, const char *message)
{
    return fail(call, code, code == ENOMEM ? CUBBY_REASON_SYSTEM : CUBBY_REASON_INVALID, message);
}

int call_fail_errno(struct call *call, int code, const char *what)
{
    char message[160];

    (void)snprintf(message, sizeof(message), "cubby: %s: %s", strerror(code), what);
    return fail(call, code, CUBBY_REASON_SYSTEM, message);
}

napi_value note_value(napi_env env, const struct note *note)
{
    napi_value value = new_object(env);
    bool done = set_field(env, value, "role", new_string(env, note->role)) &&
                set_field(env, value, "errno", new_number(env, note->code)) &&
                set_field(env, value, "exitStatus", new_number(env, note->exit_status)) &&
                set_field(env, value, "reason", new_string(env, cubby_reason_name(note->reason))) &&
                set_field(env, value, "auditor", new_number(env, (int64_t)note->auditor)) &&
                set_field(env, value, "operation", new_string(env, note->operation)) &&
                set_field(env, value, "path", new_string(env, note->path)) &&
                set_field(env, value, "message", new_string(env, note->message));

    return done ? value : NULL;
}

void notes_free(struct call *call)
{
    while (call->notes != NULL) {
        struct note *next = call->notes->next;

        free(call->notes);
        call->notes = next;
    }
    call->notes_end = NULL;
}
