/*
 * Converts JavaScript's values to C's. Everything is copied, since a buffer may be changed or
 * transferred while another thread reads it. The errors that users see come from lib/arguments.js.
 */
#include "arguments.h"

#include "handle.h"
#include "notes.h"
#include "values.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_null(napi_env env, napi_value value)
{
    napi_valuetype type;

    return napi_typeof(env, value, &type) == napi_ok && type == napi_null;
}

/* A copy of a string or a Uint8Array, with a NUL after it. */
static char *copy_bytes(napi_env env, napi_value value, size_t *size)
{
    napi_typedarray_type type = napi_uint8_array;
    void *data = NULL;
    bool is_string = napi_get_value_string_utf8(env, value, NULL, 0, size) == napi_ok;

    if (!is_string &&
        napi_get_typedarray_info(env, value, &type, size, &data, NULL, NULL) != napi_ok)
        return NULL;

    char *copy = type == napi_uint8_array ? malloc(*size + 1) : NULL;

    if (copy == NULL)
        return NULL;
    if (is_string && napi_get_value_string_utf8(env, value, copy, *size + 1, size) != napi_ok) {
        free(copy);
        return NULL;
    }
    if (data != NULL)
        memcpy(copy, data, *size);
    copy[*size] = '\0';
    return copy;
}

static bool read_text(napi_env env, napi_value value, char **text)
{
    size_t size;

    *text = copy_bytes(env, value, &size);
    return *text != NULL && strlen(*text) == size;
}

static bool read_words(napi_env env, napi_value array, struct argument *argument)
{
    uint32_t count;

    if (napi_get_array_length(env, array, &count) != napi_ok)
        return false;
    argument->words = calloc((size_t)count + 1, sizeof(*argument->words));
    for (uint32_t i = 0; argument->words != NULL && i < count; i++) {
        napi_value word;

        if (napi_get_element(env, array, i, &word) != napi_ok ||
            !read_text(env, word, &argument->words[i]))
            return false;
    }
    return argument->words != NULL;
}

static void fail_closed(struct call *call, const struct kind *kind)
{
    char message[96];

    (void)snprintf(message, sizeof(message), "cubby: Bad file descriptor (EBADF): the %s is closed",
                   kind->noun);
    if (!call->failed)
        (void)call_fail(call, EBADF, message);
}

static bool read_handle(struct call *call, char letter, struct handle *handle,
                        struct argument *argument)
{
    bool takes = letter >= 'A' && letter <= 'Z';

    if (handle == NULL || (takes && handle->users > 0))
        return false;
    if (letter != '*' && handle->kind->letter != (takes ? letter - 'A' + 'a' : letter))
        return false;
    if (letter != '*' && handle->closed) {
        fail_closed(call, handle->kind);
    } else if (takes) {
        argument->taken = handle->kind;
        argument->object = handle_take(handle);
    } else {
        handle_use(handle);
        argument->used = handle;
        argument->object = handle->object;
    }
    return true;
}

static bool read_argument(napi_env env, struct call *call, size_t index, napi_value value)
{
    struct argument *argument = &call->in[index];
    char letter = call->operation->signature[index];

    switch (letter) {
    case 'n':
        return napi_get_value_int64(env, value, &argument->number) == napi_ok;
    case 's':
        return read_text(env, value, &argument->text);
    case 'z':
        return is_null(env, value) || read_text(env, value, &argument->text);
    case 'v':
        return is_null(env, value) || read_words(env, value, argument);
    case 'b':
        argument->text = copy_bytes(env, value, &argument->size);
        return argument->text != NULL;
    default:
        return read_handle(call, letter, handle_from(env, value), argument);
    }
}

bool arguments_read(napi_env env, napi_callback_info info, struct call *call)
{
    napi_value values[MAX_ARGUMENTS];
    size_t count = MAX_ARGUMENTS;
    void *operation = NULL;
    bool good = napi_get_cb_info(env, info, &count, values, NULL, &operation) == napi_ok;

    call->operation = operation;
    for (size_t i = 0; good && call->operation->signature[i] != '\0'; i++)
        good = read_argument(env, call, i, values[i]);
    if (!good)
        (void)throw_failure(env, "cubby: the addon was given a bad argument, or has no memory");
    return good;
}

void arguments_release(struct call *call)
{
    for (struct argument *argument = call->in; argument < call->in + MAX_ARGUMENTS; argument++) {
        if (argument->used != NULL)
            handle_release(argument->used);
        if (argument->taken != NULL && argument->object != NULL)
            argument->taken->end(argument->object);
        for (char **word = argument->words; word != NULL && *word != NULL; word++)
            free(*word);
        free(argument->words);
        free(argument->text);
    }
}
