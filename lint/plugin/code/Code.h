// What is kept of a source file: its functions as graphs of simple nodes. Nothing here refers to
// clang, so a unit can be stored, and analysed later together with the rest of its program.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace cubby
{

enum class Shape : uint8_t {
    Other,
    Void,
    Bool,
    Char,
    Integer,
    Floating,
    Pointer,
    Array,
    Reference,
    Record,
    String, // std::string, std::string_view or std::filesystem::path
    VaList,
};

struct CType {
    Shape shape = Shape::Other;
    bool isConst = false;
    const CType *target = nullptr; // of a pointer, an array or a reference
    std::string name;              // of a record

    bool is(Shape other) const
    {
        return shape == other;
    }
    bool isInteger() const
    {
        return shape >= Shape::Bool && shape <= Shape::Integer;
    }
    bool isArithmetic() const
    {
        return isInteger() || is(Shape::Floating);
    }
    // An array stands for a pointer to its start.
    bool isPointer() const
    {
        return is(Shape::Pointer) || is(Shape::Array);
    }
    bool isObject() const
    {
        return is(Shape::Record) || is(Shape::String);
    }
    bool isCharPointer() const
    {
        return isPointer() && target->is(Shape::Char);
    }
    bool isStringClass() const
    {
        return is(Shape::String) || (is(Shape::Reference) && target->is(Shape::String));
    }
    bool isString() const
    {
        return isCharPointer() || isStringClass();
    }
    // char **: an argument vector, or a place for a new string.
    bool isStringPointer() const
    {
        return isPointer() && target->isCharPointer();
    }
    bool pointsAtWritable() const
    {
        return target && !target->isConst;
    }
};

struct Location {
    const std::string *file = nullptr;
    uint32_t offset = 0;
};

enum class Role : uint8_t {
    Local,
    Parameter,
    Global,
    Field,
    Function,
};

enum Trait : uint32_t {
    InSystemHeader = 1U << 0,
    External = 1U << 1, // other files can name it
    ExternC = 1U << 2,
    AtFileScope = 1U << 3,
    Variadic = 1U << 4,
    HasSentinel = 1U << 5,
    HasFormat = 1U << 6, // a format attribute of any kind
    Method = 1U << 7,
    ConstMethod = 1U << 8,
    Lambda = 1U << 9,
    Copies = 1U << 10,    // a copy or move constructor, or an assignment that the compiler wrote
    Outermost = 1U << 11, // a local that is declared in the function's own block

    // A function that a check option lists.
    ListedBuilder = 1U << 12,
    ListedResolver = 1U << 13,
    ListedTempDirSource = 1U << 14,
    ListedRandomSource = 1U << 15,
};

struct Function;
struct Callee;

struct Symbol {
    Role role = Role::Local;
    uint32_t traits = 0;
    int32_t index = -1; // a parameter's position, or that of a function's printf format
    std::string name;
    std::string qualifiedName;   // without inline namespaces and template arguments
    std::string key;             // the same in every file that means this one, or empty
    const CType *type = nullptr; // for a function, its result's
    std::vector<const Symbol *> parameters;

    // Set by the linker.
    mutable const Symbol *canonical = nullptr;
    mutable const Function *definition = nullptr;
    // Set by the analysis.
    mutable Callee *callee = nullptr;

    bool has(uint32_t trait) const
    {
        return traits & trait;
    }
};

enum class Op : uint8_t {
    // One node serves for every mention of these in a function, and no block lists it.
    Number,
    Variable,
    This,

    Unknown,
    String, // text; number: tells apart the places where literals are spelt
    FunctionAddress,
    Member, // symbol of operands[0]
    Index,
    Read,
    Cast,
    Address,
    Dereference,
    ToBool,
    Not,
    Negate,
    Increment,   // number: a Fixity
    Binary,      // number: an Operator
    Assign,      // number: the Operator of a compound assignment
    Conditional, // either operand
    Sequence,    // ({ ...; operands[0]; })
    List,        // of initialisers; in a record's, each is a Designate
    Designate,   // symbol = operands[0]
    Temporary,   // a compound literal
    Call,        // of symbol, or else through a pointer; number: CallTraits
    Construct,

    // Statements.
    Declare, // the place operands[0], with the initialiser operands[1] if there is one
    Seed,    // the same for a global or for a member's default
    Return,  // text: the name of the constant, if it is one
    Throw,
};

enum Operator : int64_t {
    NoOperator,
    Add,
    Subtract,
    BitAnd,
    BitOr,
    ShiftRight,
    OtherArithmetic,
    LogicalAnd,
    LogicalOr,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
};

bool holds(Operator comparison, int64_t left, int64_t right);

enum Fixity : int64_t {
    Prefix,
    Postfix
};

enum CallTrait : int64_t {
    HasObject = 1, // operands[0] is the object of a method
    Muted = 2,     // an exception from it is caught and dropped
};

struct Node {
    Op op = Op::Unknown;
    bool isPlace = false; // an assignment or an increment that gives its target, as in C++
    uint32_t id = 0;      // its position in the function
    int64_t number = 0;
    Location location;
    const CType *type = nullptr;
    const Symbol *symbol = nullptr;
    const std::string *text = nullptr;
    llvm::SmallVector<const Node *, 2> operands;

    bool is(Op other) const
    {
        return op == other;
    }
    bool isComparison() const
    {
        return is(Op::Binary) && number >= Equal;
    }
    // The node below any conversions and reads.
    const Node &bare() const;
    // The variable or member that the node names, or null.
    const Symbol *named() const;
    // Whether it reads or writes one character of a string: p[i] or *p.
    bool isCharacterAccess() const;
    // The arguments of a call, without the object.
    llvm::ArrayRef<const Node *> arguments() const;
};

// The identifier that an argument is best known by: "path" for ctx->path.c_str().
std::string spellingOf(const Node *node);

enum class Terminator : uint8_t {
    None,
    Goto,
    Loop, // the test of a for or a while
    Switch,
    Other,
};

struct Block {
    static constexpr int32_t Unreachable = -1;

    std::vector<const Node *> nodes; // operands come before what uses them
    std::vector<int32_t> successors; // with a condition, the first is taken if it is true
    const Node *condition = nullptr;
    const Node *switched = nullptr;
    Terminator terminator = Terminator::None;
    bool hasLabel = false;
    bool neverReturns = false;
};

struct Unit;

// No blocks means that clang could not build the graph.
struct Function {
    const Unit *unit = nullptr;
    const Symbol *symbol = nullptr; // null for the code that initialises the globals
    Location location;
    bool inHeader = false;
    std::deque<Node> nodes;
    std::vector<Block> blocks; // each before its successors, except along a loop's back edge
    int32_t exit = Block::Unreachable;
};

struct Unit {
    std::string file;
    bool strict = false;
    bool declaresFchmod = false; // and fchown and fileno below: a fix may call only these
    bool declaresFchown = false;
    bool declaresFileno = false;
    std::deque<std::string> strings;
    std::deque<CType> types;
    std::deque<Symbol> symbols;
    std::deque<Function> functions;
};

} // namespace cubby
