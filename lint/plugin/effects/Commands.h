// Calls that run another program: the files that its command line names.
#pragma once

#include "effects/Call.h"

namespace cubby
{

void runCommand(const Call &call, const FunctionModel &model);

// With no program, the vector's first item is taken for it.
void runVector(const Call &call, Value program, Value vectors);

} // namespace cubby
