/* The clang-tidy and the plugin to run. */
#ifndef LINT_TOOLCHAIN_H
#define LINT_TOOLCHAIN_H

#include "options.h"

struct toolchain {
    char *clang_tidy;
    char *plugin;
};

/* Prints the reason if it returns false. */
bool toolchain_find(struct toolchain *toolchain, const struct options *options);
void toolchain_free(struct toolchain *toolchain);

#endif
