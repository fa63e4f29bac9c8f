// What only C++ classes need. A string object is treated as a buffer, and a temporary as its text.
#pragma once

#include "effects/Call.h"

namespace cubby
{

bool isStringMethod(const Call &call);
Value unknownStringMethod(const Call &call);

Value copyObject(const Call &call);
Value stringElement(const Call &call, const FunctionModel &model);
Value substring(const Call &call, const FunctionModel &model);
Value insertIntoStream(const Call &call);

} // namespace cubby
