// Finds a function's models by its name.
#include "model/FunctionModel.h"

#include "value/IdentifierMatch.h"

#include "llvm/Support/ErrorHandling.h"

// The files in lint/models, each ended by a NUL, and then an empty one.
asm(".pushsection .rodata\n"
    "cubby_built_in_models:\n"
    ".incbin \"lint/models/libc.yaml\"\n.byte 0\n"
    ".incbin \"lint/models/glib.yaml\"\n.byte 0\n"
    ".incbin \"lint/models/cxx.yaml\"\n.byte 0, 0\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char cubby_built_in_models[];

namespace cubby
{
namespace
{

const Models *lookUp(const llvm::StringMap<Models> &table, llvm::StringRef name)
{
    auto found = table.find(name);
    return found == table.end() ? nullptr : &found->second;
}

// "filesystem::exists" also stands for that name in std, boost or any other namespace.
const Models *lookUpScoped(const llvm::StringMap<Models> &table, llvm::StringRef name)
{
    for (; name.contains("::"); name = name.split("::").second)
        if (const Models *found = lookUp(table, name))
            return found;
    return nullptr;
}

} // namespace

ModelTable::ModelTable()
{
    for (llvm::StringRef text = cubby_built_in_models; !text.empty(); text = text.end() + 1)
        if (std::string problem = parseModels("built-in models", text, library); !problem.empty())
            llvm::report_fatal_error(llvm::StringRef(problem), false);
}

std::string ModelTable::addProject(llvm::StringRef file, llvm::StringRef text)
{
    llvm::StringMap<Models> added;
    std::string problem = parseModels(file, text, added);
    for (auto &entry : added)
        project[entry.first()] = std::move(entry.second);
    return problem;
}

const Models *ModelTable::declared(const Symbol &function) const
{
    const Models *scoped = lookUpScoped(project, function.qualifiedName);
    return scoped || function.has(Method) ? scoped : lookUp(project, function.name);
}

const Models *ModelTable::builtIn(const Symbol &function) const
{
    if (!function.has(AtFileScope))
        return lookUpScoped(library, function.qualifiedName);
    return function.has(InSystemHeader | ExternC) ? builtIn(plainName(function)) : nullptr;
}

const Models *ModelTable::builtIn(llvm::StringRef name) const
{
    return lookUp(library, name);
}

std::string plainName(const Symbol &function)
{
    std::string name = function.name;
    for (std::string_view prefix : {"__builtin_", "__"})
        if (startsWith(name, prefix))
            name.erase(0, prefix.size());
    for (std::string_view suffix : {"_chk", "64"})
        if (endsWith(name, suffix))
            name.resize(name.size() - suffix.size());
    return name;
}

bool isStringBuffer(const CType *type)
{
    return type && type->is(Shape::Record) && mentions(type->name, "gstring strbuf");
}

} // namespace cubby
