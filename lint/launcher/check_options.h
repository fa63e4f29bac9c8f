/* The options of the plugin's checks, from the command line or a .clang-tidy. */
#ifndef LINT_CHECK_OPTIONS_H
#define LINT_CHECK_OPTIONS_H

#include <jansson.h>

#define CHECK_OPTION_PREFIX "cubby."
/* This key is for a .clang-tidy alone, and does not go through check_options_set. */
#define MODELS_KEY CHECK_OPTION_PREFIX "Models"
/* The spellings of true, as matches_any takes them. */
#define TRUE_WORDS "true True TRUE 1"

/* Stores a check option, named without "cubby.". Returns NULL, or why it is refused. */
char *check_options_set(json_t *check_options, const char *name, const char *value);

#endif
