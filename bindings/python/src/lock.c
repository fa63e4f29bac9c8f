/* Held locks, and the single try that takes a free file without making a wait. */
#include "call.h"
#include "functions.h"
#include "handle.h"
#include "handle_type.h"

#include <errno.h>

static int forget_lock(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_lock_forget(&(cubby_lock *){pointer});
    return 0;
}

static int release_lock(void *pointer, cubby_error **error)
{
    return cubby_lock_release(&(cubby_lock *){pointer}, error);
}

static int abandon_lock(void *pointer, cubby_error **error)
{
    return cubby_lock_abandon(&(cubby_lock *){pointer}, error);
}

static int commit_once(void *pointer, cubby_error **error)
{
    return cubby_once_commit(&(cubby_lock *){pointer}, error);
}

/*
 * A collected lock is abandoned, not released. Python may skip collecting at exit, and the next
 * holder should see owner_died either way.
 */
const struct kind lock_kind = {
    .closed_message = "cubby: the lock has been released",
    .close = release_lock,
    .discard = abandon_lock,
    .forget = forget_lock,
    .owned = true,
};

static int as_lock(PyObject *object, void *address)
{
    return handle_convert(object, &lock_kind, address);
}

/*
 * Returns None if the file is busy. Given no error argument, the library spends no time on finding
 * the holder, and sends other failures to the reporter, which options_raise_errors makes raise.
 */
static PyObject *lock_file_try(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    const char *path;
    unsigned long long flags;
    cubby_lock *lock = NULL;

    if (!PyArg_ParseTuple(args, "yKO&", &path, &flags, as_options, &options))
        return NULL;

    struct call call = call_begin(options, NULL);
    int result = cubby_lock_file(path, flags, options->pointer, 0, &lock, NULL);

    return result == -EWOULDBLOCK ? call_end_none(&call, 0)
                                  : call_end_handle(&call, result, &lock_kind, lock);
}

static PyObject *lock_check(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *lock;

    if (!PyArg_ParseTuple(args, "O&", as_lock, &lock))
        return NULL;

    /*
     * Do not pin the lock: making an exception runs Python code, during which another thread may
     * want to release it.
     */
    struct call call = call_begin_with_gil(NULL);

    return call_end_none(&call, cubby_lock_check(lock->pointer, &call.error));
}

static PyObject *lock_abandon(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *lock;

    if (!PyArg_ParseTuple(args, "O&", as_lock, &lock))
        return NULL;
    return handle_end(lock, abandon_lock);
}

static PyObject *after_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    handle_after_fork();
    return Py_NewRef(Py_None);
}

static PyObject *once_commit(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *turn;

    if (!PyArg_ParseTuple(args, "O&", as_lock, &turn) || !handle_require_owner(turn))
        return NULL;
    return handle_end(turn, commit_once);
}

PyMethodDef lock_functions[] = {
    FUNCTION(lock_file_try), FUNCTION(lock_check),  FUNCTION(lock_abandon),
    FUNCTION(after_fork),    FUNCTION(once_commit), {0},
};
