/* What the library calls back, passed on to Python. */
#ifndef CUBBY_PYTHON_CALLBACKS_H
#define CUBBY_PYTHON_CALLBACKS_H

#include "binding.h"

/* The library's callbacks. context is a Python callable, or None for progress. */
cubby_reporter_fn report_to_python;
cubby_reporter_fn raise_in_python; /* as report_to_python, but raises errors */
cubby_audit_fn audit_to_python;
cubby_progress_fn progress_to_python;

#endif
