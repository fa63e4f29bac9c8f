// What each answer would show. It becomes known only where the answer is tested.
#include "effects/Questions.h"

#include "effects/Files.h"
#include "engine/Operators.h"

#include <fcntl.h>
#include <unistd.h>

namespace cubby
{
namespace
{

// What a successful access() or g_file_test() has shown, beyond that the name exists.
unsigned knowledgeFrom(Effect effect, std::optional<int64_t> how)
{
    constexpr int64_t GlibIsSymlink = 2, GlibIsExecutable = 8;
    if (effect == Effect::Access)
        return !how || how == F_OK ? 0U : how == X_OK ? Runnable : Accessible;
    if (effect != Effect::GlibTest || !how)
        return 0;
    return *how & GlibIsSymlink ? Symlink : *how & GlibIsExecutable ? Runnable : 0U;
}

} // namespace

Value checkFile(const Call &call, const FunctionModel &model)
{
    State &state = call.frame.state;
    ValueFactory &values = call.frame.values;
    Value name = nameOf(call, model);
    Value how = call.value(model.flags);
    unsigned shown = Present | knowledgeFrom(model.effect, constantOf(how));
    if (model.effect == Effect::Stat) {
        bool noFollow = model.detail || (how && (how->number & AT_SYMLINK_NOFOLLOW));
        state.store(call.value(model.out),
                    values.make(Kind::Status, name, noFollow, &call.site, call.callee.name));
        state.learn(name, Statted, &call.site, call.callee.name);
    } else {
        shown |= static_cast<unsigned>(model.detail);
    }
    auto facts = [&](unsigned knowledge) {
        return values.make(Kind::List, state.fact(name, knowledge, &call.site, call.callee.name));
    };
    Value failed = facts(shown & Symlink ? Symlink : Absent);
    Value never = values.make(Kind::List, {}, Impossible);
    if (model.effect == Effect::Predicate || model.effect == Effect::GlibTest)
        return values.make(Kind::Verdict, {never, failed, facts(shown)});
    return values.make(Kind::Verdict, {failed, facts(shown), never});
}

// A project's guard vouches for the directory itself, as making it would. One that may follow a
// link is named in the Guard, as a stat is.
Value guardDirectory(const Call &call, const FunctionModel &model)
{
    State &state = call.frame.state;
    Value name = nameOf(call, model);
    if (!(model.detail & Owner))
        state.learn(name, Symlink, &call.site, call.callee.name);
    else
        state.proveIf(
            state.guard(name, Owner | Made, model.detail & Symlink ? nullptr : &call.site),
            call.frame.values.opaque(&call.site), model.when);
    return nullptr;
}

Value resolveName(const Call &call, const FunctionModel &model)
{
    Value input = call.text(model.subject);
    Value resolved =
        call.frame.values.make(Kind::Resolved, input ? input : call.frame.unknownText(&call.site),
                               0, &call.site, call.callee.name);
    call.frame.state.noteResolution(resolved);
    return call.deliver(model, resolved);
}

} // namespace cubby
