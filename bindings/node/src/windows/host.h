/* The program that loaded the addon: node.exe, bun.exe, or one of any other name. */
#ifndef CUBBY_NODE_WINDOWS_HOST_H
#define CUBBY_NODE_WINDOWS_HOST_H

typedef void host_fn(void);

/* NULL if the host has no such function. Cast it to its own type before calling it. */
host_fn *host_function(const char *name);

#endif
