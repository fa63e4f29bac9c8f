// The C++ standard library: std::string, string streams, file streams and std::filesystem.
// A string object is treated as a buffer, and a temporary as its text.
#include "Flow.h"

#include "Names.h"
#include "Words.h"

using namespace clang;

namespace cubby
{
namespace
{

bool isInStd(const Decl &declaration)
{
    for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
        if (scope->isStdNamespace())
            return true;
    return false;
}

// The name of a class of the standard library, or "".
std::string_view standardName(const CXXRecordDecl *record)
{
    return record && record->getIdentifier() && isInStd(*record) ? record->getName() : "";
}

bool isText(const Expr *expression)
{
    return expression && (isStringClass(expression->getType()) ||
                          expression->getType()->getPointeeOrArrayElementType()->isCharType());
}

constexpr std::string_view StringClasses = "basic_string basic_string_view path";
constexpr std::string_view FileStreams = "basic_ofstream basic_ifstream basic_fstream";
constexpr std::string_view StringStreams = "basic_ostringstream basic_stringstream";

} // namespace

bool isStringClass(QualType type)
{
    return isOneOf(standardName(type.getNonReferenceType()->getAsCXXRecordDecl()), StringClasses);
}

// The text that an operand of + or << adds.
Value Flow::operandText(const Expr *expression)
{
    Value value = valueOf(expression);
    if (!expression || !expression->getType()->isArithmeticType())
        return state.text(value);
    if (expression->getType()->isCharType() && value->is(Kind::Number))
        return terms.literal(std::string(1, static_cast<char>(value->number)), expression);
    return terms.digits(value);
}

Value Flow::openStream(const Call &call, std::string_view stream)
{
    if (!isText(call.argument(0)))
        return nullptr;
    Use use;
    use.site = call.site;
    use.function = "std::" + std::string(stream.substr(stream.find('_') + 1));
    use.name = textOf(call.argument(0));
    use.flags = terms.literal(stream == "basic_ifstream"  ? "r"
                              : stream == "basic_fstream" ? "r+"
                                                          : "w");
    size_t before = creations.size();
    record(use);
    // A stream keeps its failure in its state, which is not followed.
    creations.resize(before);
    return nullptr;
}

Value Flow::construct(const CXXConstructExpr &expression)
{
    const CXXConstructorDecl &constructor = *expression.getConstructor();
    Call call{&expression, constructor, unit.callee(constructor), {}};
    call.arguments.append(expression.getArgs(), expression.getArgs() + expression.getNumArgs());
    std::string_view name = standardName(constructor.getParent());
    const Expr *first = call.argument(0);
    if (isOneOf(name, FileStreams))
        return openStream(call, name);
    if (isOneOf(name, StringClasses) || isOneOf(name, StringStreams))
        return !first ? terms.literal("") : isText(first) ? textOf(first) : unknownText(call.site);
    if (constructor.isCopyOrMoveConstructor())
        return valueOf(first);
    call.object = allocate(call.site, nullptr);
    if (call.callee.summary)
        applySummary(call);
    return call.object;
}

std::optional<Value> Flow::stringQuery(const Call &call)
{
    const std::string &name = call.callee.name;
    Value text = state.text(call.object);
    if (isOneOf(name, "c_str data string native u8string generic_string str lexically_normal") ||
        isa<CXXConversionDecl>(call.function))
        return call.object;
    if (isOneOf(name, "size length"))
        return terms.make(Kind::Length, text);
    if (name == "parent_path")
        return parentOf(terms, text);
    if (isOneOf(name, "operator[] at back"))
        return offset(call.object,
                      call.argument(0) ? valueOf(call.argument(0)) : terms.opaque(call.site),
                      unit.context.CharTy, call.site);
    const Expr *prefix = nullptr;
    bool fromStart = valueOf(call.argument(name == "compare" ? 0 : 1)) == terms.number(0);
    if (name == "starts_with" || (name == "rfind" && fromStart) || name == "find")
        prefix = call.argument(0);
    else if (name == "compare" && fromStart)
        prefix = call.argument(2);
    const auto *method = dyn_cast<CXXMemberCallExpr>(call.site);
    if (!method || !isText(prefix))
        return std::nullopt;
    markResolved(text, unit.program.examined);
    Comparison comparison{call.site,
                          name,
                          text,
                          textOf(prefix),
                          spellingOf(method->getImplicitObjectArgument()),
                          spellingOf(prefix)};
    if (name == "find")
        searches[terms.opaque(call.site)] = {terms.number(0), comparison};
    else
        record(comparison);
    return nullptr;
}

std::optional<Value> Flow::stringMethod(const Call &call)
{
    if (std::optional<Value> answer = stringQuery(call))
        return answer;
    const std::string &name = call.callee.name;
    const auto &method = cast<CXXMethodDecl>(call.function);
    bool joins = standardName(method.getParent()) == "path" && isOneOf(name, "append operator/=");
    if (isOneOf(name, "append operator+= operator/= concat push_back")) {
        Value tail =
            terms.concat({joins ? terms.literal("/") : nullptr, operandText(call.argument(0))});
        if (alternatives(call.object)[0]->isText())
            return terms.concat({call.object, tail}, call.site);
        state.append(call.object, tail, call.site);
    } else if (isOneOf(name, "assign operator=") && isText(call.argument(0))) {
        state.store(call.object, textOf(call.argument(0)));
    } else if (name == "clear") {
        state.store(call.object, terms.literal(""));
    } else if (method.isConst() || isOneOf(name, "reserve begin end front")) {
        return isStringClass(method.getReturnType()) ? unknownText(call.site) : nullptr;
    } else {
        state.store(call.object, unknownText(call.site));
    }
    return call.object;
}

std::optional<Value> Flow::standardCall(const Call &call)
{
    if (!isInStd(call.function))
        return std::nullopt;
    const std::string &name = call.callee.name;
    const Expr *first = call.argument(0);
    if (name == "operator<<") {
        Value stream = call.object ? call.object : valueOf(first);
        Value operand = operandText(call.arguments.back());
        if (Value held = state.cells.get(stream); held && alternatives(held)[0]->isText())
            state.append(stream, operand, call.site);
        else
            markResolved(operand, unit.program.displayed);
        return stream;
    }
    if (const auto *method = dyn_cast<CXXMethodDecl>(&call.function)) {
        std::string_view owner = standardName(method->getParent());
        if (isOneOf(owner, FileStreams) && name == "open")
            return openStream(call, owner);
        bool string = isOneOf(owner, StringClasses) || isOneOf(owner, StringStreams);
        return string && call.object ? stringMethod(call) : std::nullopt;
    }
    if (isOneOf(name, "move forward") && call.arguments.size() == 1)
        return valueOf(first);
    if (name == "to_string")
        return terms.digits(valueOf(first));
    if (isOneOf(name, "operator+ operator/") && isStringClass(call.function.getReturnType()))
        return terms.concat({operandText(first), name == "operator/" ? terms.literal("/") : nullptr,
                             operandText(call.argument(1))},
                            call.site);
    return std::nullopt;
}

} // namespace cubby
