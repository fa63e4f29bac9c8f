/* One call into the library, from releasing the GIL to returning its result. */
#ifndef CUBBY_PYTHON_CALL_H
#define CUBBY_PYTHON_CALL_H

#include "handle.h"

/* One call into the library. */
struct call {
    struct handle *pinned[2];
    PyThreadState *thread;
    cubby_error *error;
};

/* Pins the handles (counts a user of each), and releases the GIL. Either may be NULL. */
struct call call_begin(struct handle *first, struct handle *second);
/* Keeps the GIL, so that a short call on an unshared handle is safe from any thread. */
struct call call_begin_with_gil(struct handle *handle);
/* False, with an exception set, if the call failed or one of its callbacks raised. */
bool call_end(struct call *call, int result);
/* These end the call and convert its result, which they dispose of on failure. */
PyObject *call_end_none(struct call *call, int result);
PyObject *call_end_fd(struct call *call, int result, int fd);
PyObject *call_end_text(struct call *call, int result, char *text);
PyObject *call_end_handle(struct call *call, int result, const struct kind *kind, void *pointer);

#endif
