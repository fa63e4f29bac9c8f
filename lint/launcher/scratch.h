/* The private directory through which summaries pass from one phase to the next. */
#ifndef LINT_SCRATCH_H
#define LINT_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the directory, of which there is one at a time. Prints the reason if it returns false. */
bool scratch_create(void);
/* Returns the path of a new file in it, which is not created yet. */
const char *scratch_name(const char *suffix);
/* Removes the directory and those files. So do exit(3) and the signals that end a run. */
void scratch_remove(void);

#endif
