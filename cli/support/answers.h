/* The JSON lines of `cubby check`, gathered into blocks for standard output. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include <cubby.h>

/* Initialise it to zero. */
struct answers {
    int failure; /* the errno of the first write that failed; nothing is written after it */
    size_t used;
    char buffer[128 << 10];
};

/* plain promises that neither the input nor any string of the decision needs an escape. */
void answer_decision(struct answers *answers, const char *input, size_t length,
                     const cubby_decision *decision, bool plain);
/* Rejects an input that is not UTF-8, and gives its bytes in hex. */
void answer_encoding(struct answers *answers, const char *input, size_t length);
void answer_too_long(struct answers *answers);
/* Returns false with errno set if this or any earlier write failed. */
bool answers_flush(struct answers *answers);

#endif
