/* Command lines and response files as lists of words. */
#ifndef LINT_WORDS_H
#define LINT_WORDS_H

#include "string_list.h"

/* Splits as sh(1) would, expanding nothing. Returns false if a quote is left open. */
bool words_split(struct strings *words, const char *text);
/* Appends `words` with each @FILE replaced by its words. Returns NULL, or why it could not. */
char *words_expand(struct strings *expanded, const struct strings *words, const char *directory);

#endif
