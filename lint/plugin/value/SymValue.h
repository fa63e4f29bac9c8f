// What the analysis knows about a value. Values are interned, so equal ones are one pointer, and
// a null Value means "nothing reaches here". A path is a Concat of pieces; a pointer is a place.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace cubby
{

struct Node;
struct Symbol;
struct SymValue;
using Value = const SymValue *;
using Values = llvm::SmallVector<Value, 2>;
using Site = const Node *;

enum class Kind : uint8_t {
    // Places.
    Variable, // key: the Symbol; number: its Scope
    This,
    Heap,    // allocated at site; in a Summary, a new buffer that holds parts[0]
    Field,   // member key of parts[0]; number: 1 if declared by the project
    Element, // parts[0][parts[1]]
    Inside,  // a pointer parts[1] characters into the string at parts[0]
    Setting, // text: "umask", "cwd" or "tmpfs"

    // Text. Each of these also stands for a pointer to itself.
    Literal,
    TempRoot,    // a shared temp directory, as the environment or a library names it
    Predictable, // unknown here, but no secret: a user name, an environment variable
    Private,     // number: a Secret
    Text,        // whatever the string at parts[0] held on entry
    Environment, // the variable named by the parameter parts[0]
    Digits,      // the number parts[0], printed
    Resolved,    // the canonical form of parts[0], from the function named in text
    Formatted,   // the format parts[0] applied to the function's variable arguments
    Concat,

    // Everything else.
    Number,
    Bits,       // parts[0] | number
    Operation,  // parts[0] and parts[1] under the Operator number
    Content,    // whatever the place parts[0] held on entry, or else when it was read at site
    Stale,      // in a global that some call has aimed at an unknown string
    Opaque,     // unknown, but equal to itself
    Length,     // of the text parts[0]
    Head,       // the first parts[1] characters of the text parts[0], as a place
    Character,  // the one at offset parts[1] of the text parts[0], other than its first
    Descriptor, // opened at site on the name parts[0]
    Status,     // a struct stat for parts[0]; number: 1 if links were not followed
    Attribute,  // of the Status parts[0]; number: Knowledge
    SameOwner,  // whether the owner in the Status parts[0] is the expected one
    Fact,       // Knowledge number about the name parts[0], from the check at site; see State
    Guard,      // Knowledge number that is proved of the directory parts[0]; see State
    Condition,  // the value parts[0] has one of the Signs number; parts[1]: a place that holds it
    Verdict,    // a result; parts: a List of Facts for negative, zero and positive
    Test,       // whether the sign of parts[0] is among the Signs number
    All,
    Any,
    List,
    Choice, // one of parts
};

// The number of a List in a Verdict, for a sign that the result never has.
constexpr int64_t Impossible = 1;

// The number of a Descriptor that was opened with O_PATH, on which fchmod fails.
constexpr int64_t PathOnly = 1;

// The offset of a pointer that strrchr found, as the number of an Opaque.
constexpr int64_t LastSeparator = -1;

enum Scope {
    Local,
    Parameter,
    Global
};

enum Secret {
    Random,
    WeakRandom,
    TempFile,
    TempDirectory,
    GuessedName,
    DirectoryEntry
};

enum Signs : unsigned {
    Negative = 1,
    Zero = 2,
    Positive = 4,
    NonZero = 5,
    AnySign = 7
};

// What a program has found out about a name, the weightiest last.
enum Knowledge : unsigned {
    Statted = 1U << 0,
    Metadata = 1U << 1, // size or times
    Mode = 1U << 2,     // st_mode, before it is masked
    FileType = 1U << 3,
    Regular = 1U << 4,
    Identity = 1U << 5,
    Present = 1U << 6,
    Absent = 1U << 7,
    Runnable = 1U << 8,
    Accessible = 1U << 9,
    Permissions = 1U << 10,
    Symlink = 1U << 11,
    Owner = 1U << 12,
    Made = 1U << 13, // this process made the directory
};

struct SymValue {
    Kind kind = Kind::Opaque;
    Values parts;
    int64_t number = 0;
    Site site = nullptr;
    std::string text;
    const void *key = nullptr;

    // Derived when the term is interned.
    unsigned id = 0;
    unsigned depth = 0;
    bool fromParameter = false;
    bool fromGlobal = false;
    bool decides = false; // to test it is to learn something about a file
    mutable Value plain = nullptr;
    mutable std::vector<Value> members; // the Fields and Elements of this place

    bool is(Kind other) const
    {
        return kind == other;
    }
    const Symbol &symbol() const
    {
        return *static_cast<const Symbol *>(key);
    }
    bool isText() const
    {
        return kind >= Kind::Literal && kind <= Kind::Concat;
    }
    bool isSecret(Secret secret) const
    {
        return kind == Kind::Private && number == secret;
    }
};

Values alternatives(Value value);
Values piecesOf(Value text);

// The first piece of that kind in any alternative, or null.
Value findPiece(Value value, Kind kind);

// Whether any alternative has a piece that is this secret.
bool hasSecret(Value value, Secret secret);

// The random number or text that the value was made from, or null.
Value randomPart(Value value);

// Whether the value depends on the function's parameters or on globals.
bool isInherited(Value value);

// Whether the value is just what was passed as a parameter.
bool isParameterValue(Value value);

// Whether the text is just what a parameter points at.
bool isParameterText(Value text);

// Whether the place is part of an automatic variable or of memory allocated in this function.
bool isOwnStorage(Value place);

// Makes and owns the values of one program.
class ValueFactory
{
public:
    Value make(Kind kind, llvm::ArrayRef<Value> parts = {}, int64_t number = 0, Site site = nullptr,
               std::string_view text = {}, const void *key = nullptr);
    size_t size() const
    {
        return storage.size();
    }
    Value number(int64_t value);
    Value literal(std::string_view text, Site site = nullptr);
    Value opaque(Site site, int64_t which = 0);
    Value bits(Value value, int64_t set);
    Value digits(Value value);

    // An unknown that depends on the inputs and nothing else.
    Value blur(llvm::ArrayRef<Value> inputs, const void *key = nullptr);

    Value choice(llvm::ArrayRef<Value> values);
    // A choice with a constant in it, made unequal to others like it: two flags may each be 0 or 1.
    Value distinct(Value value, const void *key);
    // The environment variable of this name. It stays open while the name is a parameter.
    Value environment(Value names, Site site);
    Value concat(llvm::ArrayRef<Value> texts, Site site = nullptr);

    // The term with other parts.
    Value rebuild(Value term, llvm::ArrayRef<Value> parts);

    // The text without a record of where it was written, so that equal names are equal values.
    Value plain(Value text);

    // The choice of what the function makes of each alternative.
    Value map(Value value, llvm::function_ref<Value(Value)> function);

private:
    // With the hash beside the pointer, a search reads no value but the one that it finds.
    using Entry = std::pair<uint64_t, Value>;
    struct EntryInfo {
        static Entry getEmptyKey();
        static Entry getTombstoneKey();
        static unsigned getHashValue(const Entry &entry);
        static bool isEqual(const Entry &left, const Entry &right);
    };

    Value join(llvm::ArrayRef<Value> texts, Site site);
    void widen(Values &values);

    std::deque<SymValue> storage;
    llvm::DenseSet<Entry, EntryInfo> interned;
};

} // namespace cubby
