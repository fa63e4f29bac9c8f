// A call of a function that has neither a model nor a body.
#pragma once

#include "effects/Call.h"

namespace cubby
{

// Forgets what the callee may rewrite. If it is given something random, so is all that it makes.
Value unknownCall(const Call &call, Value random = nullptr);

} // namespace cubby
