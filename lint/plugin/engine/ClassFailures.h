// Failures that C++ reports outside a result: by an exception, an error_code or a stream's state.
#pragma once

#include "engine/Outline.h"
#include "model/Summary.h"

namespace cubby
{

bool isFailureIgnored(const Outline &outline, const Use &use);

} // namespace cubby
