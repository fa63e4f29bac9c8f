#include "system.h"

void guessed_names(void)
{
    char name[L_tmpnam] = "/tmp/aXXXXXX";
    mktemp(name); // warn: 'mktemp' picks a name
    tmpnam(name); // warn
    tmpnam_r(name); // warn
    tempnam(NULL, "a"); // warn
    fopen(name, "w");
}

void reopened(void)
{
    char name[] = "/tmp/aXXXXXX", other[64];
    close(mkstemp(name)); // note: the file is created here
    fopen(name, "w"); // warn: goes back by name
    sprintf(other, "sort > %s", name);
    system(other); // also
    chmod(name, 0600); // strict
    sprintf(other, "%s.png", name);
    fopen(other, "w"); // warn: derived from
    unlink(name);
    mkdir(name, 0700); // also
}

static char *make_file(void)
{
    char *name = strdup("/tmp/aXXXXXX");
    close(mkostemp(name, O_CLOEXEC));
    return name;
}

void through_a_helper(void)
{
    open(make_file(), O_WRONLY); // warn
}

void descriptor_is_kept(const char *target)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s.XXXXXX", target);
    fclose(fdopen(mkstemp(name), "w"));
    if (rename(name, target))
        unlink(name);
    fopen(target, "r");
}

void in_a_private_directory(void)
{
    char directory[] = "/tmp/aXXXXXX", name[64];
    sprintf(name, "%s/XXXXXX", mkdtemp(directory));
    mkstemp(name);
    fopen(name, "r");
}
