/* The parsed command line. */
#ifndef LINT_OPTIONS_H
#define LINT_OPTIONS_H

#include "string_list.h"

#include <jansson.h>

struct options {
    const char *database;
    const char *baseline;
    const char *clang_tidy;
    const char *plugin;
    size_t jobs;
    bool sarif;
    bool per_file;
    bool no_cache;
    bool fix;
    struct strings files;  /* sorted */
    struct strings models; /* absolute */
    struct strings flags;
    struct strings disabled;
    json_t *check_options; /* "cubby.Name": "value" */
    char *directory;       /* the working directory */
    char *project;         /* the top of its Git work tree, or else the same */
};

enum parse_result {
    PARSE_RUN,
    PARSE_DONE,
    PARSE_FAILED
};

enum parse_result options_parse(struct options *options, int argc, char **argv);
/*
 * A canonical path as it is shown: relative if it is beneath the working directory, unless the user
 * gave it in full.
 */
const char *options_display_path(const struct options *options, const char *path);
void options_free(struct options *options);

#endif
