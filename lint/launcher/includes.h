/* The headers that a source file names. */
#ifndef LINT_INCLUDES_H
#define LINT_INCLUDES_H

#include "string_list.h"

struct includes {
    struct strings quoted;
    struct strings angled;
    bool computed; /* an #include takes its name from a macro */
};

/* `text` has a NUL after its `size` bytes. */
void includes_scan(struct includes *includes, const char *text, size_t size);
void includes_free(struct includes *includes);

#endif
