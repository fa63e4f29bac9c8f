// Calls that use or create a file.
#pragma once

#include "effects/Call.h"

namespace cubby
{

// The name that the call is given, below its directory descriptor if it has one.
Value nameOf(const Call &call, const FunctionModel &model);

Value useFile(const Call &call, const FunctionModel &model);
Value lockFile(const Call &call, const FunctionModel &model);
Value makeTemp(const Call &call, const FunctionModel &model);

} // namespace cubby
