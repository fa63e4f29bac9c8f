/* Functions on cubby_policy. One thread fills each in, before any call shares it. */
#include "call.h"
#include "convert.h"
#include "functions.h"
#include "handle.h"

static int close_policy(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_policy_free(&(cubby_policy *){pointer});
    return 0;
}

static const struct kind policy_kind = {
    .closed_message = "cubby: the policy is closed",
    .close = close_policy,
    .shared = true,
};

static int as_policy(PyObject *object, void *address)
{
    return handle_convert(object, &policy_kind, address);
}

static PyObject *policy_new(PyObject *Py_UNUSED(module), PyObject *args)
{
    int allow_all;
    cubby_policy *policy = NULL;

    if (!PyArg_ParseTuple(args, "p", &allow_all))
        return NULL;

    struct call call = call_begin_with_gil(NULL);
    int result = cubby_policy_new(&policy, &call.error);

    if (result == 0 && allow_all)
        result = cubby_policy_allow_all(policy, &call.error);
    if (result != 0)
        cubby_policy_free(&policy);
    return call_end_handle(&call, result, &policy_kind, policy);
}

static PyObject *add_rule(PyObject *args, int (*add)(cubby_policy *, const char *, cubby_error **))
{
    struct handle *policy;
    const char *path;

    if (!PyArg_ParseTuple(args, "O&y", as_policy, &policy, &path))
        return NULL;

    struct call call = call_begin_with_gil(policy);

    return call_end_none(&call, add(policy->pointer, path, &call.error));
}

static PyObject *policy_allow(PyObject *Py_UNUSED(module), PyObject *args)
{
    return add_rule(args, cubby_policy_allow);
}

static PyObject *policy_restrict(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *policy;
    const char *rule;
    unsigned long long flags;

    if (!PyArg_ParseTuple(args, "O&yK", as_policy, &policy, &rule, &flags))
        return NULL;

    struct call call = call_begin_with_gil(policy);

    return call_end_none(&call, cubby_policy_restrict(policy->pointer, rule, flags, &call.error));
}

static PyObject *policy_set_base(PyObject *Py_UNUSED(module), PyObject *args)
{
    return add_rule(args, cubby_policy_set_base);
}

static PyObject *policy_review(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *policy, *options;
    unsigned long long flags;

    if (!PyArg_ParseTuple(args, "O&KO&", as_policy, &policy, &flags, as_options, &options))
        return NULL;

    struct call call = call_begin(options, policy);
    int result = cubby_policy_review(policy->pointer, flags, options->pointer, &call.error);

    return call_end_none(&call, result);
}

static PyObject *policy_check(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *policy, *options;
    unsigned long long flags;
    struct bytes input;
    cubby_decision *decision = NULL;
    PyObject *fields = NULL;

    if (!PyArg_ParseTuple(args, "O&O&KO&", as_policy, &policy, as_bytes, &input, &flags, as_options,
                          &options))
        return NULL;

    struct call call =
        (flags & CUBBY_CHECK_DISK) != 0 ? call_begin(options, policy) : call_begin_with_gil(policy);
    int result = cubby_policy_check(policy->pointer, input.data, (size_t)input.size, flags,
                                    options->pointer, &decision, &call.error);

    if (call_end(&call, result))
        fields = Py_BuildValue("iO&O&O&", (int)decision->verdict, text_to_python, decision->path,
                               text_to_python, decision->root, text_to_python, decision->rel);
    cubby_decision_free(&decision);
    return fields;
}

static PyObject *policy_open_file(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *policy, *options;
    const char *path;
    unsigned long long flags;
    unsigned mode;
    int fd = -1;

    if (!PyArg_ParseTuple(args, "O&yKIO&", as_policy, &policy, &path, &flags, &mode, as_options,
                          &options))
        return NULL;

    struct call call = call_begin(options, policy);
    int result = cubby_policy_open_file(policy->pointer, path, flags, mode, options->pointer, &fd,
                                        &call.error);

    return call_end_fd(&call, result, fd);
}

static PyObject *policy_open_dir(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *policy, *options;
    const char *path;
    cubby_dir *dir = NULL;

    if (!PyArg_ParseTuple(args, "O&yO&", as_policy, &policy, &path, as_options, &options))
        return NULL;

    struct call call = call_begin(options, policy);
    int result = cubby_policy_open_dir(policy->pointer, path, options->pointer, &dir, &call.error);

    return call_end_handle(&call, result, &dir_kind, dir);
}

PyMethodDef policy_functions[] = {
    FUNCTION(policy_new),       FUNCTION(policy_allow),    FUNCTION(policy_restrict),
    FUNCTION(policy_set_base),  FUNCTION(policy_review),   FUNCTION(policy_check),
    FUNCTION(policy_open_file), FUNCTION(policy_open_dir), {0},
};
