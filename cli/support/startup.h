/* What the process needs before it reads its command line. */
#ifndef CLI_STARTUP_H
#define CLI_STARTUP_H

/* Readies the standard descriptors, and may replace main's arguments. Returns an exit status. */
int startup_prepare(int *argc, char ***argv);

#endif
