// Restates a callee's values in its caller's terms, given the arguments and the state before the
// call.
#pragma once

#include "effects/Call.h"

namespace cubby
{

class Binding
{
public:
    explicit Binding(const Call &made) : call(made), frame(made.frame), values(frame.values)
    {
    }

    Value operator()(Value value);

    // What the caller calls the argument that this text came from.
    std::string spelling(Value text, const std::string &otherwise) const;

private:
    const Node *argumentFor(Value variable) const;
    Value renamed(Value value);
    Value translate(Value value);
    Value combine(Value value, Values &parts);
    Value concat(Value value, llvm::ArrayRef<Value> parts);
    Value atCall(Value value, llvm::ArrayRef<Value> parts);

    const Call &call;
    Frame &frame;
    ValueFactory &values;
    llvm::DenseMap<Value, Value> translated;
};

} // namespace cubby
