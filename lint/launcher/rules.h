/* The plugin's checks and options. */
#ifndef LINT_RULES_H
#define LINT_RULES_H

#include <stddef.h>

struct rule {
    const char *name;
    const char *summary;
    const char *advice;
    const char *weakness; /* its CWE number */
};

extern const struct rule rules[];
extern const size_t rule_count;
/* The names of the check options that take functions, separated by blanks. */
extern const char function_options[];

const struct rule *rule_find(const char *name);

#endif
