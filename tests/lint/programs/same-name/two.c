#include "system.h"

const char *place(void)
{
    return "/run/two";
}

int main(void)
{
    return !fopen(place(), "r");
}
