/* What the process is started with: its standard descriptors, arguments and environment. */
#ifndef CLI_STARTUP_H
#define CLI_STARTUP_H

/* Readies the standard descriptors, and may replace main's arguments. Returns an exit status. */
int startup_prepare(int *argc, char ***argv);

/* The variable in UTF-8, or NULL. On Windows, getenv would lose what the code page lacks. */
const char *startup_getenv(const char *name);

#endif
