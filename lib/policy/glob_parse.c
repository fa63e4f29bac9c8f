/* Reads a pattern as git reads a line of .gitignore: by bytes, and with classes of ASCII alone. */
#include "base/array.h"
#include "os/system.h"
#include "policy/fold.h"
#include "policy/glob.h"

#include <stdlib.h>
#include <string.h>

struct parser {
    struct cby_glob *glob;
    bool folded;
    const char *at, *end; /* what is left of the name being read */
    char *literal;        /* room for the longest run of ordinary bytes */
    cubby_error **error;
};

static int refuse(const struct parser *parser, const char *mistake)
{
    return cby_fail(parser->error, EINVAL, CUBBY_REASON_INVALID, parser->glob->text,
                    "this pattern %s", mistake);
}

static int add(struct parser *parser, struct cby_glob_step step)
{
    struct cby_glob *glob = parser->glob;
    struct cby_glob_step *steps =
        cby_array_grow(glob->steps, &glob->capacity, glob->count + 1, sizeof(*steps));

    if (steps == NULL)
        return cby_fail_memory(parser->error);
    glob->steps = steps;
    steps[glob->count++] = step;
    return 0;
}

static int add_kind(struct parser *parser, enum cby_glob_kind kind)
{
    return add(parser, (struct cby_glob_step){.kind = (uint8_t)kind});
}

static void include(struct cby_glob_step *step, unsigned char first, unsigned char last)
{
    for (unsigned byte = first; byte <= last; byte++)
        step->set[byte / 8] |= (uint8_t)(1U << (byte % 8));
}

/* Adds a '?' or a bracket expression. */
static int add_set(struct parser *parser, struct cby_glob_step step)
{
    for (unsigned byte = 0; parser->folded && byte <= 0xff; byte++) {
        if ((step.set[byte / 8] >> (byte % 8) & 1) == 0)
            continue;
        if (byte >= 'A' && byte <= 'Z')
            include(&step, (unsigned char)(byte | 0x20), (unsigned char)(byte | 0x20));
        if (byte >= 0x80)
            step.kind = CBY_GLOB_CHARACTER;
    }
    return add(parser, step);
}

/* Takes the next byte, or the one that it escapes. */
static int take(struct parser *parser, unsigned char *byte)
{
    parser->at += *parser->at == '\\';
    if (parser->at == parser->end)
        return refuse(parser, "has a backslash at the end of a name");
    *byte = (unsigned char)*parser->at++;
    return 0;
}

static int parse_literal(struct parser *parser)
{
    char *folded = NULL;
    size_t length = 0;
    int result = 0;

    while (result == 0 && parser->at < parser->end && strchr("*?[", *parser->at) == NULL)
        result = take(parser, (unsigned char *)&parser->literal[length++]);
    parser->literal[length] = '\0';
    if (result == 0 && parser->folded)
        result = cby_fold(parser->literal, length, &folded, parser->error);
    for (const char *at = folded != NULL ? folded : parser->literal; result == 0 && *at != '\0';
         at++) {
        struct cby_glob_step step = {.kind = CBY_GLOB_BYTE};

        include(&step, (unsigned char)*at, (unsigned char)*at);
        result = add(parser, step);
    }
    free(folded);
    return result;
}

/* The length of the "[:name:]" that comes next, or 0. */
static size_t class_length(const struct parser *parser)
{
    const char *at = parser->at, *close = memchr(at, ']', (size_t)(parser->end - at));

    if (close == NULL || close - at < 3 || at[0] != '[' || at[1] != ':' || close[-1] != ':')
        return 0;
    return (size_t)(close - at) + 1;
}

static int parse_class(struct parser *parser, size_t length, struct cby_glob_step *step)
{
    /* Each with the first and last bytes of its ranges. */
    static const char *const classes[][2] = {
        {"[:alnum:]", "09AZaz"},   {"[:alpha:]", "AZaz"},
        {"[:blank:]", "\t\t  "},   {"[:cntrl:]", "\x01\x1f\x7f\x7f"},
        {"[:digit:]", "09"},       {"[:graph:]", "!~"},
        {"[:lower:]", "az"},       {"[:print:]", " ~"},
        {"[:punct:]", "!/:@[`{~"}, {"[:space:]", "\t\n\r\r  "},
        {"[:upper:]", "AZ"},       {"[:xdigit:]", "09AFaf"},
    };

    for (size_t i = 0; i < sizeof(classes) / sizeof(*classes); i++) {
        if (strncmp(classes[i][0], parser->at, length) != 0)
            continue;
        for (const char *range = classes[i][1]; *range != '\0'; range += 2)
            include(step, (unsigned char)range[0], (unsigned char)range[1]);
        parser->at += length;
        return 0;
    }
    return refuse(parser, "names an unknown class of characters");
}

static int parse_member(struct parser *parser, struct cby_glob_step *step)
{
    size_t length = class_length(parser);
    unsigned char first = 0, last = 0;

    if (length > 0)
        return parse_class(parser, length, step);

    int result = take(parser, &first);

    include(step, first, first);
    if (result < 0 || parser->end - parser->at < 2 || parser->at[0] != '-' || parser->at[1] == ']')
        return result;
    parser->at++;
    result = take(parser, &last);
    include(step, first, last);
    return result;
}

