/* The report of an analysis. */
#ifndef LINT_REPORT_H
#define LINT_REPORT_H

#include "analysis.h"

/* Prints the findings and what was not analysed, and returns the exit status. */
int report_print(struct analysis *analysis);
/* Prints the reason if it returns false. */
bool flush_output(void);

#endif
