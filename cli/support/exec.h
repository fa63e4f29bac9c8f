/* Replaces a new child with CMD, which is found and run as by env(1). */
#ifndef CLI_EXEC_H
#define CLI_EXEC_H

/* The words of argv that exec_command needs to be free before CMD's own. */
#define EXEC_SPARE_WORDS 2

/*
 * Returns only on failure, with the errno. It allocates nothing, so a child of vfork may call it.
 * CMD starts at words[EXEC_SPARE_WORDS].
 */
int exec_command(char **words);

#endif
