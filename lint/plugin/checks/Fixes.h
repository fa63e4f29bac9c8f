// Changes that are local and certain. Each function gives none where it has a doubt.
#pragma once

#include "checks/Finding.h"

namespace cubby
{

std::string octal(int64_t mode);

// Takes group and others out of a mode that is written in the call.
std::vector<Fix> tightenMode(const Use &use);

// Turns chmod or chown into fchmod or fchown.
std::vector<Fix> useDescriptor(const Function &function, const Use &use);

} // namespace cubby
