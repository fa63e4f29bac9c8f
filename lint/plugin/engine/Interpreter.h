// Abstract interpretation of one function over its control flow graph.
#pragma once

#include "model/Program.h"

namespace cubby
{

// Fills in the summary. Those of its callees are used if they are done.
void interpret(Program &program, Summary &summary);

} // namespace cubby
