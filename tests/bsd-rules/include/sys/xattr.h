/* macOS's calls on extended attributes, which take a position and options. They are Linux's here.
 */
#ifndef BSD_RULES_SYS_XATTR_H
#define BSD_RULES_SYS_XATTR_H

#include <bsd_rules.h>

#define flistxattr(fd, names, size, options) bsd_list_attributes(fd, names, size, false)
#define fgetxattr(fd, name, value, size, at, options) bsd_get_attribute(fd, "", name, value, size)
#define fsetxattr(fd, name, value, size, at, options) bsd_set_attribute(fd, "", name, value, size)

#endif
