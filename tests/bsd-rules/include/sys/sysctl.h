/* sysctlbyname(3). */
#include <bsd_rules.h>
