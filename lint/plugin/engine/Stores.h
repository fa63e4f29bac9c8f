// The meaning of assignments and initialisers.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

void initialise(Frame &frame, Value place, const Node &initialiser);
void assign(Frame &frame, const Node &target, Value value);

} // namespace cubby
