/*
 * What the parts of cubby-lint share, in the order in which a run uses them. A function that
 * returns false has already said why, unless its comment says otherwise.
 */
#ifndef LINT_LINT_H
#define LINT_LINT_H

#include "util.h"

#include <jansson.h>
#include <stdlib.h>
#include <sys/types.h>
#include <yaml.h>

/* rules.c */

struct rule {
    const char *name;
    const char *summary;
    const char *advice;
    const char *weakness; /* its CWE number */
};

extern const struct rule rules[];
extern const size_t rule_count;
/* The names of the check options that take functions, separated by blanks. */
extern const char function_options[];

const struct rule *rule_find(const char *name);

/* options.c */

struct options {
    const char *database;
    const char *baseline;
    const char *clang_tidy;
    const char *plugin;
    size_t jobs;
    bool sarif;
    struct strings files;
    struct strings flags;
    struct strings disabled;
    json_t *check_options; /* "cubby.Name": "value" */
    char *directory;       /* the working directory */
    char *project;         /* the top of its Git work tree, or else the same */
};

enum request {
    REQUEST_RUN,
    REQUEST_ANSWERED,
    REQUEST_REFUSED
};

enum request options_parse(struct options *options, int argc, char **argv);
/* A canonical path for text: relative if beneath the working directory, unless named in full. */
const char *options_name_for(const struct options *options, const char *path);
void options_free(struct options *options);

/* process.c */

enum stream {
    STREAM_OUT,
    STREAM_ERR,
    STREAM_EXPORT,
    STREAM_COUNT
};

struct process {
    pid_t pid;
    int fds[STREAM_COUNT];
    char *texts[STREAM_COUNT]; /* set by process_collect */
};

/* These three set errno and say nothing. */
bool process_open(struct process *process);
bool process_start(struct process *process, const char *directory, char *const argv[]);
bool process_collect(struct process *process);
void process_close(struct process *process);

/* toolchain.c */

struct toolchain {
    char *clang_tidy;
    char *plugin;
};

bool toolchain_find(struct toolchain *toolchain, const struct options *options);
void toolchain_free(struct toolchain *toolchain);

/* source.c */

struct source {
    char *text;
    size_t size;
};

struct place {
    char *path;    /* canonical; NULL if it is in no file */
    size_t line;   /* these three count from 1 */
    size_t column; /* in bytes, as clang counts */
    size_t utf16_column;
    char *line_text;  /* without its line break */
    char *neighbours; /* the nearest lines above and below that are not blank */
};

/* Fills in all but the path. False, in silence, if the offset is beyond the end. */
bool source_locate(const struct source *source, size_t offset, struct place *place);
void place_free(struct place *place);

/* findings.c */

struct remark {
    struct place place;
    char *text;
};

struct finding {
    char *check;
    struct remark *remarks; /* the warning, then its notes */
    size_t remark_count;
    bool known; /* to the baseline */
};

struct findings {
    struct finding *items;
    size_t count;
};

struct finding *findings_add(struct findings *findings, const char *check);
struct remark *finding_add_remark(struct finding *finding, const char *text);
/* Empties `from` into `to`, but for the findings of disabled checks. */
void findings_move(struct findings *to, struct findings *from, const struct strings *disabled);
/* Sorts by place and drops repeats, such as a header's finding seen from several files. */
void findings_settle(struct findings *findings);
void findings_free(struct findings *findings);

/* units.c */

enum language {
    LANGUAGE_OTHER,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_HEADER
};

/* One file with one set of flags, and what came of analysing it. */
struct unit {
    char *file; /* absolute, as the compiler was given it */
    char *path; /* canonical */
    char *directory;
    enum language language;
    struct strings flags;
    char *failure;          /* why it was not fully analysed, or NULL */
    struct strings details; /* what clang-tidy said about that */
};

struct units {
    struct unit *items;
    size_t count;
};

struct unit *units_add(struct units *units, const char *directory, const char *file);
/* The units that the command line asks for, sorted, each once. */
bool units_select(struct units *units, const struct options *options);
/* Takes the reason. The first one stands. */
void unit_fail(struct unit *unit, char *reason);
void units_free(struct units *units);

/* database.c */

bool database_read(struct units *units, const struct options *options);

/* words.c */

/* Splits as sh(1) would, expanding nothing. False, in silence, if a quote is left open. */
bool words_split(struct strings *words, const char *text);
/* Appends `words` with each @FILE replaced by its words. Returns NULL, or why it could not. */
char *words_expand(struct strings *expanded, const struct strings *words, const char *directory);

/* flags.c */

enum language language_of(const char *file);
/* Appends to the unit's flags those of the given flags, or whole command, that clang-tidy needs. */
void flags_add(struct unit *unit, const struct strings *flags);
void flags_add_command(struct unit *unit, const struct strings *command);
/* Tells whether an error without a place is about this flag, and the flag may be left out. */
bool flag_is_refused(const char *flag, const char *error);

/* document.c */

/* Returns NULL having said why, with the advice if there is no such file. */
json_t *document_read_json(const char *path, const char *advice);
/* Returns NULL, or why the text is not YAML. Empty text is a document whose root is NULL. */
char *document_load(yaml_document_t *document, const char *text);
/* These take NULL or a node of the wrong kind, and then return NULL. */
yaml_node_t *document_member(yaml_document_t *document, const yaml_node_t *map, const char *key);
yaml_node_t *document_item(yaml_document_t *document, const yaml_node_t *list, size_t index);
const char *document_scalar(const yaml_node_t *node);
const char *document_text(yaml_document_t *document, const yaml_node_t *map, const char *key);

/* config.c */

/* Stores a check option, named without "cubby.". Returns NULL, or why it is refused. */
char *config_set(json_t *check_options, const char *name, const char *value);
/* The --config argument for a unit; or NULL, having failed the unit. */
char *config_argument(struct unit *unit, const struct options *options);

/* diagnostics.c */

/* How the plugin starts a diagnostic to say that it gave up on something. */
#define LIMIT_PREFIX "analysis limit:"

/* Sorts what one clang-tidy exported into findings and errors. Fails the unit if it cannot. */
void diagnostics_read(struct unit *unit, const struct process *process, struct findings *findings,
                      struct findings *errors);

/* runner.c */

/* Analyses every unit that has not failed already, and lists the flags that clang refused. */
void runner_run(struct units *units, const struct options *options,
                const struct toolchain *toolchain, struct findings *findings,
                struct strings *refused);

/* baseline.c */

/* Returns the findings of an earlier run, for baseline_mark to use up; or NULL, having said why. */
json_t *baseline_read(const char *path);
void baseline_mark(json_t *baseline, struct findings *findings, const struct options *options);
json_t *baseline_fingerprints(const struct finding *finding);

/* text.c, sarif.c */

/* The line "file:line:column: level: text", not yet escaped. */
char *text_heading(const struct remark *remark, const char *level, const struct options *options);
void text_print(const struct findings *findings, const struct options *options);

/* The URI of a canonical path: relative if it is beneath `base`, which may be NULL. */
char *sarif_uri(const char *base, const char *path);
void sarif_print(const struct findings *findings, const struct units *units,
                 const struct options *options);

#endif
