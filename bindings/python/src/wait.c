/* Waits, and servers. Nothing here blocks: Python polls. */
#include "call.h"
#include "convert.h"
#include "functions.h"
#include "handle.h"

#include <errno.h>

static int close_wait(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_wait_close(&(cubby_wait *){pointer});
    return 0;
}

/* Between its last step and wait_take_lock, a wait has the lock. Its other state is harmless. */
static int forget_wait(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_lock_forget(&(cubby_lock *){cubby_wait_take_lock(pointer)});
    return 0;
}

static int close_server(void *pointer, cubby_error **error)
{
    return cubby_server_close(&(cubby_server *){pointer}, error);
}

static const struct kind wait_kind = {
    .closed_message = "cubby: the wait is over",
    .close = close_wait,
    .forget = forget_wait,
    .owned = true,
};

static const struct kind server_kind = {
    .closed_message = "cubby: the server is closed",
    .close = close_server,
    .owned = true,
};

static int as_wait(PyObject *object, void *address)
{
    return handle_convert(object, &wait_kind, address);
}

static int as_server(PyObject *object, void *address)
{
    return handle_convert(object, &server_kind, address);
}

static PyObject *wait_for_lock(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    const char *name;
    unsigned long long flags;
    long long timeout_ms;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "O&yKL", as_root, &root, &name, &flags, &timeout_ms))
        return NULL;

    struct call call = call_begin_with_gil(root);
    int result = cubby_wait_for_lock(root->pointer, name, flags, timeout_ms, &wait, &call.error);

    return call_end_handle(&call, result, &wait_kind, wait);
}

static PyObject *wait_for_slot(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    const char *name;
    unsigned slots;
    long long timeout_ms;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "O&yIL", as_root, &root, &name, &slots, &timeout_ms))
        return NULL;

    struct call call = call_begin_with_gil(root);
    int result = cubby_wait_for_slot(root->pointer, name, slots, 0, timeout_ms, &wait, &call.error);

    return call_end_handle(&call, result, &wait_kind, wait);
}

static PyObject *wait_for_file(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    const char *path;
    unsigned long long flags;
    long long timeout_ms;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "yKO&L", &path, &flags, as_options, &options, &timeout_ms))
        return NULL;

    struct call call = call_begin_with_gil(options);
    int result = cubby_wait_for_file(path, flags, options->pointer, timeout_ms, &wait, &call.error);

    return call_end_handle(&call, result, &wait_kind, wait);
}

static PyObject *wait_for_name(PyObject *args, int (*begin)(cubby_root *, const char *, int64_t,
                                                            cubby_wait **, cubby_error **))
{
    struct handle *root;
    const char *name;
    long long timeout_ms;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "O&yL", as_root, &root, &name, &timeout_ms))
        return NULL;

    struct call call = call_begin_with_gil(root);
    int result = begin(root->pointer, name, timeout_ms, &wait, &call.error);

    return call_end_handle(&call, result, &wait_kind, wait);
}

static PyObject *wait_for_flag(PyObject *Py_UNUSED(module), PyObject *args)
{
    return wait_for_name(args, cubby_wait_for_flag);
}

static PyObject *wait_for_once(PyObject *Py_UNUSED(module), PyObject *args)
{
    return wait_for_name(args, cubby_wait_for_once);
}

static PyObject *wait_for_reset(PyObject *Py_UNUSED(module), PyObject *args)
{
    return wait_for_name(args, cubby_wait_for_reset);
}

/* Returns an argv that points into a tuple of bytes. The caller frees the array. */
static char **borrow_argv(PyObject *tuple)
{
    Py_ssize_t count = PyTuple_Size(tuple);

    if (count < 0)
        return NULL;

    char **words = calloc((size_t)count + 1, sizeof(*words));

    if (words == NULL)
        return (char **)PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++) {
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, i), &words[i], NULL) != 0) {
            free(words);
            return NULL;
        }
    }
    return words;
}

static PyObject *wait_for_socket(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    const char *name;
    long long timeout_ms;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "O&yL", as_root, &root, &name, &timeout_ms))
        return NULL;

    struct call call = call_begin_with_gil(root);
    int result =
        cubby_wait_for_socket(root->pointer, name, NULL, 0, timeout_ms, &wait, &call.error);

    return call_end_handle(&call, result, &wait_kind, wait);
}

