/* Which process this is, so that a forked child can tell what it inherited. */
#ifndef CUBBY_PYTHON_FORK_H
#define CUBBY_PYTHON_FORK_H

#include "binding.h"

/* To be called once, before any handle is made. False if it raised. */
bool follow_forks(void);
long own_pid(void);

#endif