/* A ']' that comes first is a member. */
static int parse_brackets(struct parser *parser)
{
    struct cby_glob_step step = {.kind = CBY_GLOB_BYTE};
    bool negated = ++parser->at < parser->end && (*parser->at == '!' || *parser->at == '^');

    parser->at += negated;
    do {
        if (parser->at == parser->end)
            return refuse(parser,
                          "has a '[' with no ']' in the same name; write '\\[' for a bracket");
        if (parse_member(parser, &step) < 0)
            return cby_error_result(parser->error);
    } while (parser->at == parser->end || *parser->at != ']');
    parser->at++;
    for (size_t i = 0; negated && i < sizeof(step.set); i++)
        step.set[i] = (uint8_t)~step.set[i];
    return add_set(parser, step);
}

static int parse_step(struct parser *parser)
{
    struct cby_glob_step any = {.kind = CBY_GLOB_BYTE};

    switch (*parser->at) {
    case '*':
        parser->at++;
        return add_kind(parser, CBY_GLOB_STAR);
    case '?':
        parser->at++;
        include(&any, 0, 0xff);
        return add_set(parser, any);
    case '[':
        return parse_brackets(parser);
    default:
        return parse_literal(parser);
    }
}

/* A rule covers all beneath what it matches, so a final "**" says no more than "*". */
static int parse_name(struct parser *parser, bool is_last)
{
    size_t length = (size_t)(parser->end - parser->at);
    int result = 0;

    if (length <= 2 && strncmp(parser->at, "..", length) == 0)
        return refuse(parser, "can match nothing, since no name is empty, '.' or '..'");
    if (!is_last && length >= 2 && strspn(parser->at, "*") == length)
        return add_kind(parser, CBY_GLOB_NAMES);
    while (result == 0 && parser->at < parser->end)
        result = parse_step(parser);
    return result < 0 ? result : add_kind(parser, CBY_GLOB_END);
}

/* Spaces at the end do not count, unless they are escaped. */
static const char *trim(const char *text)
{
    const char *end = text;

    for (const char *at = text; *at != '\0'; at++) {
        bool escapes = *at == '\\' && at[1] != '\0';

        at += escapes;
        if (escapes || *at != ' ')
            end = at + 1;
    }
    return end;
}

static int parse_names(struct parser *parser, const char *at, const char *end)
{
    int result = 0;

    parser->glob->directories_only = end > at && end[-1] == '/';
    end -= parser->glob->directories_only;
    if (memchr(at, '/', (size_t)(end - at)) == NULL)
        result = add_kind(parser, CBY_GLOB_NAMES);
    else
        at += *at == '/';
    for (size_t count = 1; result == 0 && at <= end; count++, at = parser->end + 1) {
        const char *slash = memchr(at, '/', (size_t)(end - at));

        parser->at = at;
        parser->end = slash != NULL ? slash : end;
        result = count <= CBY_GLOB_MAX_NAMES ? parse_name(parser, slash == NULL)
                                             : refuse(parser, "has more than 64 names");
    }
    return result;
}

/* Git would read "secrets\key" as "secretskey", and so protect nothing. */
static int check_for_windows(const struct parser *parser, const char *text)
{
    bool escapes_first = text[0] == '\\' && (text[1] == '!' || text[1] == '#');

    if (text[0] != '[' && text[1] == ':')
        return refuse(parser, "starts with a drive, but is relative to the allowed root");
    if (strchr(text + escapes_first, '\\') != NULL)
        return refuse(parser, "has a backslash; write '/' between names, and '[[]' for a bracket");
    return 0;
}

static int parse(struct parser *parser, const char *text)
{
    if (*text == '\0')
        return cby_fail_invalid(parser->error, "the pattern is empty");
    if (*text == '!')
        return refuse(parser, "is a negation, and nothing undoes a rule; write '\\!' for a name");
    if (*text == '#')
        return refuse(parser, "is a comment; write '\\#' for a name");
    if (strchr(text, '\n') != NULL || text[strlen(text) - 1] == '\r')
        return refuse(parser, "holds a line ending; give each line by itself, without one");
    if (CBY_WINDOWS && check_for_windows(parser, text) < 0)
        return cby_error_result(parser->error);
    return parse_names(parser, text, trim(text));
}

int cby_glob_parse(const char *text, bool folded, struct cby_glob *glob, cubby_error **error)
{
    *glob = (struct cby_glob){.text = strdup(text)};

    struct parser parser = {
        .glob = glob, .folded = folded, .literal = malloc(strlen(text) + 2), .error = error};
    int result = glob->text != NULL && parser.literal != NULL ? parse(&parser, text)
                                                              : cby_fail_memory(error);

    free(parser.literal);
    if (result < 0)
        cby_glob_free(glob);
    return result;
}

void cby_glob_free(struct cby_glob *glob)
{
    free(glob->text);
    free(glob->steps);
    *glob = (struct cby_glob){0};
}
