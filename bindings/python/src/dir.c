/* Confined directories: opening them, and everything but the content of files. */
#include "call.h"
#include "convert.h"
#include "functions.h"
#include "handle.h"

static int close_dir(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_dir_close(&(cubby_dir *){pointer});
    return 0;
}

static int close_list(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_list_close(&(cubby_list *){pointer});
    return 0;
}

const struct kind dir_kind = {
    .closed_message = "cubby: the directory is closed",
    .close = close_dir,
    .shared = true,
};

static const struct kind list_kind = {
    .closed_message = "cubby: the listing is closed",
    .close = close_list,
};

int as_dir(PyObject *object, void *address)
{
    return handle_convert(object, &dir_kind, address);
}

static int as_list(PyObject *object, void *address)
{
    return handle_convert(object, &list_kind, address);
}

static PyObject *dir_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    struct handle *options;
    cubby_dir *dir = NULL;

    if (!PyArg_ParseTuple(args, "yO&", &path, as_options, &options))
        return NULL;

    struct call call = call_begin(options, NULL);
    int result = cubby_dir_open(path, options->pointer, &dir, &call.error);

    return call_end_handle(&call, result, &dir_kind, dir);
}

static PyObject *dir_open_fd(PyObject *Py_UNUSED(module), PyObject *args)
{
    int fd;
    struct handle *options;
    cubby_dir *dir = NULL;

    if (!PyArg_ParseTuple(args, "iO&", &fd, as_options, &options))
        return NULL;

    struct call call = call_begin(options, NULL);
    int result = cubby_dir_open_fd(fd, options->pointer, &dir, &call.error);

    return call_end_handle(&call, result, &dir_kind, dir);
}

static PyObject *dir_open_sub(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    cubby_dir *sub = NULL;

    if (!PyArg_ParseTuple(args, "O&y", as_dir, &dir, &path))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_dir_open_sub(dir->pointer, path, &sub, &call.error);

    return call_end_handle(&call, result, &dir_kind, sub);
}

static PyObject *dir_guarantees(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;

    if (!PyArg_ParseTuple(args, "O&", as_dir, &dir))
        return NULL;
    return PyLong_FromUnsignedLongLong(cubby_dir_guarantees(dir->pointer));
}

static PyObject *stat_to_python(void *pointer)
{
    const cubby_stat *status = pointer;

    return Py_BuildValue("IIIIKKKKLL", status->type, status->mode, status->uid, status->gid,
                         (unsigned long long)status->size, (unsigned long long)status->links,
                         (unsigned long long)status->device, (unsigned long long)status->inode,
                         (long long)status->mtime_seconds, (long long)status->mtime_nanoseconds);
}

static PyObject *dir_stat(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    cubby_stat status;

    if (!PyArg_ParseTuple(args, "O&y", as_dir, &dir, &path))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_dir_stat(dir->pointer, path, &status, &call.error);

    return call_end(&call, result) ? stat_to_python(&status) : NULL;
}

static PyObject *dir_readlink(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    char *target = NULL;

    if (!PyArg_ParseTuple(args, "O&y", as_dir, &dir, &path))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_dir_readlink(dir->pointer, path, &target, &call.error);

    return call_end_text(&call, result, target);
}

static PyObject *list_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    cubby_list *list = NULL;

    if (!PyArg_ParseTuple(args, "O&y", as_dir, &dir, &path))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_list_open(dir->pointer, path, &list, &call.error);

    return call_end_handle(&call, result, &list_kind, list);
}

static PyObject *list_find(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path, *pattern = NULL;
    cubby_list *list = NULL;

    if (!PyArg_ParseTuple(args, "O&y|y", as_dir, &dir, &path, &pattern))
        return NULL;

    struct call call = call_begin(dir, NULL);
    int result = cubby_list_find(dir->pointer, path, pattern, 0, &list, &call.error);

    return call_end_handle(&call, result, &list_kind, list);
}

/*
 * Returns the next entry, or None at the end. Only the generator that opened the listing calls
 * this, so name stays valid.
 */
