/* The calls that give a report: status, diagnosis and cleaning. */
#include "call.h"
#include "convert.h"
#include "functions.h"
#include "handle.h"

/* Takes the reference to element, which may be NULL. On failure it drops the list, and is NULL. */
static PyObject *append(PyObject *list, PyObject *element)
{
    bool appended = element != NULL && PyList_Append(list, element) == 0;

    Py_DecRef(element);
    if (!appended)
        Py_DecRef(list);
    return appended ? list : NULL;
}

/* An "O&" builder: the holders of a cubby_item as a list. */
static PyObject *holders_to_python(void *address)
{
    const cubby_item *item = address;
    PyObject *list = PyList_New(0);

    for (size_t i = 0; list != NULL && i < item->holder_count; i++)
        list = append(list, PyLong_FromLongLong(item->holders[i]));
    return list;
}

/* An "O&" builder: a cubby_run as a tuple, or None for NULL. */
static PyObject *run_to_python(void *address)
{
    const cubby_run *run = address;

    if (run == NULL)
        return Py_NewRef(Py_None);
    return Py_BuildValue("LO&O&O&O&i", (long long)run->pid, text_to_python, run->version,
                         text_to_python, run->key, text_to_python, run->started, text_to_python,
                         run->ended, run->exit_status);
}

static PyObject *item_to_python(const cubby_item *item, const cubby_run *run)
{
    return Py_BuildValue("sO&sO&O&O&iO&", item->kind, text_to_python, item->name, item->state,
                         text_to_python, item->path, text_to_python, item->detail,
                         holders_to_python, item, item->error, run_to_python, run);
}

static PyObject *call_end_report(struct call *call, int result, cubby_report *report)
{
    PyObject *list = call_end(call, result) ? PyList_New(0) : NULL;

    for (const cubby_item *item; list != NULL && (item = cubby_report_next(report)) != NULL;)
        list = append(list, item_to_python(item, cubby_report_run(report)));
    cubby_report_free(&report);
    return list;
}

static PyObject *root_status(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    cubby_report *report = NULL;

    if (!PyArg_ParseTuple(args, "O&", as_root, &root))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = cubby_root_status(root->pointer, &report, &call.error);

    return call_end_report(&call, result, report);
}

static PyObject *root_diagnose(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *app;
    struct handle *options;
    cubby_report *report = NULL;

    if (!PyArg_ParseTuple(args, "yO&", &app, as_options, &options))
        return NULL;

    struct call call = call_begin(options, NULL);
    int result = cubby_root_diagnose(app, options->pointer, &report, &call.error);

    return call_end_report(&call, result, report);
}

static PyObject *root_clean(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    unsigned long long flags;
    cubby_report *report = NULL;

    if (!PyArg_ParseTuple(args, "O&K", as_root, &root, &flags))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = cubby_root_clean(root->pointer, flags, &report, &call.error);

    return call_end_report(&call, result, report);
}

PyMethodDef report_functions[] = {
    FUNCTION(root_status),
    FUNCTION(root_diagnose),
    FUNCTION(root_clean),
    {0},
};
