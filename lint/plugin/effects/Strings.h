// Calls that build strings.
#pragma once

#include "effects/Call.h"

namespace cubby
{

Value formatBraces(const Call &call, const FunctionModel &model);
Value joinStrings(const Call &call, const FunctionModel &model);
Value copyString(const Call &call, const FunctionModel &model);
Value clearString(const Call &call, const FunctionModel &model);

} // namespace cubby
