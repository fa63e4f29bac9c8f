// Calls that compare strings, and so may test one for a prefix.
#pragma once

#include "effects/Call.h"

namespace cubby
{

Value compareStrings(const Call &call, const FunctionModel &model);
Value findPrefix(const Call &call, const FunctionModel &model);

} // namespace cubby
