/* What the addon keeps for each JavaScript thread, so that it can end it all with the thread. */
#ifndef CUBBY_NODE_THREAD_H
#define CUBBY_NODE_THREAD_H

#include <node_api.h>

/* A circular list. It is the first member of what it links, and a list's head is one too. */
struct link {
    struct link *previous, *next;
};

struct thread {
    struct link handles; /* that have an object */
    struct link calls;   /* that were given to the pool, and have not completed */
};

static inline struct thread *thread_of(napi_env env)
{
    void *thread = NULL;

    return napi_get_instance_data(env, &thread) == napi_ok ? thread : NULL;
}

static inline void link_init(struct link *link)
{
    link->previous = link->next = link;
}

static inline void link_add(struct link *head, struct link *link)
{
    *link = (struct link){head, head->next};
    head->next->previous = link;
    head->next = link;
}

/* Removing it again does nothing. */
static inline void link_remove(struct link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link_init(link);
}

#endif
