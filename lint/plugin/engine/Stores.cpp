// Stores of whole values, of lists, and of single characters of a string.
#include "engine/Stores.h"

#include "engine/Operators.h"
#include "value/Paths.h"

namespace cubby
{
namespace
{

// The same for two expressions that are written alike.
size_t shapeOf(const Node &node)
{
    size_t hash = std::hash<const Symbol *>()(node.symbol) + static_cast<size_t>(node.op) +
                  (static_cast<size_t>(node.number) << 8);
    for (const Node *operand : node.operands)
        hash = hash * 1000003 ^ shapeOf(*operand);
    return hash;
}

// A path is often cut at a separator to work on a parent, and mended by the same expression.
Value uncutText(Frame &frame, Value buffer, const Node &target)
{
    return frame.values.make(Kind::Field, buffer, 0, nullptr, std::to_string(shapeOf(target)));
}

void storeCharacter(Frame &frame, Value place, Value character, const Node &target)
{
    State &state = frame.state;
    std::optional<int64_t> code = constantOf(character);
    Value piece = randomPart(character);
    if (code)
        piece = frame.values.literal(std::string(*code != 0, static_cast<char>(*code)), &target);
    piece = piece ? piece : frame.unknownText(&target);
    if (!place->is(Kind::Inside))
        return state.store(place, piece);
    Value buffer = place->parts[0];
    Value position = place->parts[1];
    if (Value whole = code == '/' ? state.cells.get(uncutText(frame, buffer, target)) : nullptr) {
        state.store(buffer, whole);
    } else if (position->is(Kind::Length) || (code == '/' && !constantOf(position))) {
        state.write(place, piece, nullptr);
    } else if (code == 0 && position->is(Kind::Opaque)) {
        Value before = state.text(buffer);
        if (position->number == LastSeparator)
            state.store(buffer, parentOf(frame.values, before));
        if (isOwnStorage(buffer) && findPiece(before, Kind::Literal))
            state.cells.set(uncutText(frame, buffer, target), before);
    } else if (!code || code == '/') {
        state.append(buffer, piece, nullptr);
    }
}

} // namespace

void initialise(Frame &frame, Value place, const Node &initialiser)
{
    if (!initialiser.is(Op::List))
        return frame.state.store(place, frame.valueOf(&initialiser));
    Values items;
    int64_t index = 0;
    for (const Node *item : initialiser.operands) {
        if (item->is(Op::Designate))
            initialise(frame, frame.member(place, *item->symbol), *item->operands[0]);
        else if (item->type->is(Shape::Record))
            initialise(frame,
                       frame.values.make(Kind::Element, {place, frame.values.number(index++)}),
                       *item);
        else
            items.push_back(frame.valueOf(item));
    }
    if (!items.empty())
        frame.state.store(place, frame.values.make(Kind::List, items));
}

void assign(Frame &frame, const Node &target, Value value)
{
    if (!target.isCharacterAccess())
        return frame.state.store(frame.valueOf(&target), value);
    for (Value place : alternatives(frame.valueOf(&target)))
        storeCharacter(frame, place, value, target);
}

} // namespace cubby
