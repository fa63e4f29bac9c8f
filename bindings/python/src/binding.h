/*
 * What the files of cubby._native share. The extension only carries calls across: text arrives as
 * bytes, time as milliseconds, and the package around it supplies the idiom.
 */
#ifndef BINDING_H
#define BINDING_H

#define Py_LIMITED_API 0x030a0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cubby.h>

/* ---- handle.c ---- */

/* Ends one of the library's handles. */
typedef int end_fn(void *pointer, cubby_error **error);

struct kind {
    const char *closed_message;
    end_fn *close;
    end_fn *discard; /* for one that was collected while open; NULL means close */
    bool shared;     /* several threads may use it at once */
    bool owned;      /* ending it is seen by other processes, so a forked child must not */
};

/* The GIL guards every field. pointer stays valid while users is above zero, even once closed. */
struct handle {
    PyObject base;
    const struct kind *kind;
    void *pointer;
    PyObject *callbacks; /* what the library may call through pointer, or NULL */
    pid_t owner;
    unsigned users;
    bool closed;
};

bool handle_type_add(PyObject *module);
/* Takes pointer over, even on failure. The new handle keeps parent's callbacks alive. */
PyObject *handle_new(const struct kind *kind, void *pointer, const struct handle *parent);
/* The body of an "O&" converter: stores a struct handle * that is ready for a call. */
int handle_convert(PyObject *object, const struct kind *kind, void *address);
/* Raises if the handle was inherited through fork. */
bool handle_require_owner(const struct handle *handle);
/* Ends the handle in a way other than its kind's close. */
PyObject *handle_end(struct handle *handle, end_fn *end);
void handle_unpin(struct handle *handle);

/* ---- call.c ---- */

/* One call into the library. */
struct call {
    struct handle *pinned[2];
    PyThreadState *thread;
    cubby_error *error;
};

bool call_import_errors(void);
/* Pins the handles, either of which may be NULL, and releases the GIL. */
struct call call_begin(struct handle *first, struct handle *second);
/* Keeps the GIL, so that a short call on an unshared handle is safe from any thread. */
struct call call_begin_brief(struct handle *handle);
/* False, with an exception set, if the call failed or one of its callbacks raised. */
bool call_end(struct call *call, int result);
/* These end the call and convert its result, which they dispose of on failure. */
PyObject *call_end_none(struct call *call, int result);
PyObject *call_end_fd(struct call *call, int result, int fd);
PyObject *call_end_text(struct call *call, int result, char *text);
PyObject *call_end_handle(struct call *call, int result, const struct kind *kind, void *pointer);

/* Takes fd over, even on failure. */
PyObject *fd_to_python(int fd);
/* An "O&" builder: a const char * as the file system encodes it, or None for NULL. */
PyObject *text_to_python(void *text);
/* An "O&" converter: bytes without a NUL, or None for NULL. */
int as_optional_text(PyObject *object, void *address);

/* The library's callbacks. context is a Python callable, or None for progress. */
cubby_reporter_fn report_to_python;
cubby_audit_fn audit_to_python;
cubby_progress_fn progress_to_python;

/* ---- The functions, and the kinds that more than one file meets ---- */

extern const struct kind dir_kind, writer_kind;
int as_options(PyObject *object, void *address);
int as_root(PyObject *object, void *address);
int as_dir(PyObject *object, void *address);

extern PyMethodDef options_functions[], root_functions[], wait_functions[], dir_functions[],
    file_functions[], policy_functions[];

#define FUNCTION(name)                                                                             \
    {                                                                                              \
        .ml_name = #name, .ml_meth = (name), .ml_flags = METH_VARARGS                              \
    }

#endif
