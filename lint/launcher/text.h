/* --format text. */
#ifndef LINT_TEXT_H
#define LINT_TEXT_H

#include "findings.h"
#include "options.h"

/* The line "file:line:column: level: text", not yet escaped. */
char *text_heading(const struct remark *remark, const char *level, const struct options *options);
void text_print(const struct findings *findings, const struct options *options);

#endif
