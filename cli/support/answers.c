/*
 * Formats the answers of `cubby check`. It has its own buffer, because passing a line's dozen
 * pieces through stdio would cost more than the decision.
 */
#include "support/answers.h"

#include "support/json.h"
#include "support/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define put_literal(answers, text) put(answers, text, sizeof(text) - 1)

/* Returns 0 or the errno. */
static int write_stdout(const char *data, size_t size)
{
    return stream_write(STDOUT_FILENO, data, size) ? 0 : errno;
}

bool answers_flush(struct answers *answers)
{
    if (answers->failure == 0)
        answers->failure = write_stdout(answers->buffer, answers->used);
    answers->used = 0;
    errno = answers->failure;
    return answers->failure == 0;
}

static size_t room(const struct answers *answers)
{
    return sizeof(answers->buffer) - answers->used;
}

static void put_unbuffered(struct answers *answers, const char *text, size_t length)
{
    if (answers_flush(answers))
        answers->failure = write_stdout(text, length);
}

static inline void put(struct answers *answers, const char *text, size_t length)
{
    if (length > room(answers)) {
        put_unbuffered(answers, text, length);
        return;
    }
    memcpy(answers->buffer + answers->used, text, length);
    answers->used += length;
}

static void put_escaped(struct answers *answers, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        if (room(answers) < JSON_CHARACTER_MAX)
            (void)answers_flush(answers);
        answers->used += json_escape(answers->buffer + answers->used, room(answers), &text, end);
    }
}

static inline void put_text(struct answers *answers, const char *text, size_t length, bool plain)
{
    if (plain)
        put(answers, text, length);
    else
        put_escaped(answers, text, length);
}

static void put_rejection(struct answers *answers, const char *reason)
{
    put_literal(answers, "\",\"decision\":\"reject\",\"reason\":\"");
    put(answers, reason, strlen(reason));
}

void answer_decision(struct answers *answers, const char *input, size_t length,
                     const cubby_decision *decision, bool plain)
{
    put_literal(answers, "{\"input\":\"");
    put_text(answers, input, length, plain);
    switch (decision->verdict) {
    case CUBBY_VERDICT_ALLOW:
        put_literal(answers, "\",\"decision\":\"allow\",\"path\":\"");
        put_text(answers, decision->path, strlen(decision->path), plain);
        put_literal(answers, "\",\"root\":\"");
        put_text(answers, decision->root, strlen(decision->root), plain);
        put_literal(answers, "\",\"rel\":\"");
        put_text(answers, decision->rel, strlen(decision->rel), plain);
        break;
    case CUBBY_VERDICT_DENY:
    case CUBBY_VERDICT_READ_ONLY:
        put_literal(answers, "\",\"decision\":\"deny\",\"path\":\"");
        put_text(answers, decision->path, strlen(decision->path), plain);
        if (decision->verdict == CUBBY_VERDICT_READ_ONLY)
            put_literal(answers, "\",\"reason\":\"read-only");
        break;
    case CUBBY_VERDICT_REJECT_EMPTY:
        put_rejection(answers, "empty");
        break;
    case CUBBY_VERDICT_REJECT_NUL:
        put_rejection(answers, "nul");
        break;
    case CUBBY_VERDICT_REJECT_ESCAPES:
        put_rejection(answers, "escapes");
        break;
    }
    put_literal(answers, "\"}\n");
}

void answer_encoding(struct answers *answers, const char *input, size_t length)
{
    put_literal(answers, "{\"input\":\"");
    put_escaped(answers, input, length);
    put_literal(answers, "\",\"input_hex\":\"");
    for (size_t i = 0; i < length; i++) {
        char digits[2];

        json_hex(digits, (unsigned char)input[i]);
        put(answers, digits, sizeof(digits));
    }
    put_rejection(answers, "encoding");
    put_literal(answers, "\"}\n");
}

void answer_too_long(struct answers *answers)
{
    put_literal(answers, "{\"decision\":\"reject\",\"reason\":\"limit\"}\n");
}
