// Structures that may each be a copy of any other. To follow every way would take years.
#include "system.h"

struct node {
    struct node *next;
    char name[64];
};

#define FROM(to, from) case from: v[to] = v[from]; break;
#define FOUR(to, n) FROM(to, n) FROM(to, n + 1) FROM(to, n + 2) FROM(to, n + 3)
#define MIX(to) switch (rand()) { FOUR(to, 0) FOUR(to, 4) FOUR(to, 8) }
#define READ(n) fopen(v[n].name, "r"); fopen(v[n].next->name, "r");
#define ALL(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11)

void mix(void)
{
    struct node v[12];
    ALL(MIX)
    ALL(READ)
    fopen("/tmp/last", "r"); // warn
}
