// Stores a unit, or checks one or many. Lists in files are of records that each end with a NUL.
#include "frontend/Session.h"

#include "checks/Analysis.h"
#include "code/Archive.h"
#include "frontend/Sources.h"

#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>
#include <unistd.h>

namespace cubby
{
namespace
{

constexpr int NotAnalysed = 2;
constexpr llvm::StringRef EndOfRecord("\0", 1);
constexpr llvm::StringRef EndOfList("\0\0", 2);

std::unique_ptr<llvm::MemoryBuffer> readWhole(llvm::StringRef path)
{
    auto buffer = llvm::MemoryBuffer::getFile(path);
    if (!buffer)
        refuse(path.str() + ": " + buffer.getError().message());
    return std::move(*buffer);
}

void storeUnit(const char *path, Unit &unit, const clang::SourceManager &sources)
{
    std::error_code error;
    llvm::raw_fd_ostream out(path, error);
    if (!error) {
        for (const std::string &name : filesRead(sources))
            out << name << EndOfRecord;
        out << EndOfRecord << writeUnit(unit);
        out.close();
        error = out.error();
    }
    if (error)
        refuse("cannot write the summary of " + unit.file + ": " + error.message());
}

std::unique_ptr<Unit> loadUnit(llvm::StringRef path)
{
    std::unique_ptr<Unit> unit = readUnit(readWhole(path)->getBuffer().split(EndOfList).second);
    if (!unit)
        refuse(path.str() + ": the summary is damaged");
    return unit;
}

void loadModels(ModelTable &models, llvm::StringRef path)
{
    std::string problem = models.addProject(path, readWhole(path)->getBuffer());
    if (!problem.empty())
        refuse(problem);
}

} // namespace

void refuse(const std::string &reason)
{
    llvm::errs() << "cubby-lint: " << reason << "\n";
    _exit(NotAnalysed);
}

Session::Session(clang::ASTContext &context, const Options &options, const std::string &modelsFile)
{
    if (const char *summary = std::getenv("CUBBY_LINT_SUMMARY")) {
        storeUnit(summary, *translate(context, options), context.getSourceManager());
        return;
    }
    ModelTable models;
    if (const char *program = std::getenv("CUBBY_LINT_PROGRAM")) {
        isWholeProgram = true;
        std::unique_ptr<llvm::MemoryBuffer> list = readWhole(program);
        llvm::SmallVector<llvm::StringRef, 0> records;
        list->getBuffer().split(records, EndOfRecord, -1, false);
        for (llvm::StringRef record : records) {
            if (record.consume_front("M"))
                loadModels(models, record);
            else
                linker.add(loadUnit(record.drop_front()));
        }
    } else {
        if (!modelsFile.empty())
            loadModels(models, modelsFile);
        linker.add(translate(context, options));
    }
    report = analyse(linker.link(), models);
}

} // namespace cubby
