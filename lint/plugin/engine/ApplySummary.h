// The meaning of a call of a function whose body has been analysed, in this file or another.
#pragma once

#include "effects/Call.h"

namespace cubby
{

Value applySummary(const Call &call);

} // namespace cubby
