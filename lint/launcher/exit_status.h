/* The exit statuses that cubby-lint(1) documents. */
#ifndef LINT_EXIT_STATUS_H
#define LINT_EXIT_STATUS_H

enum {
    EXIT_CLEAN = 0,
    EXIT_FINDINGS = 1,
    EXIT_TROUBLE = 2
};

#endif
