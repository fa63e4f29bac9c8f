// The meaning of calls: which model applies, and the models of functions that build strings.
#include "Flow.h"

#include "Names.h"
#include "Words.h"

using namespace clang;

namespace cubby
{
namespace
{

// A body in this file says more than a name does, except where it works a byte at a time.
bool bodyKnowsBetter(const Callee &callee, const FunctionDecl &function)
{
    const Role &role = callee.roles[0];
    if (!callee.summary || role.does == Does::Unknown)
        return callee.summary;
    if (!role.guessed || role.does == Does::Resolve)
        return false;
    if (role.does == Does::Random)
        return !callee.summary->uses.empty();
    if (role.does == Does::Format)
        return callee.summary->formats;
    if (role.does == Does::Copy)
        return !mentions(callee.name, "cpy cat dup");
    return role.does != Does::Join || !function.isVariadic();
}

} // namespace

const Expr *Flow::Call::argument(int index) const
{
    auto position = static_cast<size_t>(index);
    return position < arguments.size() ? arguments[position] : nullptr;
}

Value Flow::callExpression(const CallExpr &expression)
{
    const FunctionDecl *target = expression.getDirectCallee();
    if (!target)
        return nullptr;
    Call call{&expression, *target, unit.callee(*target), {}};
    call.arguments.append(expression.getArgs(), expression.getArgs() + expression.getNumArgs());
    if (const auto *method = dyn_cast<CXXMemberCallExpr>(&expression)) {
        call.object = valueOf(method->getImplicitObjectArgument());
    } else if (isa<CXXOperatorCallExpr>(expression) && isa<CXXMethodDecl>(target)) {
        call.object = valueOf(call.arguments[0]);
        call.arguments.erase(call.arguments.begin());
        if (target->isDefaulted() && target->getOverloadedOperator() == OO_Equal) {
            state.store(call.object, read(*call.arguments[0]));
            return call.object;
        }
    }
    return dispatch(call);
}

Value Flow::dispatch(const Call &call)
{
    if (unit.context.getLangOpts().CPlusPlus)
        if (std::optional<Value> result = standardCall(call))
            return *result;
    Does does = call.callee.roles[0].does;
    if (does == Does::Print)
        markArguments(call, unit.program.displayed);
    else if (does == Does::Unknown || does == Does::Compare || does == Does::Use)
        markArguments(call, unit.program.examined);
    if (does == Does::Unknown || does == Does::Search)
        for (const Expr *argument : call.arguments)
            noteSeparator(valueOf(argument));

    if (bodyKnowsBetter(call.callee, call.function))
        return applySummary(call);
    Value result = nullptr;
    for (const Role &role : call.callee.roles)
        result = perform(call, role);
    return result;
}

Value Flow::perform(const Call &call, const Role &role)
{
    const Expr *subject = call.argument(role.subject);
    switch (role.does) {
    case Does::Unknown:
        handOverObject(call);
        return unknownCall(call, nullptr);
    case Does::Nothing:
    case Does::Print:
        return nullptr;
    case Does::Use:
        return useFile(call, role);
    case Does::Stat:
    case Does::Access:
    case Does::Predicate:
        return checkFile(call, role);
    case Does::Resolve:
        return resolve(call, role);
    case Does::Compare:
        return compareStrings(call, role);
    case Does::MakeTemp:
        return makeTemp(call, role);
    case Does::Format:
        return buildFormat(call, role);
    case Does::Join:
        return buildJoin(call, role);
    case Does::Copy:
        return buildCopy(call, role);
    case Does::Clear:
        if (subject && pointeeBeforeCasts(subject)->isCharType())
            state.write(valueOf(subject), terms.literal(""), nullptr);
        else
            state.store(valueOf(subject), nullptr);
        return valueOf(subject);
    case Does::Allocate:
        return allocate(call.site, nullptr);
    case Does::Parent:
        return allocate(call.site, parentOf(terms, textOf(subject)));
    case Does::Length:
        return terms.make(Kind::Length, textOf(subject));
    case Does::Search:
        return offset(valueOf(subject),
                      terms.opaque(call.site, mentions(call.callee.name, "strrchr memrchr")
                                                  ? LastSeparator
                                                  : 0),
                      unit.context.CharTy, call.site);
    case Does::PassOn:
        return valueOf(subject) == terms.number(0) ? allocate(call.site, nullptr)
                                                   : valueOf(subject);
    case Does::Getenv:
        return environment(call);
    case Does::TempDirectory:
        return deliver(call, role,
                       terms.make(Kind::TempRoot, {}, 0, call.site, call.callee.name + "()"));
    case Does::Predictable:
        return terms.make(Kind::Predictable, {}, 0, nullptr, call.callee.name);
    case Does::Random:
        return unknownCall(call, terms.make(Kind::Private, {}, role.detail, call.site));
    case Does::Umask: {
        Value before = state.load(setting("umask"));
        state.store(setting("umask"), valueOf(subject));
        return before;
    }
    }
    return nullptr;
}

Value Flow::setting(std::string_view name)
{
    return terms.make(Kind::Setting, {}, 0, nullptr, name);
}

Value Flow::unknownText(Site site, int64_t which)
{
    return terms.make(Kind::Text, terms.opaque(site, which));
}

Value Flow::allocate(Site site, Value text, int64_t which)
{
    Value buffer = terms.make(Kind::Heap, {}, which, site);
    state.store(buffer, text);
    return buffer;
}

// Puts a builder's text where that builder puts it, and gives the call's value.
Value Flow::deliver(const Call &call, const Role &role, Value text)
{
    const Expr *out = call.argument(role.out);
    Value target = valueOf(out);
    if (!text)
        text = unknownText(call.site);
    if (!out || target == terms.number(0))
        return isStringClass(call.function.getReturnType()) ? text : allocate(call.site, text);
    if (out->getType()->isPointerType() && isCharPointer(out->getType()->getPointeeType())) {
        Value head = role.appends ? state.text(state.load(target)) : nullptr;
        Value buffer = allocate(call.site, head ? terms.concat({head, text}, call.site) : text);
        state.store(target, buffer);
        return call.function.getReturnType()->isPointerType() ? buffer : nullptr;
    }
    if (role.appends)
        state.append(target, text, call.site);
    else
        state.write(target, text, call.site);
    if (mentions(call.callee.name, "stpcpy stpncpy mempcpy"))
        return offset(target, terms.opaque(call.site), unit.context.CharTy, call.site);
    if (call.function.getReturnType()->isPointerType())
        return target;
    return findPiece(target, Kind::Inside) ? nullptr : terms.make(Kind::Length, state.text(target));
}

Value Flow::formatted(const Call &call, Value format, unsigned first)
{
    auto argument = [&](unsigned index, bool asText) {
        const Expr *given = call.argument(static_cast<int>(first + index));
        Value value = asText ? textOf(given) : valueOf(given);
        return value ? value : unknownText(call.site, index + 1);
    };
    return expandFormat(terms, format, argument, call.site);
}

Value Flow::buildFormat(const Call &call, const Role &role)
{
    Value format = textOf(call.argument(role.subject));
    if (call.function.isVariadic())
        return deliver(call, role, formatted(call, format, call.function.getNumParams()));
    summary.formats |= function.isVariadic();
    return deliver(call, role, terms.make(Kind::Formatted, format));
}

Value Flow::buildJoin(const Call &call, const Role &role)
{
    Values texts;
    for (int i = role.subject; const Expr *argument = call.argument(i); i++) {
        bool string = isCharPointer(argument->getType()) || isStringClass(argument->getType());
        Value text = string ? textOf(argument) : nullptr;
        if (text && role.detail && !texts.empty())
            texts.push_back(terms.literal("/"));
        if (text)
            texts.push_back(text);
    }
    return deliver(call, role, terms.concat(texts, call.site));
}

Value Flow::buildCopy(const Call &call, const Role &role)
{
    const Expr *source = call.argument(role.subject);
    const Expr *out = call.argument(role.out);
    if (source && out && pointeeBeforeCasts(source)->isRecordType()) {
        state.store(valueOf(out), valueOf(source));
        return valueOf(out);
    }
    return deliver(call, role, textOf(source));
}

Value Flow::makeTemp(const Call &call, const Role &role)
{
    Value secret = terms.make(Kind::Private, {}, role.detail, call.site, call.callee.name);
    Value head = role.out == role.subject ? textOf(call.argument(role.subject)) : nullptr;
    if (!head || mentions(call.callee.name, "tmpnam"))
        head = terms.make(Kind::TempRoot, {}, 0, call.site, "$TMPDIR/");
    Value name = terms.concat({head, secret});
    if (role.detail == GuessedName) {
        Use use;
        use.action = Action::GuessName;
        use.site = call.site;
        use.function = call.callee.name;
        use.name = secret;
        record(use);
    }
    Value buffer = deliver(call, role, name);
    return role.detail == TempFile ? terms.make(Kind::Descriptor, name, 0, call.site) : buffer;
}

Value Flow::environment(const Call &call)
{
    return terms.map(textOf(call.argument(0)), [&](Value name) {
        if (!name->is(Kind::Literal))
            return unknownText(call.site);
        if (isOneOf(name->text, "TMPDIR TMP TEMP TEMPDIR"))
            return terms.make(Kind::TempRoot, {}, 0, call.site, "$" + name->text);
        return terms.make(Kind::Predictable, {}, 0, nullptr, "$" + name->text);
    });
}

} // namespace cubby
