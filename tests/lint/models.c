// Functions that only models.yaml makes known.
#include "system.h"

int fetch(void *context, const char *name, int how);
char *spell(const char *, const char *);
int is_safe(const char *);
void write_report(const char *path);

static void visible(const char *path)
{
    fopen(path, "w");
}

void all(void)
{
    fetch(NULL, "/tmp/a", O_RDONLY); // warn: 'fetch' uses '/tmp/a'
    fopen(spell("/var", "tmp/b"), "r"); // warn: 'fopen' uses '/var/tmp/b'
    write_report("/tmp/c");
    visible("/tmp/d");
    if (is_safe("/tmp/e"))
        fopen("/tmp/e/good", "r");
    else
        fopen("/tmp/e/bad", "r"); // warn
}