static PyObject *wait_for_socket_with(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root, *options;
    const char *name;
    PyObject *command;
    unsigned long long flags;
    long long timeout_ms;
    char **argv;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "O&yOKO&L", as_root, &root, &name, &command, &flags, as_options,
                          &options, &timeout_ms) ||
        (argv = borrow_argv(command)) == NULL)
        return NULL;

    struct call call = call_begin_with_gil(root);
    int result = cubby_wait_for_socket_with(root->pointer, name, (const char *const *)argv, flags,
                                            options->pointer, timeout_ms, &wait, &call.error);

    free(argv);
    return call_end_handle(&call, result, &wait_kind, wait);
}

static PyObject *wait_for_stop(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    const char *name;
    long long grace_ms, timeout_ms;
    cubby_wait *wait = NULL;

    if (!PyArg_ParseTuple(args, "O&yLL", as_root, &root, &name, &grace_ms, &timeout_ms))
        return NULL;

    struct call call = call_begin_with_gil(root);
    int result = cubby_wait_for_stop(root->pointer, name, grace_ms, timeout_ms, &wait, &call.error);

    return call_end_handle(&call, result, &wait_kind, wait);
}

/* Returns None once the wait has succeeded, and until then a descriptor and a delay to poll. */
static PyObject *wait_step(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *wait;

    if (!PyArg_ParseTuple(args, "O&", as_wait, &wait))
        return NULL;

    /* Keeping the GIL stops another thread from forking while a new descriptor is unrecorded. */
    struct call call = wait->link != NULL ? call_begin_with_gil(wait) : call_begin(wait, NULL);
    int result = cubby_wait_step(wait->pointer, &call.error);

    if (result != -EINPROGRESS)
        return call_end_none(&call, result);

    int fd = cubby_wait_fd(wait->pointer);
    int delay_ms = cubby_wait_delay_ms(wait->pointer);

    return call_end(&call, 0) ? Py_BuildValue("ii", fd, delay_ms) : NULL;
}

/* Returns the lock and whether its last holder died, or None. */
static PyObject *wait_take_lock(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *wait;

    if (!PyArg_ParseTuple(args, "O&", as_wait, &wait))
        return NULL;

    cubby_lock *lock = cubby_wait_take_lock(wait->pointer);

    if (lock == NULL)
        return Py_NewRef(Py_None);

    PyObject *owner_died = cubby_lock_owner_died(lock) ? Py_True : Py_False;

    return Py_BuildValue("NO", handle_new(&lock_kind, lock, wait), owner_died);
}

static PyObject *wait_take_connection(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *wait;

    if (!PyArg_ParseTuple(args, "O&", as_wait, &wait))
        return NULL;
    return fd_to_python(cubby_wait_take_connection(wait->pointer));
}

static PyObject *socket_listen(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    const char *name;
    long long timeout_ms;
    cubby_server *server = NULL;

    if (!PyArg_ParseTuple(args, "O&yL", as_root, &root, &name, &timeout_ms))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = cubby_socket_listen(root->pointer, name, 0, timeout_ms, &server, &call.error);

    return call_end_handle(&call, result, &server_kind, server);
}

static PyObject *server_fd(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *server;

    if (!PyArg_ParseTuple(args, "O&", as_server, &server))
        return NULL;
    return PyLong_FromLong(cubby_server_fd(server->pointer));
}

/* Returns None after the last client of a server that is draining. */
static PyObject *server_accept(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *server;
    int fd = -1;

    if (!PyArg_ParseTuple(args, "O&", as_server, &server))
        return NULL;

    /* Do not pin the server, for the reason given at lock_check in lock.c. */
    struct call call = call_begin_with_gil(NULL);
    int result = cubby_server_accept(server->pointer, 0, &fd, &call.error);

    return result == 0 && fd < 0 ? call_end_none(&call, 0) : call_end_fd(&call, result, fd);
}

static PyObject *server_drain(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *server;

    if (!PyArg_ParseTuple(args, "O&", as_server, &server) || !handle_require_owner(server))
        return NULL;

    struct call call = call_begin_with_gil(NULL);

    return call_end_none(&call, cubby_server_drain(server->pointer, &call.error));
}

PyMethodDef wait_functions[] = {
    FUNCTION(wait_for_lock),
    FUNCTION(wait_for_slot),
    FUNCTION(wait_for_file),
    FUNCTION(wait_for_flag),
    FUNCTION(wait_for_once),
    FUNCTION(wait_for_reset),
    FUNCTION(wait_for_socket),
    FUNCTION(wait_for_socket_with),
    FUNCTION(wait_for_stop),
    FUNCTION(wait_step),
    FUNCTION(wait_take_lock),
    FUNCTION(wait_take_connection),
    FUNCTION(socket_listen),
    FUNCTION(server_fd),
    FUNCTION(server_accept),
    FUNCTION(server_drain),
    {0},
};
