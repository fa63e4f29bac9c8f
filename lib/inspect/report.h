/* Building the lists that status, diagnose and clean return. */
#ifndef CBY_INSPECT_REPORT_H
#define CBY_INSPECT_REPORT_H

#include "base/error.h"

/* Copies the item. NULL strings become "". detail must already be safe to print. */
int cby_report_add(cubby_report *report, cubby_item item, cubby_error **error);
int cby_report_add_with_run(cubby_report *report, cubby_item item, cubby_run run,
                            cubby_error **error);

/* Adds the item with the errno and the words of *failure, which it frees. */
int cby_report_add_failure(cubby_report *report, cubby_item item, cubby_error **failure,
                           cubby_error **error);

typedef int cby_report_fn(const void *context, cubby_report *report, cubby_error **error);

/* Makes *report, which a public call was given, and has fill add to it. */
int cby_report_make(cubby_report **report, cby_report_fn *fill, const void *context,
                    cubby_error **error);

#endif
