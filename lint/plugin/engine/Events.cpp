// Uses, comparisons and tests, as they go into the summary.
#include "engine/Events.h"

#include "value/IdentifierMatch.h"
#include "value/Paths.h"
#include "value/Shell.h"

namespace cubby
{
namespace
{

bool mayCreate(const Use &use)
{
    if (use.action == Action::Open)
        return llvm::any_of(alternatives(use.flags), [](Value flags) {
            return openFlags(flags).creates || flags->fromParameter;
        });
    return use.action == Action::MakeDirectory || use.action == Action::MakeNode ||
           use.action == Action::Bind;
}

// A file that is still to be made cannot be resolved, so programs vet its directory instead.
Value resolutionBefore(Frame &frame, Value name)
{
    if (Value own = frame.state.resolutionOf(name))
        return own;
    Value parent = frame.state.resolutionOf(parentOf(frame.values, name));
    return parent && frame.program.compared.count(parent->site) ? parent : nullptr;
}

// A temp directory is not shared once every way here has mounted a new tmpfs on it.
Value hideMounted(Frame &frame, Value names)
{
    Value mounted = frame.state.cells.get(frame.setting("tmpfs"));
    return mounted && tempName(mounted) ? privateWithin(frame.values, names, mounted) : names;
}

OpenFile fileOpenOn(Frame &frame, Value name)
{
    Value entry = frame.state.opens.get(frame.values.plain(alternatives(name)[0]));
    if (!entry)
        return {};
    Value held = frame.state.load(entry->parts[0]);
    Value opened = findPiece(held, Kind::Descriptor);
    unsigned signs = frame.state.signsOf(held);
    if (!opened || opened->number == PathOnly || !(signs & Positive) ||
        frame.values.plain(opened->parts[0]) != frame.values.plain(name))
        return {};
    const Symbol &variable = entry->parts[0]->symbol();
    bool isSure = entry->parts[0]->is(Kind::Variable) && entry->number == StillOpen &&
                  held == opened && !(signs & (variable.type->isPointer() ? Zero : Negative));
    return {opened->site, entry->number == Closed, isSure ? &variable : nullptr};
}

void recordShellFiles(Frame &frame, const Use &command)
{
    for (Value text : alternatives(command.name)) {
        for (const ShellFile &file : shellFiles(frame.values, text)) {
            Use use = command;
            use.action = file.how == ShellFile::Named ? Action::Hand : Action::Open;
            use.name = file.name;
            use.flags = frame.values.literal(file.how == ShellFile::Written ? "w" : "r");
            use.isOperand = true;
            recordUse(frame, use);
        }
    }
}

// Whether so many characters are exactly the text, without its terminator.
bool isLengthOf(ValueFactory &values, Value lengths, Value text)
{
    return llvm::any_of(alternatives(lengths), [&](Value length) {
        if (length->is(Kind::Length))
            return values.plain(length->parts[0]) == values.plain(text);
        return length->is(Kind::Number) && text->is(Kind::Literal) &&
               static_cast<size_t>(length->number) == text->text.size();
    });
}

// A length that is kept beside the string: in the same structure, or in a global as it is.
bool isKeptBeside(Value length, Value text)
{
    if (!length->is(Kind::Content) || !text->is(Kind::Text))
        return false;
    Value counter = length->parts[0];
    Value place = text->parts[0]->is(Kind::Content) ? text->parts[0]->parts[0] : text->parts[0];
    if (counter->is(Kind::Field))
        return place->is(Kind::Field) && place->parts[0] == counter->parts[0];
    return counter->is(Kind::Variable) && counter->fromGlobal && place->is(Kind::Variable) &&
           place->fromGlobal;
}

// Makes the string that the length measures the prefix. False if it measures neither.
bool settleLength(ValueFactory &values, Comparison &test)
{
    auto measures = [&](Value text) {
        return isLengthOf(values, test.length, text) || isKeptBeside(test.length, text);
    };
    if (!measures(test.prefix)) {
        if (!measures(test.subject))
            return isParameterValue(test.length);
        std::swap(test.subject, test.prefix);
        std::swap(test.subjectSpelling, test.prefixSpelling);
    }
    test.length = nullptr;
    return true;
}

} // namespace

Values noteGuards(Frame &frame, const State &state)
{
    Values guards = state.provedGuards();
    for (Value guard : guards)
        if (guard->number & Owner)
            frame.summary.vetted.insert(guard);
    return guards;
}

void recordUse(Frame &frame, Use use)
{
    if (!frame.recording || !use.name)
        return;
    if (use.action == Action::Shell) {
        frame.summary.uses.push_back(use);
        return recordShellFiles(frame, use);
    }
    use.check = frame.state.checkOf(use.name);
    use.resolution = resolutionBefore(frame, use.name);
    if (use.action == Action::ChangeMode || use.action == Action::ChangeOwner)
        use.file = fileOpenOn(frame, use.name);
    use.name = hideMounted(frame, use.name);
    for (Value guard : noteGuards(frame, frame.state))
        if (!llvm::is_contained(use.guards, guard))
            use.guards.push_back(guard);
    if (!use.umask)
        use.umask = frame.state.cells.get(frame.setting("umask"));
    if (use.action == Action::MakeDirectory && use.check && use.check->site &&
        (use.check->number & (Absent | Present)) == Absent)
        frame.program.probes.insert(use.check->site);
    Use &kept = frame.summary.uses.emplace_back(use);
    if (mayCreate(use) && !use.isOperand &&
        (!use.inner || use.inner->failure.fate == Failure::Returned))
        frame.creations.push_back({&kept, frame.block});
}

void recordComparison(Frame &frame, Comparison test)
{
    if (!frame.recording || !test.subject || !test.prefix)
        return;
    markResolved(test.subject, frame.program.compared);
    if (test.length && !settleLength(frame.values, test))
        return;
    test.owner = &frame.summary;
    if (!test.prefix->is(Kind::Literal) || startsWith(test.prefix->text, "/"))
        frame.summary.comparisons.push_back(std::move(test));
}

void noteTested(Frame &frame, Value decision)
{
    if (!frame.recording || !decision || !decision->decides || decision->is(Kind::Verdict))
        return;
    if (decision->is(Kind::SameOwner))
        decision = frame.values.make(Kind::Attribute, decision->parts[0], Owner);
    if (!decision->is(Kind::Attribute))
        for (Value part : decision->parts)
            noteTested(frame, part);
    else if (decision->number & (Owner | Identity))
        frame.summary.attributes.insert(decision);
}

void noteSeparator(Frame &frame, Value character)
{
    for (Value one : frame.recording ? alternatives(character) : Values()) {
        for (Value text : one->is(Kind::Character) ? alternatives(one->parts[0]) : Values()) {
            Value mark = separatorAt(frame.values, text, one->parts[1]);
            frame.separators.insert(mark);
            if (isParameterText(text))
                frame.summary.separators.insert(mark);
        }
    }
}

Value separatorAt(ValueFactory &values, Value text, Value offset)
{
    Value measured = offset && offset->is(Kind::Length) ? values.plain(offset->parts[0]) : nullptr;
    if (measured && measured->is(Kind::Literal))
        offset = values.number(static_cast<int64_t>(measured->text.size()));
    else if (measured)
        offset = values.make(Kind::Length, measured);
    else if (!offset || !(offset->is(Kind::Number) || isParameterValue(offset)))
        offset = values.make(Kind::List);
    return values.make(Kind::Character, {values.plain(text), offset});
}

void noteLock(Frame &frame, Value descriptors, Locking locking)
{
    for (Value one : frame.recording ? alternatives(descriptors) : Values()) {
        if (one->is(Kind::Descriptor))
            frame.locks[one->site] = std::max(frame.locks[one->site], locking);
        else if (isParameterValue(one) &&
                 !llvm::is_contained(frame.summary.locks, std::pair(one, locking)))
            frame.summary.locks.emplace_back(one, locking);
    }
}

void markResolved(Value text, Sites &sites)
{
    if (Value resolved = findPiece(text, Kind::Resolved))
        sites.insert(resolved->site);
}

} // namespace cubby
