// A call of a function, a method or a constructor: all that an effect is given to work with.
#pragma once

#include "engine/Frame.h"

namespace cubby
{

struct Call {
    Frame &frame;
    const Node &site;
    const Symbol &function;
    const Callee &callee;
    Value object = nullptr;

    // These take a position as a model gives it, and are null if there is no such argument.
    const Node *argument(int position) const;
    Value value(int position) const;
    Value text(int position) const;

    // The text that an operand of + or << adds: a string, a character or a number's digits.
    Value printed(int position) const;

    // The printf format applied to this call's variable arguments, or to those of its caller.
    Value formatted(Value format) const;

    // A use of this kind at this call, with no name yet.
    Use use(Action action, const FunctionModel *model) const;

    // Puts a builder's text where the model puts it, and gives the call's value.
    Value deliver(const FunctionModel &model, Value text) const;
};

// The type that the argument points at, before any cast.
const CType &pointeeOf(const Node &argument);

} // namespace cubby
