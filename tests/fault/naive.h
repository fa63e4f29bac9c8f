/* Code that works until something fails, each function with one common flaw. */
#ifndef FAULT_NAIVE_H
#define FAULT_NAIVE_H

#include <cubby.h>

/* Each takes the name of a file in the working directory. */
int naive_swallow(const char *name, cubby_error **error);
int naive_call_it_busy(const char *name, cubby_error **error);
int naive_give_up_on_signal(const char *name, cubby_error **error);
int naive_clobber_errno(const char *name, cubby_error **error);
int naive_keep_quiet(const char *name, cubby_error **error);
int naive_leak_descriptor(const char *name, cubby_error **error);
int naive_leak_memory(const char *name, cubby_error **error);
int naive_leave_temporary(const char *name, cubby_error **error);

#endif
