/* sysctl(3), for the tables of processes. */
#ifndef BSD_RULES_SYS_SYSCTL_H
#define BSD_RULES_SYS_SYSCTL_H

#include <bsd_rules.h>
#include <sys/user.h>

#endif
