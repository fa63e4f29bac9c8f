// A unit as bytes: numbers in LEB128, pointers as positions, and a hash of it all at the end.
// Each transfer() serves both directions, so the two cannot disagree.
#include "code/Archive.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

namespace cubby
{
namespace
{

class Writer
{
public:
    explicit Writer(std::string &bytes) : out(bytes)
    {
    }

    template <typename T> void number(T &value)
    {
        llvm::encodeSLEB128(static_cast<int64_t>(value), out);
    }
    template <typename List> void size(List &list)
    {
        size_t count = list.size();
        number(count);
    }
    void text(std::string &value)
    {
        size(value);
        out << value;
    }
    template <typename T> void table(std::deque<T> &items)
    {
        size(items);
        size_t position = 0;
        for (const T &item : items)
            positions[&item] = ++position;
    }
    template <typename T> void link(const T *&item, std::deque<T> & /*items*/)
    {
        size_t position = positions.lookup(item);
        number(position);
    }

private:
    llvm::raw_string_ostream out;
    llvm::DenseMap<const void *, size_t> positions;
};

// The hash has vouched for the bytes, so nothing is checked here.
class Reader
{
public:
    explicit Reader(llvm::StringRef bytes) : next(bytes.bytes_begin())
    {
    }

    template <typename T> void number(T &value)
    {
        unsigned length = 0;
        value = static_cast<T>(llvm::decodeSLEB128(next, &length));
        next += length;
    }
    template <typename List> void size(List &list)
    {
        size_t count = 0;
        number(count);
        list.resize(count);
    }
    void text(std::string &value)
    {
        size(value);
        std::copy_n(next, value.size(), value.begin());
        next += value.size();
    }
    template <typename T> void table(std::deque<T> &items)
    {
        size(items);
    }
    template <typename T> void link(const T *&item, std::deque<T> &items)
    {
        size_t position = 0;
        number(position);
        item = position ? &items[position - 1] : nullptr;
    }

private:
    const uint8_t *next;
};

template <typename Archive, typename... Numbers> void numbers(Archive &archive, Numbers &...values)
{
    (archive.number(values), ...);
}

template <typename Archive, typename List, typename T>
void links(Archive &archive, List &list, std::deque<T> &items)
{
    archive.size(list);
    for (const T *&item : list)
        archive.link(item, items);
}

template <typename Archive> void transfer(Archive &archive, Unit &unit, Location &location)
{
    archive.link(location.file, unit.strings);
    archive.number(location.offset);
}

template <typename Archive> void transfer(Archive &archive, Unit &unit, Symbol &symbol)
{
    numbers(archive, symbol.role, symbol.traits, symbol.index);
    for (std::string *text : {&symbol.name, &symbol.qualifiedName, &symbol.key})
        archive.text(*text);
    archive.link(symbol.type, unit.types);
    links(archive, symbol.parameters, unit.symbols);
}

template <typename Archive> void transfer(Archive &archive, Unit &unit, Function &function)
{
    function.unit = &unit;
    archive.link(function.symbol, unit.symbols);
    transfer(archive, unit, function.location);
    numbers(archive, function.inHeader, function.exit);
    archive.table(function.nodes);
    for (Node &node : function.nodes) {
        numbers(archive, node.op, node.isPlace, node.id, node.number);
        transfer(archive, unit, node.location);
        archive.link(node.type, unit.types);
        archive.link(node.symbol, unit.symbols);
        archive.link(node.text, unit.strings);
        links(archive, node.operands, function.nodes);
    }
    archive.size(function.blocks);
    for (Block &block : function.blocks) {
        numbers(archive, block.terminator, block.hasLabel, block.neverReturns);
        links(archive, block.nodes, function.nodes);
        archive.link(block.condition, function.nodes);
        archive.link(block.switched, function.nodes);
        archive.size(block.successors);
        for (int32_t &successor : block.successors)
            archive.number(successor);
    }
}

template <typename Archive> void transfer(Archive &archive, Unit &unit)
{
    archive.text(unit.file);
    numbers(archive, unit.strict, unit.declaresFchmod, unit.declaresFchown, unit.declaresFileno);
    archive.table(unit.strings);
    archive.table(unit.types);
    archive.table(unit.symbols);
    archive.size(unit.functions);
    for (std::string &text : unit.strings)
        archive.text(text);
    for (CType &type : unit.types) {
        numbers(archive, type.shape, type.isConst);
        archive.link(type.target, unit.types);
        archive.text(type.name);
    }
    for (Symbol &symbol : unit.symbols)
        transfer(archive, unit, symbol);
    for (Function &function : unit.functions)
        transfer(archive, unit, function);
}

constexpr size_t HashSize = sizeof(uint64_t);

} // namespace

std::string writeUnit(Unit &unit)
{
    std::string bytes;
    {
        Writer writer(bytes);
        transfer(writer, unit);
    }
    uint64_t hash = llvm::xxHash64(bytes);
    bytes.resize(bytes.size() + HashSize);
    llvm::support::endian::write64le(&bytes[bytes.size() - HashSize], hash);
    return bytes;
}

std::unique_ptr<Unit> readUnit(llvm::StringRef bytes)
{
    if (bytes.size() <= HashSize || llvm::xxHash64(bytes.drop_back(HashSize)) !=
                                        llvm::support::endian::read64le(bytes.end() - HashSize))
        return nullptr;
    auto unit = std::make_unique<Unit>();
    Reader reader(bytes);
    transfer(reader, *unit);
    return unit;
}

} // namespace cubby
