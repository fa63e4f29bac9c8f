/* --audit FILE: one JSON line for each refusal. */
#ifndef CLI_AUDIT_H
#define CLI_AUDIT_H

#include <cubby.h>

struct audit {
    const char *file; /* NULL when no audit was asked for */
    int fd;
    int failure; /* the errno of the first record that was lost */
};

/* Opens file, unless it is NULL, and makes it the options' audit. Returns 0 or an exit status. */
int audit_open(struct audit *audit, const char *file, cubby_options *options);

/* Logs one refusal. message is the sentence that the user saw. */
void audit_record(struct audit *audit, const char *operation, cubby_reason reason, int code,
                  const char *path, const char *message);

/* Returns status, or EXIT_SYSTEM if a record could not be written. */
int audit_close(struct audit *audit, int status);

#endif
