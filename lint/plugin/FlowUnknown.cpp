// The meaning of a call of a function that has neither a model nor a body in this file.
#include "Flow.h"

#include "Names.h"
#include "Words.h"

using namespace clang;

namespace cubby
{
namespace
{

bool isRandomDevice(Value value)
{
    Value opened = findPiece(value, Kind::Descriptor);
    return opened && isOneOf(opened->parts[0]->text, "/dev/urandom /dev/random");
}

bool isString(const Expr *argument)
{
    return isCharPointer(argument->getType()) || isStringClass(argument->getType());
}

bool pointsAtWritable(QualType type)
{
    return !type->getPointeeType().isNull() && !type->getPointeeType().isConstQualified();
}

} // namespace

Value Flow::randomInput(const Call &call)
{
    for (const Expr *argument : call.arguments) {
        if (isRandomDevice(valueOf(argument)))
            return terms.make(Kind::Private, {}, Random, call.site);
        QualType type = argument->getType();
        Value input = type->isPointerType() ? textOf(argument) : valueOf(argument);
        if (Value random = type->isScalarType() ? randomPart(input) : nullptr)
            return random;
    }
    return nullptr;
}

// What a function that makes a string is likely to make of a temp name: option("log", "/tmp/log")
// may give its default, and child("/tmp", "log") a name in that directory.
Value Flow::tempInput(const Call &call)
{
    const std::string &name = call.callee.name;
    if (mentions(name, "temp tmp uniq private secure safe base suffix extension hash"))
        return nullptr;
    Value made = nullptr;
    bool first = true;
    for (unsigned i = 0; i < call.arguments.size(); i++) {
        const Expr *argument = call.arguments[i];
        bool output = i < call.function.getNumParams() && rewritesString(call, i) &&
                      !alternatives(valueOf(argument))[0]->isText();
        if (!isString(argument) || output)
            continue;
        Value text = textOf(argument);
        if (made) {
            made = terms.map(made, [&](Value head) {
                Value separator = endsWithSlash(head) ? nullptr : terms.literal("/");
                return tempName(head)->isEntry() ? head : terms.concat({head, separator, text});
            });
        } else if (!first || !mentions(name, "read load content slurp")) {
            made = text;
        }
        first = false;
        made = terms.map(made, [](Value one) { return tempName(one) ? one : nullptr; });
    }
    return made;
}

// Much code takes char * only to read it. A pointer from elsewhere, given no size, is such a case.
bool Flow::rewritesString(const Call &call, unsigned index)
{
    const FunctionDecl &target = call.function;
    if (index < target.getNumParams() && !pointsAtWritable(target.getParamDecl(index)->getType()))
        return false;
    const Expr *next = call.argument(static_cast<int>(index) + 1);
    bool sized = next && next->getType()->isIntegerType() && index + 1 < target.getNumParams() &&
                 !mentions(target.getParamDecl(index + 1)->getName(), "mode flag perm");
    bool reads =
        valueOf(call.arguments[index])->is(Kind::Content) ||
        call.callee.roles[0].does == Does::Use ||
        hasWord(call.callee.name, "log debug trace warn error check exists is unlink remove");
    return sized || !reads;
}

void Flow::forgetArguments(const Call &call, Value random, Value temp)
{
    for (unsigned i = 0; i < call.arguments.size(); i++) {
        const Expr *bare = call.arguments[i]->IgnoreParenCasts();
        bool writable = i < call.function.getNumParams()
                            ? pointsAtWritable(call.function.getParamDecl(i)->getType())
                            : mentions(call.callee.name, "scanf") || isa<UnaryOperator>(bare);
        if (!writable)
            continue;
        Value target = valueOf(call.arguments[i]);
        if (pointeeBeforeCasts(bare)->isCharType() || isStringClass(bare->getType())) {
            Value text = terms.choice({unknownText(call.site, i + 1), temp});
            if (random || rewritesString(call, i))
                state.write(target, random ? random : text, nullptr);
        } else if (isStringBuffer(pointeeBeforeCasts(bare))) {
            state.store(target, random ? random : unknownText(call.site, i + 1));
        } else if (isa<UnaryOperator>(bare) || isOwnStorage(target)) {
            state.store(target, random ? random : terms.opaque(call.site, i + 1));
        }
    }
}

// Forgets what the callee may rewrite. If it is given something random, so is all that it makes.
Value Flow::unknownCall(const Call &call, Value random)
{
    Values inputs{call.object};
    for (const Expr *argument : call.arguments)
        inputs.push_back(valueOf(argument));
    random = random ? random : randomInput(call);
    Value temp = call.callee.roles[0].action == Action::Shell ? nullptr : tempInput(call);
    forgetArguments(call, random, temp);

    QualType result = call.function.getReturnType();
    if (!isCharPointer(result) && !isStringClass(result))
        return random ? random : result->isIntegerType() ? derived(inputs, call.site) : nullptr;
    // What comes back as const char * is usually looked up, and the same when asked for again.
    if (!random && isCharPointer(result) && result->getPointeeType().isConstQualified())
        return terms.choice({terms.make(Kind::Text, terms.blur(inputs, &call.callee)), temp});
    Value text = random ? random : terms.choice({unknownText(call.site), temp});
    return isStringClass(result) ? text : allocate(call.site, text);
}

} // namespace cubby
