/* The library's objects as JavaScript values, and when each of them ends. */
#ifndef CUBBY_NODE_HANDLE_H
#define CUBBY_NODE_HANDLE_H

#include "thread.h"

#include <stdbool.h>

struct kind {
    char letter; /* stands for the kind in a signature */
    const char *noun;
    void (*end)(void *object);
    /* Others rely on the object while it is open, so the garbage collector must not end it. */
    bool pinned;
};

/* Only the thread that made a handle touches it. Other threads see its object, between uses. */
struct handle {
    struct link link;
    const struct kind *kind;
    void *object;
    napi_env env;
    napi_ref pin;
    unsigned users; /* calls in progress */
    bool closed;
    bool collected;
};

/* The value owns object from here on. On failure it is NULL, and object stays the caller's. */
napi_value handle_wrap(napi_env env, const struct kind *kind, void *object);

/* NULL when value is no handle. */
struct handle *handle_from(napi_env env, napi_value value);

/* Keeps the object alive, even if it is closed or collected, until handle_release. */
void handle_use(struct handle *handle);
void handle_release(struct handle *handle);

/* Ends the object as soon as it has no user. */
void handle_close(struct handle *handle);

/* Closes every handle of a thread that is ending. */
void handle_close_all(struct thread *thread);

/* Closes a handle that has no user, and gives its object to the caller to end. */
void *handle_take(struct handle *handle);

#endif
