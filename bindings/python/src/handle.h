/* A library handle as a Python object. */
#ifndef CUBBY_PYTHON_HANDLE_H
#define CUBBY_PYTHON_HANDLE_H

#include "binding.h"

/* Closes, releases or commits one of the library's handles. */
typedef int end_fn(void *pointer, cubby_error **error);

struct kind {
    const char *closed_message;
    end_fn *close;
    end_fn *discard; /* used if the collector finds it open; NULL means close */
    end_fn *forget;  /* closes a forked child's copy, unseen by others; NULL if there is no way */
    bool shared;     /* several threads may use it at once */
    bool owned;      /* ending it is seen by other processes, so a forked child must not */
};

/* The GIL guards every field. pointer stays valid while users is above zero, even once closed. */
struct handle {
    PyObject base;
    const struct kind *kind;
    void *pointer;
    PyObject *callbacks; /* what the library may call through pointer, or NULL */
    long owner;          /* a process id */
    unsigned users;
    bool closed;
    struct handle *next, **link; /* link is what points here, if it is to be closed on fork */
};

/* Set by handle_type_add. */
extern PyTypeObject *handle_type;

/*
 * Takes pointer over, even on failure. The new handle keeps parent's callbacks alive, and is closed
 * on fork if parent is.
 */
PyObject *handle_new(const struct kind *kind, void *pointer, const struct handle *parent);
/* Implements an "O&" converter: checks the handle's kind and state, and stores its address. */
int handle_convert(PyObject *object, const struct kind *kind, void *address);
/* Raises if the handle was inherited through fork. */
bool handle_require_owner(const struct handle *handle);
bool handle_is_inherited(const struct handle *handle);
/* Marks the handle closed. Returns its pointer, or NULL if that is not this process's to end. */
void *handle_take(struct handle *handle);
/* Ends pointer where no exception can be raised: a failure becomes a warning. */
void handle_discard(const struct kind *kind, void *pointer);
/* Counts one user less. The last user of a closed handle ends it. */
void handle_unpin(struct handle *handle);
/* Has handle_after_fork close the handle, which must be open and of a kind that has `forget`. */
void handle_close_on_fork(struct handle *handle);
/* For a new child: closes its copies of those handles. */
void handle_after_fork(void);

#endif
