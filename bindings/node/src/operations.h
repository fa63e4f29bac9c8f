/* The tables of operations, and shorthand for defining them. Each macro reads `call`. */
#ifndef CUBBY_NODE_OPERATIONS_H
#define CUBBY_NODE_OPERATIONS_H

#include "call.h"
#include "handle.h"

/* Each table ends with a NULL name. */
extern const struct operation option_operations[];
extern const struct operation root_operations[];
extern const struct operation file_operations[];
extern const struct operation policy_operations[];
extern const struct operation report_operations[];
extern const struct operation watch_operations[];
extern const struct operation system_operations[];

extern const struct kind dir_kind;
extern const struct kind writer_kind;

#define OBJECT(index) (call->in[index].object)
#define TEXT(index) (call->in[index].text)
#define NUMBER(index) (call->in[index].number)
#define FLAGS(index) ((uint64_t)call->in[index].number)
#define MODE(index) ((uint32_t)call->in[index].number)
#define ERROR (&call->error)

/* Takes the object of an upper-case argument. The caller now has to end it. */
static inline void *take_object(struct call *call, size_t index)
{
    void *object = OBJECT(index);

    OBJECT(index) = NULL;
    return object;
}

/* Stores the object that a library call made, and returns that call's result. */
static inline int store_object(struct call *call, int result, void *object)
{
    call->out.object = result == 0 ? object : NULL;
    return result;
}

#endif
