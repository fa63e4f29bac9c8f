// Translates types and declarations, and gives each the key by which other files know it.
#include "frontend/Translator.h"

#include "value/IdentifierMatch.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace cubby
{
namespace
{

std::string qualifiedNameOf(const NamedDecl &declaration)
{
    std::string name = declaration.getNameAsString();
    if (isa<CXXConversionDecl>(declaration))
        name = "operator conversion";
    else if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
        name = constructor->getParent()->getNameAsString();
    for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
        if (const auto *named = dyn_cast<NamedDecl>(scope);
            named && named->getIdentifier() && !scope->isInlineNamespace())
            name.insert(0, named->getNameAsString() + "::");
    return name;
}

bool isStringRecord(const RecordDecl &record)
{
    if (!record.getIdentifier() ||
        !isOneOf(record.getName(), "basic_string basic_string_view path"))
        return false;
    std::string name = qualifiedNameOf(record);
    return startsWith(name, "std::") || endsWith(name, "filesystem::path");
}

Shape shapeOf(const Type &type)
{
    if (type.isVoidType())
        return Shape::Void;
    if (type.isBooleanType())
        return Shape::Bool;
    if (type.isCharType())
        return Shape::Char;
    if (type.isIntegralOrEnumerationType())
        return Shape::Integer;
    if (type.isArithmeticType())
        return Shape::Floating;
    if (type.isPointerType())
        return Shape::Pointer;
    if (type.isArrayType())
        return Shape::Array;
    if (type.isReferenceType())
        return Shape::Reference;
    const RecordDecl *record = type.getAsRecordDecl();
    return !record ? Shape::Other : isStringRecord(*record) ? Shape::String : Shape::Record;
}

bool isVaList(QualType type)
{
    const RecordDecl *record = type->getPointeeOrArrayElementType()->getAsRecordDecl();
    return record && record->getIdentifier() && mentions(record->getName(), "va_list");
}

uint32_t traitsOf(const FunctionDecl &function)
{
    auto trait = [](bool holds, Trait which) { return holds ? static_cast<uint32_t>(which) : 0U; };
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    const auto *constructor = dyn_cast<CXXConstructorDecl>(&function);
    bool copies = constructor ? constructor->isCopyOrMoveConstructor()
                              : method && method->isDefaulted() &&
                                    method->getOverloadedOperator() == OO_Equal;
    return trait(function.getBuiltinID() && function.getFirstDecl()->isImplicit(), InSystemHeader) |
           trait(function.isExternC(), ExternC) |
           trait(function.getDeclContext()->getRedeclContext()->isTranslationUnit(), AtFileScope) |
           trait(function.isVariadic(), Variadic) |
           trait(function.hasAttr<SentinelAttr>(), HasSentinel) |
           trait(function.hasAttr<FormatAttr>(), HasFormat) | trait(method, Method) |
           trait(method && method->isConst(), ConstMethod) |
           trait(method && method->getParent()->isLambda(), Lambda) | trait(copies, Copies);
}

int32_t formatIndexOf(const FunctionDecl &function)
{
    const auto *format = function.getAttr<FormatAttr>();
    if (!format || !mentions(format->getType()->getName(), "printf"))
        return -1;
    // The attribute counts from 1, and counts the object of a method.
    return format->getFormatIdx() - (function.isCXXInstanceMember() ? 2 : 1);
}

// What tells a C++ function from its overloads and from other instances of its template.
std::string overloadOf(const FunctionDecl &function)
{
    std::string text;
    llvm::raw_string_ostream out(text);
    const PrintingPolicy &policy = function.getASTContext().getPrintingPolicy();
    function.getNameForDiagnostic(out, policy, true);
    function.getType().getCanonicalType().print(out, policy);
    return out.str();
}

} // namespace

std::string realName(const SourceManager &sources, FileID file)
{
    auto name = sources.getNonBuiltinFilenameForID(file);
    if (!name || !sources.getFileEntryForID(file))
        return "";
    SmallString<256> absolute(*name);
    SmallString<256> real;
    sources.getFileManager().makeAbsolutePath(absolute);
    return std::string(llvm::sys::fs::real_path(absolute, real) ? absolute : real);
}

Tables::Tables(ASTContext &ast, const Options &chosen, Unit &result)
    : context(ast), sources(ast.getSourceManager()), unit(result), options(chosen)
{
}

const std::string *Tables::string(StringRef text)
{
    const std::string *&kept = strings[text];
    return kept ? kept : kept = &unit.strings.emplace_back(text);
}

Location Tables::locate(SourceLocation location)
{
    std::pair<FileID, unsigned> place = sources.getDecomposedLoc(sources.getFileLoc(location));
    if (place.first.isInvalid())
        return {string(""), 0};
    const std::string *&file = files[place.first];
    if (!file)
        file = string(realName(sources, place.first));
    return {file, place.second};
}

const CType *Tables::type(QualType type)
{
    type = type.isNull() ? QualType(context.VoidTy) : type.getCanonicalType();
    if (const CType *known = types.lookup(type))
        return known;
    CType &made = unit.types.emplace_back();
    types[type] = &made;
    made.shape = isVaList(type) ? Shape::VaList : shapeOf(*type);
    made.isConst = type.isConstQualified();
    if (const ArrayType *array = made.is(Shape::Array) ? context.getAsArrayType(type) : nullptr)
        made.target = this->type(array->getElementType());
    else if (made.is(Shape::Pointer) || made.is(Shape::Reference))
        made.target = this->type(type->getPointeeType());
    else if (const RecordDecl *record = type->getAsRecordDecl())
        made.name = record->getNameAsString();
    return &made;
}

Symbol &Tables::add(const NamedDecl &declaration, Role role, QualType type)
{
    Symbol &made = unit.symbols.emplace_back();
    made.role = role;
    made.name = declaration.getNameAsString();
    made.type = this->type(type);
    if (role != Role::Local && role != Role::Parameter) {
        if (sources.isInSystemHeader(declaration.getCanonicalDecl()->getLocation()))
            made.traits |= InSystemHeader;
        if (declaration.isExternallyVisible())
            made.traits |= External;
    }
    return made;
}

// What is private to a header is taken to be one thing in all the files that include it.
std::string Tables::placeKey(const NamedDecl &declaration)
{
    Location location = locate(declaration.getCanonicalDecl()->getLocation());
    return *location.file + ":" + std::to_string(location.offset) + ":";
}

const Symbol *Tables::variable(const VarDecl &declaration)
{
    if (const Symbol *known = symbols.lookup(declaration.getCanonicalDecl()))
        return known;
    const auto *parameter = dyn_cast<ParmVarDecl>(&declaration);
    Role role = parameter                       ? Role::Parameter
                : declaration.hasLocalStorage() ? Role::Local
                                                : Role::Global;
    Symbol &made = add(declaration, role, declaration.getType());
    if (parameter)
        made.index = static_cast<int32_t>(parameter->getFunctionScopeIndex());
    if (outermost.count(&declaration))
        made.traits |= Outermost;
    if (role == Role::Global)
        made.key =
            (made.has(External) && !declaration.isStaticLocal() ? "" : placeKey(declaration)) +
            qualifiedNameOf(declaration);
    return symbols[declaration.getCanonicalDecl()] = &made;
}

const Symbol *Tables::field(const FieldDecl &declaration)
{
    if (const Symbol *known = symbols.lookup(&declaration))
        return known;
    Symbol &made = add(declaration, Role::Field, declaration.getType());
    const RecordDecl &record = *declaration.getParent();
    const NamedDecl *name = record.getTypedefNameForAnonDecl();
    name = record.getIdentifier() ? &record : name;
    // Two files may each have a structure of one name, so its size is part of the key.
    auto fields = std::distance(record.field_begin(), record.field_end());
    made.key = (name ? qualifiedNameOf(*name) : placeKey(record)) + "/" + std::to_string(fields) +
               "." + std::to_string(declaration.getFieldIndex()) + made.name;
    return symbols[&declaration] = &made;
}

uint32_t Tables::listedTraits(const FunctionDecl &declaration) const
{
    uint32_t traits = 0;
    for (const auto &[name, trait] : options.listed)
        if (name == declaration.getNameAsString() || name == declaration.getQualifiedNameAsString())
            traits |= trait;
    return traits;
}

const Symbol *Tables::function(const FunctionDecl &declaration)
{
    if (const Symbol *known = symbols.lookup(declaration.getCanonicalDecl()))
        return known;
    const FunctionDecl &latest = *declaration.getMostRecentDecl();
    Symbol &made = add(latest, Role::Function, latest.getReturnType());
    made.traits |= traitsOf(latest) | listedTraits(latest);
    made.index = formatIndexOf(latest);
    made.qualifiedName = qualifiedNameOf(latest);
    bool overloaded = context.getLangOpts().CPlusPlus && !latest.isExternC();
    // The library's own templates have no body that is analysed, and are slow to print.
    if (!made.has(InSystemHeader) || !overloaded)
        made.key = (made.has(External) ? "" : placeKey(latest)) +
                   (overloaded ? overloadOf(latest) : made.name);
    const FunctionDecl *definition = latest.getDefinition();
    for (const ParmVarDecl *parameter : (definition ? *definition : latest).parameters())
        made.parameters.push_back(variable(*parameter));
    return symbols[declaration.getCanonicalDecl()] = &made;
}

} // namespace cubby
