/* fstatfs(2), with the fields that cubby reads. */
#include <bsd_rules.h>

#define statfs bsd_statfs
#define fstatfs bsd_fstatfs
#define MNT_RDONLY BSD_MNT_RDONLY
#define MNT_LOCAL BSD_MNT_LOCAL
#define MNT_IGNORE_OWNERSHIP BSD_MNT_IGNORE_OWNERSHIP
