// Wrappers whose names say nothing.
#include "system.h"

int get(const char *name, int how)
{
    return open(name, how, 0600); // note: the path reaches 'open' here
}

void launch(char **words)
{
    execvp(words[0], words);
}

int grab(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB);
}
