/* An address holds 104 bytes of path, where Linux's holds 108: sys/un.h, in both. */
#ifndef BSD_RULES_SYS_UN_H
#define BSD_RULES_SYS_UN_H

#include <sys/socket.h>

struct sockaddr_un {
    sa_family_t sun_family;
    char sun_path[104];
};

#endif
