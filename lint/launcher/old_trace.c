/*
 * Release 0.1 hashed a warning's line together with the lines of its notes, and recorded no hash of
 * the warning alone. Today's notes differ, so this looks for the lines that 0.1's notes pointed at.
 * Only an equal hash counts, so a wrong guess never excuses a finding.
 */
#include "old_trace.h"

#include "compare.h"
#include "fingerprint.h"

/* The tries multiply with the notes, so one long trace must not spend the whole budget. */
enum {
    MAX_NOTES = 32,
    MAX_CHOICES = 12,
    MAX_TRIES = 1 << 16
};

struct search {
    const struct old_trace *trace;
    const struct finding *finding;
    const struct location *warning;
    long shift;       /* by how many lines the warning has moved */
    long other_shift; /* by how many some notes may have moved instead */
    size_t tries;     /* that are left */
};

struct choices {
    long lines[MAX_CHOICES];
    size_t count;
};

static void add_choice(struct choices *choices, long line)
{
    for (size_t i = 0; i < choices->count; i++)
        if (choices->lines[i] == line)
            return;
    if (choices->count < MAX_CHOICES)
        choices->lines[choices->count++] = line;
}

/* A note has moved with the warning, or not at all, or by the other shift, or is still a note. */
static struct choices find_choices(const struct search *search, const struct old_note *note)
{
    bool same_file = note->source == search->warning->source;
    long other_shift = same_file ? search->other_shift : search->other_shift - search->shift;
    struct choices choices = {{note->line + (same_file ? search->shift : 0)}, 1};

    if (note->source == NULL || (same_file && note->line == search->trace->line))
        return choices;
    add_choice(&choices, note->line + other_shift);
    add_choice(&choices, note->line);
    for (size_t i = 1; i < search->finding->remark_count; i++) {
        const struct location *location = &search->finding->remarks[i].location;
        if (location->source == note->source && !finding_is_use(search->finding, i))
            add_choice(&choices, (long)location->line);
    }
    return choices;
}

/* Tries each choice for this note, with each for the notes after it. */
static bool try_from(struct search *search, size_t index, SHA2_CTX hash)
{
    char digits[FINGERPRINT_SIZE];

    if (index == search->trace->note_count) {
        search->tries--;
        return equal(fingerprint_end(&hash, digits), search->trace->fingerprint);
    }
    const struct old_note *note = &search->trace->notes[index];
    struct choices choices = find_choices(search, note);
    for (size_t i = 0; i < choices.count && search->tries > 0; i++) {
        SHA2_CTX longer = hash;
        fingerprint_add(&longer, source_line(note->source, (size_t)choices.lines[i]));
        if (try_from(search, index + 1, longer))
            return true;
    }
    return false;
}

static bool has_movable_note(const struct search *search)
{
    for (size_t i = 0; i < search->trace->note_count; i++)
        if (find_choices(search, &search->trace->notes[i]).count > 1)
            return true;
    return false;
}

bool old_trace_matches(const struct old_trace *trace, const struct finding *finding, size_t use,
                       long distance, size_t *budget)
{
    const struct location *warning = &finding->remarks[use].location;
    long shift = (long)warning->line - trace->line;
    size_t allowed = *budget < MAX_TRIES ? *budget : MAX_TRIES;
    struct search search = {trace, finding, warning, shift, shift + 1, allowed};
    long steps = has_movable_note(&search) ? 2 * distance : 0;
    bool found = false;
    SHA2_CTX hash;

    if (trace->note_count > MAX_NOTES)
        return false;
    fingerprint_start(&hash, finding->check, warning);
    /* Try the nearest shifts first: 0, 1, -1, 2, -2 and so on. */
    for (long step = 0; !found && step <= steps && search.tries > 0; step++) {
        search.other_shift = shift + (step % 2 == 1 ? (step + 1) / 2 : -step / 2);
        found = try_from(&search, 0, hash);
    }
    *budget -= allowed - search.tries;
    return found;
}
