// What is kept of an interpreted function for its callers and for the rest of the program.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

struct Exit {
    State state;
    Value result;
    bool returns; // or else the program ends here
};

void summarise(Frame &frame, llvm::ArrayRef<Exit> exits);

} // namespace cubby
