// Translates a function's control flow graph.
#include "frontend/Translator.h"

#include "value/IdentifierMatch.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/CFG.h"

using namespace clang;

namespace cubby
{
namespace
{

// Unlike LLVM's post-order, this one takes the last successor first, which puts the blocks close
// to their order in the source, and skips edges that cannot be taken.
void appendPostOrder(const CFGBlock &root, std::vector<bool> &seen,
                     std::vector<const CFGBlock *> &order)
{
    std::vector<std::pair<const CFGBlock *, unsigned>> stack{{&root, 0}};
    seen[root.getBlockID()] = true;
    while (!stack.empty()) {
        auto [block, done] = stack.back();
        if (done == block->succ_size()) {
            order.push_back(block);
            stack.pop_back();
            continue;
        }
        stack.back().second++;
        const CFGBlock *next = block->succ_rbegin()[done].getReachableBlock();
        if (next && !seen[next->getBlockID()]) {
            seen[next->getBlockID()] = true;
            stack.emplace_back(next, 0);
        }
    }
}

std::vector<const CFGBlock *> reachableBlocks(const CFG &graph)
{
    std::vector<bool> seen(graph.getNumBlockIDs());
    std::vector<const CFGBlock *> order;
    appendPostOrder(graph.getEntry(), seen, order);
    for (const CFGBlock *handlers : graph.try_blocks())
        if (!seen[handlers->getBlockID()])
            appendPostOrder(*handlers, seen, order);
    std::reverse(order.begin(), order.end());
    return order;
}

// Whether the first handler that takes a file system error does nothing with it.
bool dropsErrors(const CXXTryStmt &attempt)
{
    for (unsigned i = 0; i < attempt.getNumHandlers(); i++) {
        const CXXCatchStmt &handler = *attempt.getHandler(i);
        QualType caught = handler.getCaughtType();
        const RecordDecl *record =
            caught.isNull() ? nullptr : caught.getNonReferenceType()->getAsRecordDecl();
        if (!caught.isNull() &&
            (!record || !isOneOf(record->getNameAsString(),
                                 "exception runtime_error system_error filesystem_error")))
            continue;
        return llvm::all_of(handler.getHandlerBlock()->children(), [](const Stmt *statement) {
            const auto *exit = dyn_cast<ReturnStmt>(statement);
            return isa<NullStmt, BreakStmt, ContinueStmt>(statement) ||
                   (exit && !exit->getRetValue());
        });
    }
    return false;
}

Terminator terminatorOf(const Stmt *statement)
{
    if (!statement)
        return Terminator::None;
    if (isa<GotoStmt>(statement))
        return Terminator::Goto;
    if (isa<ForStmt, WhileStmt>(statement))
        return Terminator::Loop;
    return isa<SwitchStmt>(statement) ? Terminator::Switch : Terminator::Other;
}

void translateBlock(NodeBuilder &builder, const CFGBlock &source, Block &block)
{
    for (const CFGElement &element : source) {
        if (auto statement = element.getAs<CFGStmt>()) {
            builder.statement(*statement->getStmt());
        } else if (auto initialiser = element.getAs<CFGInitializer>()) {
            const CXXCtorInitializer &entry = *initialiser->getInitializer();
            SourceLocation at = entry.getSourceLocation();
            if (const FieldDecl *field = entry.getAnyMember())
                builder.add(Op::Declare, QualType(), at,
                            {builder.member(builder.self(), *field, at),
                             builder.expression(entry.getInit())});
        }
    }
    const Stmt *terminator = source.getTerminatorStmt();
    block.terminator = terminatorOf(terminator);
    block.hasLabel = source.getLabel();
    block.neverReturns = source.hasNoReturnElement();
    if (const auto *choice = dyn_cast_or_null<SwitchStmt>(terminator))
        block.switched = builder.expression(choice->getCond());
    else if (terminator && source.succ_size() == 2 && source.getLastCondition())
        block.condition = builder.expression(source.getLastCondition());
}

} // namespace

std::vector<const Decl *> translateBody(Tables &tables, const FunctionDecl &source,
                                        Function &function)
{
    CFG::BuildOptions build;
    build.AddInitializers = true;
    build.setAllAlwaysAdd();
    std::unique_ptr<CFG> graph = CFG::buildCFG(&source, source.getBody(), &tables.context, build);
    if (!graph)
        return {};
    std::vector<const CFGBlock *> order = reachableBlocks(*graph);
    std::vector<int32_t> positions(graph->getNumBlockIDs(), Block::Unreachable);
    for (size_t i = 0; i < order.size(); i++)
        positions[order[i]->getBlockID()] = static_cast<int32_t>(i);
    function.exit = positions[graph->getExit().getBlockID()];

    for (const Stmt *statement : source.getBody()->children())
        if (const auto *locals = dyn_cast_or_null<DeclStmt>(statement))
            tables.outermost.insert(locals->decl_begin(), locals->decl_end());
    NodeBuilder builder(tables, function);
    for (const CFGBlock *handlers : graph->try_blocks())
        if (const auto *attempt = dyn_cast_or_null<CXXTryStmt>(handlers->getTerminatorStmt());
            attempt && dropsErrors(*attempt))
            builder.muted.push_back(attempt->getTryBlock()->getSourceRange());
    for (const CFGBlock *block : order) {
        Block &made = function.blocks.emplace_back();
        translateBlock(builder, *block, made);
        for (const CFGBlock *next : block->succs())
            made.successors.push_back(next ? positions[next->getBlockID()] : Block::Unreachable);
    }
    for (const Decl *declaration : source.decls())
        if (isa<VarDecl, CXXRecordDecl>(declaration))
            builder.inner.push_back(declaration);
    return std::move(builder.inner);
}

} // namespace cubby
