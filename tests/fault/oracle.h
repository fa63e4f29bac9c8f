/* What scenarios are written with: steps that faults may strike, and the judgement of each. */
#ifndef FAULT_ORACLE_H
#define FAULT_ORACLE_H

#include "fault/inject.h"

#include <cubby.h>
#include <errno.h>

/*
 * Makes a public call, less its error argument, into a step. True if the call gave `expected`,
 * false if it reported the fault as it should; anything else ends the run. Faults strike one step
 * only, so a loop that tries again proves that the next call works.
 */
#define TRY_FOR(expected, function, ...)                                                           \
    (begin_step(#function), end_step(expected, function(__VA_ARGS__, step_error())))
#define TRY(...) TRY_FOR(0, __VA_ARGS__)

/* Tries until the call gives its answer; `after_failure` must hold each time that it does not. */
#define INSIST_ON(expected, after_failure, ...)                                                    \
    do {                                                                                           \
        while (!TRY_FOR(expected, __VA_ARGS__))                                                    \
            EXPECT(after_failure);                                                                 \
    } while (0)
#define INSIST(...) INSIST_ON(0, __VA_ARGS__)

/* A step for a function that returns nothing. False if it told the reporter of the fault. */
#define TRY_VOID(function, ...) (begin_step(#function), function(__VA_ARGS__), end_void_step())

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : complain("%s:%d: expected %s", __FILE__, __LINE__, #condition))
/* For a call outside any step, which must return 0. */
#define MUST(call) EXPECT((call) == 0)

void begin_step(const char *function);
cubby_error **step_error(void);
bool end_step(int expected, int result);
bool end_void_step(void);

/* Within a step: takes a row of a report, whose error or detail may tell of the fault. */
void note_item(int code, const char *detail);
/* What the library wrote to standard error in the last step. */
const char *heard(void);
/* Whether a second fault may have kept the library from undoing its work. */
bool cleanup_failed(void);
/* Judges a fault in the library's own children, once they have ended and left this log. */
void judge_children(const char *log);

/* Whether the table in tolerated.c lets this failure pass without a word. */
bool is_tolerated(const struct hit *hit);

#endif
