// What a function does when a call that creates a file fails with EACCES.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

// Sets each creation's Failure.
void traceFailures(Program &program, const Function &function, llvm::ArrayRef<Creation> creations);

} // namespace cubby
