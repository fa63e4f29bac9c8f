// Writes down what the checks will judge, together with what is known at that point.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

void recordUse(Frame &frame, Use use);

// Drops a comparison whose length turns out to measure neither string.
void recordComparison(Frame &frame, Comparison test);

// The Guards that hold in the state. The summary notes those on an owner.
Values noteGuards(Frame &frame, const State &state);

// Notes the members of a struct stat that a branch or a result depends on.
void noteTested(Frame &frame, Value decision);

// Notes that the function looks at this character of a string.
void noteSeparator(Frame &frame, Value character);

// How the frame keeps that. An offset that is null or not known stands for any.
Value separatorAt(ValueFactory &values, Value text, Value offset);

void noteLock(Frame &frame, Value descriptors, Locking locking);

// Adds the call that resolved the text, if one did, to the sites.
void markResolved(Value text, Sites &sites);

} // namespace cubby
