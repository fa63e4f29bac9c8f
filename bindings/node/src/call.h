/*
 * One call into the library, in three steps: its arguments are copied out of JavaScript, it runs
 * on any thread, and its outcome is made into values. No JavaScript runs inside the library.
 */
#ifndef CUBBY_NODE_CALL_H
#define CUBBY_NODE_CALL_H

#include "handle.h"

#include <cubby.h>

#define MAX_ARGUMENTS 7

/*
 * A signature has one letter for each argument:
 *   n  an integer                       s  a string or bytes without NUL
 *   v  an array of strings, or null     z  the same, or null
 *   b  a string or any bytes            *  a handle of any kind, even a closed one
 * Any other letter is a kind's. In upper case, the call takes the object and must end it.
 */
struct argument {
    int64_t number;
    char *text;
    size_t size;
    char **words;
    void *object;
    struct handle *used;
    const struct kind *taken;
};

/* What an operation produced. Whatever does not reach JavaScript is freed. */
struct result {
    bool flag;
    int64_t number;
    int fd;
    char *text;
    size_t size;
    const char *borrowed;
    void *object;
    cubby_stat status;
};

/* A copy of an error, a warning or an audited refusal. */
struct note {
    struct note *next;
    const char *role; /* "error", "warning" or "audit" */
    int code;
    int exit_status;
    cubby_reason reason;
    uintptr_t auditor;
    const char *operation;
    const char *path;
    const char *message;
};

struct call {
    const struct operation *operation;
    struct argument in[MAX_ARGUMENTS];
    struct result out;
    cubby_error *error;
    bool failed;
    bool note_lost;
    struct note *notes;
    struct note **notes_end;
};

struct operation {
    const char *name;
    const char *signature;
    /* Returns 0, or a negative errno along with call->error or a call_fail. */
    int (*run)(struct call *call);
    /* Converts the result. If it is NULL, the operation returns undefined. */
    napi_value (*to_js)(napi_env env, struct call *call);
    /* The kind of out.object. */
    const struct kind *kind;
};

#endif
