// Translates clang's syntax tree into a Unit. No code outside this folder sees that tree.
#pragma once

#include "code/Code.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeOrdering.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"

#include <memory>

namespace cubby
{

// The check options, which may differ from file to file.
struct Options {
    bool strict = false;
    std::vector<std::pair<std::string, Trait>> listed;
};

std::unique_ptr<Unit> translate(clang::ASTContext &context, const Options &options);

// The absolute name of a file without links, or "" for a buffer that is no file.
std::string realName(const clang::SourceManager &sources, clang::FileID file);

// A unit's types, symbols and file names, each made once.
class Tables
{
public:
    Tables(clang::ASTContext &ast, const Options &chosen, Unit &result);

    const std::string *string(llvm::StringRef text);
    Location locate(clang::SourceLocation location);
    const CType *type(clang::QualType type);
    const Symbol *variable(const clang::VarDecl &declaration);
    const Symbol *field(const clang::FieldDecl &declaration);
    const Symbol *function(const clang::FunctionDecl &declaration);

    clang::ASTContext &context;
    const clang::SourceManager &sources;
    Unit &unit;
    llvm::DenseSet<const clang::Decl *> outermost; // see Trait

private:
    Symbol &add(const clang::NamedDecl &declaration, Role role, clang::QualType type);
    std::string placeKey(const clang::NamedDecl &declaration);
    uint32_t listedTraits(const clang::FunctionDecl &declaration) const;

    const Options &options;
    llvm::StringMap<const std::string *> strings;
    llvm::DenseMap<clang::FileID, const std::string *> files;
    llvm::DenseMap<clang::QualType, const CType *> types;
    llvm::DenseMap<const clang::Decl *, const Symbol *> symbols;
};

// Makes the nodes of one function, and adds them to its last block.
class NodeBuilder
{
public:
    NodeBuilder(Tables &shared, Function &result) : tables(shared), function(result)
    {
    }

    // Each expression is translated once, so a graph's later mention of it finds its node.
    const Node *expression(const clang::Expr *source);
    void statement(const clang::Stmt &source);
    const Node *variable(const clang::VarDecl &declaration);
    const Node *member(const Node *object, const clang::FieldDecl &field, clang::SourceLocation at);
    const Node *self();
    Node &add(Op op, clang::QualType type, clang::SourceLocation at,
              llvm::ArrayRef<const Node *> operands = {});

    std::vector<clang::SourceRange> muted;  // try blocks whose exceptions are dropped
    std::vector<const clang::Decl *> inner; // lambdas that it has come across

private:
    Node &make(Op op, clang::QualType type);
    Node &add(Op op, const clang::Expr &source, llvm::ArrayRef<const Node *> operands = {});
    const Node *number(int64_t value, clang::QualType type);
    const Node *constant(const clang::Expr &source);
    const Node *translate(const clang::Expr &source);
    const Node *string(const clang::StringLiteral &source);
    const Node *reference(const clang::DeclRefExpr &source);
    const Node *element(const clang::ArraySubscriptExpr &source);
    const Node *convert(const clang::CastExpr &source);
    const Node *unary(const clang::UnaryOperator &source);
    const Node *binary(const clang::BinaryOperator &source);
    const Node *list(const clang::InitListExpr &source);
    const Node *call(const clang::CallExpr &source);
    const Node *construct(const clang::CXXConstructExpr &source);
    const Node *defaultArgument(const clang::Expr &source);
    void leave(const clang::ReturnStmt &source);
    int64_t mutedAt(clang::SourceLocation location) const;

    Tables &tables;
    Function &function;
    llvm::DenseMap<const clang::Expr *, const Node *> nodes;
    llvm::DenseMap<std::pair<const void *, int64_t>, const Node *> leaves;
};

// Fills in the function's blocks. Gives the declarations within it that need translating too.
std::vector<const clang::Decl *> translateBody(Tables &tables, const clang::FunctionDecl &source,
                                               Function &function);

} // namespace cubby
