// A unit as bytes. Only the build of the plugin that wrote them can read them.
#pragma once

#include "code/Code.h"

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace cubby
{

std::string writeUnit(Unit &unit);

// Null if the bytes are damaged.
std::unique_ptr<Unit> readUnit(llvm::StringRef bytes);

} // namespace cubby
