#include "system.h"

bool vacant(const char *name);
bool served(const char *name);
bool starts_with(const char *path, const char *directory);
bool opens_with(const char *text, const char *start);

bool run(const char *a, const char *b, const char *c, const char *path, const char *root)
{
    if (vacant(a))
        fopen(a, "w"); // warn: 'vacant' found absent
    if (vacant(b))
        fopen(b, "w"); // warn: 'vacant' found absent
    if (served(c))
        fopen(c, "r"); // warn: [cubby-realpath-then-open]
    return starts_with(path, root);
}

bool inside(const char *path, const char *root)
{
    return opens_with(path, root); // warn: [cubby-path-prefix-compare]
}
