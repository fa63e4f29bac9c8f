/* The errors, warnings and audited refusals of a call. */
#ifndef CUBBY_NODE_NOTES_H
#define CUBBY_NODE_NOTES_H

#include "call.h"

void notes_collect_for(struct call *call);
void notes_on_report(void *context, cubby_severity severity, const cubby_error *error);
void notes_on_audit(void *context, const char *operation, const cubby_error *refusal);
void notes_add_error(struct call *call, const cubby_error *error);
/* After a failed call that had no error argument: its last report is its error. */
void notes_fail_with_last(struct call *call);
/* Records a failure of the addon's own, and returns -code. */
int call_fail(struct call *call, int code, const char *message);
/* The same for a system call that failed; what is a phrase such as "cannot watch a descriptor". */
int call_fail_errno(struct call *call, int code, const char *what);
napi_value note_value(napi_env env, const struct note *note);
void notes_free(struct call *call);

#endif
