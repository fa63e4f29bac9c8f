/* The JSON lines of `cubby check`, gathered into blocks for standard output. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include <cubby.h>

/* Starts as all zero. */
struct answers {
    int failure; /* the errno of the first write that failed; nothing is written after it */
    size_t used;
    char buffer[128 << 10];
};

/* plain promises that neither the input nor any string of the decision needs an escape. */
void answer_decision(struct answers *answers, const char *input, size_t length,
                     const cubby_decision *decision, bool plain);
/* The input is not UTF-8. It is given in hex too. */
void answer_encoding(struct answers *answers, const char *input, size_t length);
void answer_too_long(struct answers *answers);
/* Returns false with errno set if this or any earlier write failed. */
bool answers_flush(struct answers *answers);

#endif
