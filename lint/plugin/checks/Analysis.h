// The one analysis behind all the checks.
#pragma once

#include "checks/Finding.h"

namespace cubby
{

// The functions must have been linked.
Report analyse(const std::vector<const Function *> &functions, const ModelTable &models);

} // namespace cubby
