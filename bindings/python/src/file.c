/* The content of confined files: opening, reading whole, and replacing atomically. */
#include "call.h"
#include "convert.h"
#include "functions.h"
#include "handle.h"
#include "handle_type.h"

static int abort_writer(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_writer_abort(&(cubby_writer *){pointer});
    return 0;
}

static int commit_writer(void *pointer, cubby_error **error)
{
    return cubby_writer_commit(&(cubby_writer *){pointer}, error);
}

const struct kind writer_kind = {
    .closed_message = "cubby: the writer is closed",
    .close = abort_writer,
    .owned = true,
};

/*
 * Refuses a writer inherited through fork: the child's flush would write its parent's buffered
 * bytes a second time.
 */
static int as_writer(PyObject *object, void *address)
{
    return handle_convert(object, &writer_kind, address) &&
           handle_require_owner((struct handle *)object);
}

static PyObject *file_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    unsigned long long flags;
    unsigned mode;
    int fd = -1;

    if (!PyArg_ParseTuple(args, "O&yKI", as_dir, &dir, &path, &flags, &mode))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_file_open(dir->pointer, path, flags, mode, &fd, &call.error);

    return call_end_fd(&call, result, fd);
}

static PyObject *file_read(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path, *sha256;
    unsigned long long max_bytes;
    void *data = NULL;
    size_t size = 0;

    if (!PyArg_ParseTuple(args, "O&yKO&", as_dir, &dir, &path, &max_bytes, as_optional_text,
                          &sha256))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_file_read(dir->pointer, path, max_bytes, sha256, &data, &size, &call.error);
    PyObject *bytes =
        call_end(&call, result) ? PyBytes_FromStringAndSize(data, (Py_ssize_t)size) : NULL;

    free(data);
    return bytes;
}

static PyObject *writer_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    unsigned long long flags;
    unsigned mode;
    cubby_writer *writer = NULL;

    if (!PyArg_ParseTuple(args, "O&yKI", as_dir, &dir, &path, &flags, &mode))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_writer_open(dir->pointer, path, flags, mode, &writer, &call.error);

    return call_end_handle(&call, result, &writer_kind, writer);
}

static PyObject *writer_write(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *writer;
    struct bytes data;

    if (!PyArg_ParseTuple(args, "O&O&", as_writer, &writer, as_bytes, &data))
        return NULL;

    struct call call = call_begin(writer, NULL);
    int result = cubby_writer_write(writer->pointer, data.data, (size_t)data.size, &call.error);

    return call_end_none(&call, result);
}

static PyObject *writer_commit(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *writer;

    if (!PyArg_ParseTuple(args, "O&", as_writer, &writer))
        return NULL;
    return handle_end(writer, commit_writer);
}

PyMethodDef file_functions[] = {
    FUNCTION(file_open),    FUNCTION(file_read),     FUNCTION(writer_open),
    FUNCTION(writer_write), FUNCTION(writer_commit), {0},
};
