/* The plugin's checks and options. */
#ifndef LINT_RULES_H
#define LINT_RULES_H

#include <stddef.h>

/* A severity or a precision. */
enum grade {
    GRADE_HIGH,
    GRADE_MEDIUM,
    GRADE_LOW,
    GRADE_COUNT
};

struct rule {
    const char *name;
    const char *summary;
    const char *advice;
    const char *weakness; /* its CWE number */
    enum grade severity;  /* these two are typical of its findings */
    enum grade precision;
};

extern const char *const grade_names[GRADE_COUNT];
extern const struct rule rules[];
extern const size_t rule_count;
/* The names of the check options that take functions, separated by blanks. */
extern const char function_options[];

const struct rule *rule_find(const char *name);

#endif
