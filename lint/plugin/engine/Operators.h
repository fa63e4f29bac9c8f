// The meaning of operators: pointer arithmetic, open flags, and tests of results.
#pragma once

#include "engine/Frame.h"

#include <optional>

namespace cubby
{

std::optional<int64_t> constantOf(Value value);

// The places so many characters, or so many elements, further on.
Value offsetInText(ValueFactory &values, Value pointers, Value index, Site site);
Value offsetBy(ValueFactory &values, Value pointers, Value index, const CType &item, Site site);

// Whether the value has one of these Signs.
Value testOf(ValueFactory &values, Value value, unsigned signs, Site site);

// A number computed from the operands stays random, or a property of a file, if one of them is.
Value derivedFrom(ValueFactory &values, llvm::ArrayRef<Value> operands, Site site);

Value attributeOf(ValueFactory &values, Value status, unsigned knowledge);
Value compareValues(Frame &frame, const Node &node, Value left, Value right);
Value arithmetic(ValueFactory &values, const Node &node, Value left, Value right);

} // namespace cubby
