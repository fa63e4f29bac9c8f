/* The rules that every public call must keep, whatever fails beneath it. */
#include "fault/oracle.h"
#include "fault/wrap.h"

#include <stdio.h>
#include <string.h>

#define WARNING "cubby: warning: "

static const char *function_name;
static cubby_error *error;
static char lines[8192];
static int error_lines;
static bool item_has_fault;

void overhear(const char *line)
{
    size_t length = strlen(lines);

    (void)snprintf(lines + length, sizeof(lines) - length, "%s", line);
    error_lines += strncmp(line, WARNING, strlen(WARNING)) != 0;
}

const char *heard(void)
{
    return lines;
}

bool cleanup_failed(void)
{
    return record->hit_cleanup;
}

void begin_step(const char *function)
{
    function_name = function;
    lines[0] = '\0';
    error_lines = 0;
    item_has_fault = false;
    errno = 0;
    arm(function);
}

cubby_error **step_error(void)
{
    return plan.null_error ? NULL : &error;
}

static int hits_in_step(void)
{
    return current_step() == plan.site.step ? atomic_load(&record->hit_count) : 0;
}

static bool was_injected(int code)
{
    for (int i = 0; i < hits_in_step(); i++) {
        if (record->hits[i].code == code && code != EINTR)
            return true;
    }
    return false;
}

static bool names_code(const char *message, int code)
{
    char word[32];

    (void)snprintf(word, sizeof(word), "(%s)", code == EAGAIN ? "EWOULDBLOCK" : code_name(code));
    return strstr(message, word) != NULL;
}

static bool names_a_fault(const char *message)
{
    for (int i = 0; i < CODE_COUNT; i++) {
        if (was_injected(fault_codes[i]) && names_code(message, fault_codes[i]))
            return true;
    }
    return false;
}

void note_item(int code, const char *detail)
{
    item_has_fault |= was_injected(code) || names_a_fault(detail);
}

static const char *message(void)
{
    return error != NULL ? cubby_error_message(error) : lines;
}

/* The return value, errno, the error and the reporter must tell one story, once. */
static void check_agreement(int result, int code)
{
    bool busy = result == -EWOULDBLOCK || result == -ETIMEDOUT;
    bool failed = result != 0 && result != -EINPROGRESS;

    if (result > 0 || (result < 0 && code != -result))
        complain("%s returns %d, but errno is %d", function_name, result, code);
    if ((error != NULL) != (failed && !plan.null_error) ||
        error_lines != (failed && !busy && plan.null_error))
        complain("%s returns %d, with %s error and %d reports", function_name, result,
                 error != NULL ? "an" : "no", error_lines);
    if (error != NULL && (cubby_error_errno(error) != code ||
                          (cubby_error_reason(error) == CUBBY_REASON_BUSY) != busy))
        complain("%s returns %d, but its error is: %s", function_name, result, message());
    if ((error != NULL || error_lines > 0) && !names_code(message(), code))
        complain("%s returns %d, but says: %s", function_name, result, message());
}

/* A fault must not pass for a verdict, such as "squatted" or "denied". */
static bool reports_fault(int result)
{
    cubby_reason reason = cubby_error_reason(error);

    return was_injected(-result) &&
           (reason == CUBBY_REASON_SYSTEM || reason == CUBBY_REASON_SERVER);
}

/* Callers act on these, so none may stand in for a fault. */
static bool is_answer(int result)
{
    return result == 0 || result == -EWOULDBLOCK || result == -ETIMEDOUT || result == -ENOENT ||
           result == -ECONNREFUSED || result == -EEXIST;
}

/* A call that was to be refused anyway may be so for the true cause, in plainer words or not. */
static bool fails_anyway(int expected, int result)
{
    return hits_in_step() > 0 && plan.code != EINTR && !is_answer(expected) && !is_answer(result);
}

/* The lock is busy all the same, and the message says why it names no holder. */
static bool could_not_name_holder(int expected, int result)
{
    return result == expected && cubby_error_reason(error) == CUBBY_REASON_BUSY &&
           names_a_fault(message());
}

/* The call went on as if nothing had happened. */
static void judge_silence(void)
{
    record->outcome = RETRIED;
    for (int i = 0; i < atomic_load(&record->hit_count); i++) {
        const struct hit *hit = &record->hits[i];

        if (hit->code == EINTR || hit->reopened)
            continue;
        if (!is_tolerated(hit))
            complain("%s swallows %s of %s on '%s'", hit->site.function, code_name(hit->code),
                     hit->site.call, hit->subject);
        record->outcome = TOLERATED;
    }
}

static bool conclude(bool reported)
{
    cubby_error_free(&error);
    if (reported)
        record->outcome = REPORTED;
    else if (hits_in_step() > 0 && plan.site.generation == 0)
        judge_silence();
    return !reported;
}

bool end_step(int expected, int result)
{
    int code = errno;

    disarm();
    check_agreement(result, code);

    bool reported = reports_fault(result) || fails_anyway(expected, result) ||
                    (result == 0 && item_has_fault) || could_not_name_holder(expected, result);

    if (!reported && result != expected)
        complain("%s returns %s, not %s: %s", function_name, code_name(-result),
                 code_name(-expected), message());
    return conclude(reported);
}

bool end_void_step(void)
{
    disarm();
    if (error_lines > 0 && !names_a_fault(lines))
        complain("%s says: %s", function_name, lines);
    return conclude(*lines != '\0' && hits_in_step() > 0);
}

void judge_children(const char *log)
{
    if (record->outcome != UNREACHED || atomic_load(&record->hit_count) == 0)
        return;
    for (int i = 0; i < atomic_load(&record->hit_count); i++) {
        const struct hit *hit = &record->hits[i];

        if (hit->code == EINTR)
            continue;
        if (names_code(log, hit->code))
            record->outcome = REPORTED;
        /* It tried, and has nowhere else to tell. */
        else if (strcmp(hit->site.call, "write") == 0 && strstr(hit->subject, ".log") != NULL)
            record->outcome = TOLERATED;
    }
    if (record->outcome == UNREACHED)
        judge_silence();
}
