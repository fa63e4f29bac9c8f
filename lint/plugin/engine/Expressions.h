// The meaning of each kind of node.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

// Has each arm of "mine ? 0 : -1" store in one variable, so that a Guard is tied to the result.
void tieArms(Frame &frame, const Node &conditional, States &arms);

// A block lists operands before what uses them, so their values are already in the frame.
Value evaluate(Frame &frame, const Node &node);

} // namespace cubby
