#include "system.h"

char *unique_path(char *directory, char *name);
char *plain_path(const char *directory);
int random_number(void);
void write_file(const char *path);
const char *setting(const char *name);

void run(void)
{
    char path[64];
    fopen(unique_path("/tmp", "a"), "w"); // warn: 'fopen' uses '/tmp/a'
    fopen(plain_path("/tmp"), "w");
    sprintf(path, "/tmp/b%d", random_number());
    fopen(path, "w"); // warn
    write_file("/tmp/c");
    sprintf(path, "%s/d", setting("TMPDIR"));
    fopen(path, "w"); // warn: '$TMPDIR/d'
}
