/* FreeBSD's calls on extended attributes. The system's namespace is empty here. */
#ifndef BSD_RULES_SYS_EXTATTR_H
#define BSD_RULES_SYS_EXTATTR_H

#include <bsd_rules.h>

#define EXTATTR_NAMESPACE_USER 1
#define EXTATTR_NAMESPACE_SYSTEM 2

#define extattr_list_fd(fd, space, names, size)                                                    \
    ((space) == EXTATTR_NAMESPACE_USER ? bsd_list_attributes(fd, names, size, true) : 0)
#define extattr_get_fd(fd, space, name, value, size)                                               \
    ((void)(space), bsd_get_attribute(fd, "user.", name, value, size))
#define extattr_set_fd(fd, space, name, value, size)                                               \
    ((void)(space), bsd_set_attribute(fd, "user.", name, value, size))

#endif
