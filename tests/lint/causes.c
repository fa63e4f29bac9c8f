// One cause gives one finding, and what is no path gives none.
#include "system.h"

#include <spawn.h>

#define STATE "/tmp/state"
struct text {
    char *s;
};
void fail_at(const char *filename, int line);
int write_page(const char *path);
int write_block(const char *path);

void save_state(void)
{
    fopen(STATE, "w"); // warn: [cubby-fixed-tmp-path]
}

void load_state(void)
{
    fopen(STATE, "r"); // also
    fopen("/tmp/state", "r"); // warn
}

void resolved_once(const char *given)
{
    char *real = realpath(given, NULL);
    if (strncmp(real, "/srv/", 5) != 0)
        return;
    fopen(real, "r"); // warn: [cubby-realpath-then-open]
    unlink(real); // also
    char *argv[] = {(char *)"gzip", real, NULL};
    posix_spawnp(NULL, "gzip", NULL, NULL, argv, NULL); // also
}

void spawned(void)
{
    char *argv[] = {(char *)"sort", (char *)"-o", (char *)"/tmp/sorted", NULL};
    posix_spawn(NULL, "/usr/bin/sort", NULL, NULL, argv, NULL); // warn: '/tmp/sorted'
}

int one_object(struct text *pattern)
{
    return mkstemp(pattern->s);
}

int another_object(struct text *name)
{
    return open(name->s, O_RDONLY);
}

void guesses(void)
{
    write_page("/tmp/page"); // warn: 'write_page' probably uses
    write_block("/tmp/block"); // warn: 'write_block' probably uses
}

#line 100 "/tmp/checkout/causes.c"
void source_name(void)
{
    fail_at(__FILE__, __LINE__);
}
