// Functions that only the check options make known.
// option: cubby.Builders=glue; spell
// option: cubby.Resolvers=settle
// option: cubby.TempDirSources=spool
// option: cubby.RandomSources=ticket
#include "system.h"

char *glue(const char *, const char *);
void spell(char *, size_t, const char *, const char *);
char *settle(const char *);
const char *spool(void);
const char *ticket(void);
char *unlisted(const char *, const char *);

void all(const char *path)
{
    char p[64];
    fopen(glue("/tmp/", "a"), "r"); // warn: '/tmp/a'
    spell(p, sizeof p, "/tmp/", "b");
    fopen(p, "r"); // warn: '/tmp/b'
    fopen(settle(path), "r"); // warn: [cubby-realpath-then-open]
    fopen(glue(spool(), "/c"), "r"); // warn: 'spool()/c'
    fopen(glue("/tmp/d-", ticket()), "r");
    fopen(unlisted("/tmp/d-", ticket()), "r");
    fopen(glue("/t", "mp/e"), "r"); // warn: '/tmp/e'
    fopen(unlisted("/t", "mp/e"), "r");
}