static PyObject *list_advance(PyObject *args, cubby_stat *status)
{
    struct handle *list;
    const char *name = NULL;

    if (!PyArg_ParseTuple(args, "O&", as_list, &list))
        return NULL;

    struct call call = call_begin(list, NULL);
    int result = cubby_list_next(list->pointer, &name, status, &call.error);

    if (!call_end(&call, result))
        return NULL;
    if (name == NULL || status == NULL)
        return text_to_python((void *)name);
    return Py_BuildValue("O&O&", text_to_python, name, stat_to_python, status);
}

static PyObject *list_next_name(PyObject *Py_UNUSED(module), PyObject *args)
{
    return list_advance(args, NULL);
}

static PyObject *list_next_entry(PyObject *Py_UNUSED(module), PyObject *args)
{
    return list_advance(args, &(cubby_stat){0});
}

static PyObject *dir_mkdir(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    unsigned long long flags;
    unsigned mode;

    if (!PyArg_ParseTuple(args, "O&yKI", as_dir, &dir, &path, &flags, &mode))
        return NULL;

    struct call call = call_begin(dir, NULL);

    return call_end_none(&call, cubby_dir_mkdir(dir->pointer, path, flags, mode, &call.error));
}

static PyObject *dir_chmod(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *dir;
    const char *path;
    unsigned mode;

    if (!PyArg_ParseTuple(args, "O&yI", as_dir, &dir, &path, &mode))
        return NULL;

    struct call call = call_begin(dir, NULL);

    return call_end_none(&call, cubby_dir_chmod(dir->pointer, path, mode, &call.error));
}

static PyObject *remove_with(PyObject *args, int (*act)(cubby_dir *, const char *, cubby_error **))
{
    struct handle *dir;
    const char *path;

    if (!PyArg_ParseTuple(args, "O&y", as_dir, &dir, &path))
        return NULL;

    struct call call = call_begin(dir, NULL);

    return call_end_none(&call, act(dir->pointer, path, &call.error));
}

static PyObject *dir_unlink(PyObject *Py_UNUSED(module), PyObject *args)
{
    return remove_with(args, cubby_dir_unlink);
}

static PyObject *dir_rmdir(PyObject *Py_UNUSED(module), PyObject *args)
{
    return remove_with(args, cubby_dir_rmdir);
}

static PyObject *dir_remove_tree(PyObject *Py_UNUSED(module), PyObject *args)
{
    return remove_with(args, cubby_dir_remove_tree);
}

/* Renames, or copies if options are given. No other call has those, so they need no pin. */
static PyObject *rename_or_copy(PyObject *args, const char *format)
{
    struct handle *from, *to, *options = NULL;
    const char *source, *destination;
    unsigned long long flags;

    if (!PyArg_ParseTuple(args, format, as_dir, &from, &source, as_dir, &to, &destination, &flags,
                          as_options, &options))
        return NULL;

    struct call call = call_begin(from, to);
    int result = options == NULL ? cubby_dir_rename(from->pointer, source, to->pointer, destination,
                                                    flags, &call.error)
                                 : cubby_dir_copy(from->pointer, source, to->pointer, destination,
                                                  flags, options->pointer, &call.error);

    return call_end_none(&call, result);
}

static PyObject *dir_rename(PyObject *Py_UNUSED(module), PyObject *args)
{
    return rename_or_copy(args, "O&yO&yK");
}

static PyObject *dir_copy(PyObject *Py_UNUSED(module), PyObject *args)
{
    return rename_or_copy(args, "O&yO&yKO&");
}

PyMethodDef dir_functions[] = {
    FUNCTION(dir_open),        FUNCTION(dir_open_fd),    FUNCTION(dir_open_sub),
    FUNCTION(dir_guarantees),  FUNCTION(dir_stat),       FUNCTION(dir_readlink),
    FUNCTION(list_open),       FUNCTION(list_next_name), FUNCTION(list_next_entry),
    FUNCTION(dir_mkdir),       FUNCTION(dir_unlink),     FUNCTION(dir_rmdir),
    FUNCTION(dir_remove_tree), FUNCTION(dir_rename),     FUNCTION(dir_copy),
    FUNCTION(list_find),       FUNCTION(dir_chmod),      {0},
};
