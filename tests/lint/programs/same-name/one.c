// Two programs in one database, each with its own place().
#include "system.h"

const char *place(void)
{
    return "/tmp/one";
}

int main(void)
{
    return !fopen(place(), "r"); // warn: '/tmp/one'
}
