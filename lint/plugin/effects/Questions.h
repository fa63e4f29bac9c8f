// Calls that ask about a name.
#pragma once

#include "effects/Call.h"

namespace cubby
{

Value checkFile(const Call &call, const FunctionModel &model);
Value guardDirectory(const Call &call, const FunctionModel &model);
Value resolveName(const Call &call, const FunctionModel &model);

} // namespace cubby
