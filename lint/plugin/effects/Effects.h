// The meaning of calls.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

// Applies the callee's summary or its models, and gives the call's value or null.
Value performCall(Frame &frame, const Node &site);

} // namespace cubby
