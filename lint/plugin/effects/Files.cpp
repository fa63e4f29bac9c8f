// Each use of a name is recorded, and may change the working directory, a Guard or a descriptor.
#include "effects/Files.h"

#include "effects/Commands.h"
#include "effects/Unknown.h"
#include "engine/Events.h"
#include "engine/Operators.h"
#include "value/IdentifierMatch.h"
#include "value/Paths.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cubby
{
namespace
{

Value socketName(Frame &frame, const Node *address)
{
    // With _GNU_SOURCE the address arrives inside a transparent union.
    if (address->bare().is(Op::Temporary))
        address = address->bare().operands[0];
    if (isOneOf(pointeeOf(*address).name, "sockaddr_in sockaddr_in6 sockaddr_nl sockaddr_ll"))
        return nullptr;
    return frame.state.text(frame.values.map(frame.valueOf(address), [&](Value object) {
        return frame.values.make(Kind::Field, object, 0, nullptr, "sun_path");
    }));
}

// As O_ flags, or as the mode of fopen.
Value flagsOf(const Call &call, const FunctionModel &model)
{
    ValueFactory &values = call.frame.values;
    const Node *flags = call.argument(model.flags);
    if (!flags)
        return values.number(model.detail);
    if (flags->type->isString())
        return call.text(model.flags);
    Value given = call.value(model.flags);
    if (model.action != Action::ChangeMode && model.action != Action::ChangeOwner)
        return model.detail ? values.bits(given, model.detail) : given;
    return values.map(given, [&](Value one) {
        bool isKnown = one->is(Kind::Number) || one->is(Kind::Bits);
        return values.number(isKnown && (one->number & AT_SYMLINK_NOFOLLOW) ? O_NOFOLLOW
                                                                            : model.detail);
    });
}

// What the call leaves behind, and its result.
Value afterUse(const Call &call, const FunctionModel &model, const Use &use)
{
    Frame &frame = call.frame;
    ValueFactory &values = frame.values;
    switch (use.action) {
    case Action::Open:
    case Action::List: {
        Value flags = findPiece(use.flags, Kind::Number);
        return model.fails != Fails::Result || call.site.type->isObject()
                   ? nullptr
                   : values.make(Kind::Descriptor, use.name,
                                 flags && (flags->number & O_PATH) ? PathOnly : 0, &call.site);
    }
    case Action::MakeDirectory:
        frame.state.proveIf(frame.state.guard(use.name, Made, nullptr), values.opaque(&call.site),
                            call.site.type->is(Shape::Bool) ? NonZero : Zero | Positive);
        return nullptr;
    case Action::Remove:
    case Action::RenameFrom:
    case Action::RenameTo:
        for (Value name : alternatives(use.name))
            frame.state.opens.set(values.plain(name), nullptr);
        return nullptr;
    case Action::Enter:
        if (Value type = call.text(model.other);
            type && values.plain(type) == values.literal("tmpfs"))
            frame.state.store(frame.setting("tmpfs"), use.name);
        return nullptr;
    case Action::ChangeDirectory:
        frame.state.store(frame.setting("cwd"),
                          llvm::any_of(alternatives(use.name), tempName) ? use.name : nullptr);
        return nullptr;
    default:
        return use.action == Action::Hand ? unknownCall(call) : nullptr;
    }
}

} // namespace

Value nameOf(const Call &call, const FunctionModel &model)
{
    Frame &frame = call.frame;
    const Node *argument = call.argument(model.subject);
    if (!argument || argument->type->isInteger())
        return call.value(model.subject);
    if ((model.action == Action::Bind || model.action == Action::Connect) &&
        !argument->type->isString())
        return socketName(frame, argument);
    Value directory = call.value(model.directory);
    if (!directory || constantOf(directory) == AT_FDCWD)
        directory = frame.state.cells.get(frame.setting("cwd"));
    return frame.values.map(call.text(model.subject), [&](Value name) {
        Value first = piecesOf(name)[0];
        bool relative = first->is(Kind::Literal) ? !startsWith(first->text, "/")
                                                 : model.directory != None && !tempName(name);
        if (!directory || !relative)
            return name;
        return name->is(Kind::Literal) && name->text.empty()
                   ? directory
                   : frame.values.concat({directory, frame.values.literal("/"), name});
    });
}

Value useFile(const Call &call, const FunctionModel &model)
{
    if (model.action == Action::Shell) {
        runCommand(call, model);
        return call.callee.isGuess ? unknownCall(call) : nullptr;
    }
    Use use = call.use(model.action, &model);
    use.name = nameOf(call, model);
    use.flags = flagsOf(call, model);
    const Node *mode = call.argument(model.mode);
    use.mode = mode && mode->type->isInteger() ? call.value(model.mode) : nullptr;
    recordUse(call.frame, use);
    if (model.action == Action::Execute)
        runCommand(call, model);
    return afterUse(call, model, use);
}

Value lockFile(const Call &call, const FunctionModel &model)
{
    Value command = call.value(model.flags == None ? model.subject + 1 : model.flags);
    for (Value one :
         command ? alternatives(command) : Values{call.frame.values.opaque(&call.site)}) {
        int64_t bits = one->is(Kind::Number) || one->is(Kind::Bits) ? one->number : 0;
        bool tries = model.flags != None           ? bits == F_SETLK || bits == F_OFD_SETLK
                     : call.callee.name == "lockf" ? bits == F_TLOCK || bits == F_TEST
                                                   : (bits & LOCK_NB) != 0;
        if (tries || model.flags == None || bits == F_SETLKW || bits == F_OFD_SETLKW)
            noteLock(call.frame, call.value(model.subject),
                     tries ? Locking::Tries : Locking::Waits);
    }
    return nullptr;
}

Value makeTemp(const Call &call, const FunctionModel &model)
{
    ValueFactory &values = call.frame.values;
    Value secret = values.make(Kind::Private, {}, model.detail, &call.site, call.callee.name);
    Value head = model.out == model.subject ? call.text(model.subject) : nullptr;
    head = head ? head : values.make(Kind::TempRoot, {}, 0, &call.site, "$TMPDIR/");
    Value name = values.concat({head, secret});
    if (model.detail == GuessedName) {
        Use use = call.use(Action::GuessName, &model);
        use.name = secret;
        recordUse(call.frame, use);
    }
    Value buffer = call.deliver(model, name);
    return model.detail == TempFile && !call.site.type->isString()
               ? values.make(Kind::Descriptor, name, 0, &call.site)
               : buffer;
}

} // namespace cubby
