/* The arguments of this process. Those that main gets have lost what the code page lacks. */
#ifndef CBY_OS_WINDOWS_ARGUMENTS_H
#define CBY_OS_WINDOWS_ARGUMENTS_H

/*
 * Gives them in UTF-8, with wildcards unexpanded, for the life of the process. After EILSEQ, *argc
 * is the index of one that has half a surrogate pair.
 */
int cby_arguments(int *argc, char ***argv);

#endif
