// Guards that reach a function from its callers, and what else is gathered before any check runs.
#include "checks/Judge.h"

#include "value/IdentifierMatch.h"

namespace cubby
{
namespace
{

void addOnce(Values &list, Value value)
{
    if (!llvm::is_contained(list, value))
        list.push_back(value);
}

void keepCommon(std::optional<Values> &common, const Values &more)
{
    if (!common)
        common = more;
    llvm::erase_if(*common, [&](Value one) { return !llvm::is_contained(more, one); });
}

// The texts that the use shows to be directories.
Values directoriesIn(const Use &use)
{
    Values directories;
    for (Value name : looksUpName(use) ? alternatives(use.name) : Values()) {
        bool isDirectory = use.action == Action::List || use.action == Action::MakeDirectory ||
                           use.action == Action::ChangeDirectory || use.action == Action::Enter ||
                           anyFlags(use, [](const OpenFlags &flags) { return flags.directory; });
        if (Value directory = leadingDirectory(name); directory || isDirectory)
            directories.push_back(directory ? directory : name);
    }
    return directories;
}

} // namespace

Judge::Judge(Program &analysed) : program(analysed)
{
    for (const Summary *function : program.order) {
        for (const Use &use : function->uses)
            noteUse(use);
        noteDirectories(*function);
        for (Value attribute : function->attributes)
            noteAttribute(attribute);
    }
    passGuardsDown();
}

void Judge::noteUse(const Use &use)
{
    for (Value name : use.action == Action::MakeDirectory ? namesOf(use.name) : Values())
        madeDirectories.insert(program.values.plain(name));
    if (use.action == Action::Open && !use.isOperand && directoriesIn(use).empty())
        for (Value name : alternatives(use.name))
            heldFiles.insert(holderOfText(name));
}

void Judge::noteDirectories(const Summary &function)
{
    llvm::DenseSet<Value> directories = directoriesOf(function);
    for (Value text : directories)
        heldDirectories.insert(holderOfText(text));
    for (const auto &[place, text] : function.kept)
        if (directories.count(text))
            heldDirectories.insert(holderOf(place));
}

llvm::DenseSet<Value> Judge::directoriesOf(const Summary &function)
{
    llvm::DenseSet<Value> directories(function.directories.begin(), function.directories.end());
    for (const Use &use : function.uses)
        for (Value name : isNear(use) ? directoriesIn(use) : Values())
            directories.insert(program.values.plain(name));
    return directories;
}

void Judge::noteAttribute(Value attribute)
{
    if (attribute->parts[0]->is(Kind::Status))
        for (Value subject : alternatives(attribute->parts[0]->parts[0]))
            if (subject->is(Kind::Descriptor))
                inspectedOpens[subject->site] |= static_cast<unsigned>(attribute->number);
}

void Judge::addDirectories(Values &directories, llvm::ArrayRef<Value> guards)
{
    for (Value guard : guards)
        for (Value name : program.isSound(guard) ? namesOf(guard->parts[0]) : Values())
            if (std::optional<TempName> temp = tempName(name); temp && temp->isEntry())
                addOnce(directories, program.values.plain(name));
}

// Nothing shows when a callback runs, so it is taken to run after whatever main() vets.
void Judge::passGuardsDown()
{
    Values byMain;
    for (const Summary *function : program.order)
        if (function->function->symbol && function->function->symbol->name == "main")
            addDirectories(byMain, function->vetted.getArrayRef());
    for (const Summary *function : llvm::reverse(program.order)) {
        Surroundings own = surroundings.lookup(function);
        if (function->isAddressTaken || !own.guarded)
            keepCommon(own.guarded, function->isAddressTaken ? byMain : Values());
        addDirectories(own.vetted, function->vetted.getArrayRef());
        surroundings[function] = own;
        for (const CallSite &call : function->calls) {
            Values guarded = own.guarded.value_or(Values());
            addDirectories(guarded, call.guards);
            Surroundings &inner = surroundings[call.callee];
            keepCommon(inner.guarded, guarded);
            for (Value directory : own.vetted)
                addOnce(inner.vetted, directory);
        }
    }
}

Values Judge::namesOf(Value name)
{
    return alternatives(program.holders.expand(name));
}

bool Judge::isMadeDirectory(Value name)
{
    return madeDirectories.count(program.values.plain(name));
}

bool Judge::isHeldDirectory(Value text) const
{
    const void *holder = holderOfText(text);
    // The member of a string buffer holds every kind of string.
    return holder && heldDirectories.count(holder) &&
           !isOneOf(static_cast<const Symbol *>(holder)->name, "buf buffer data ptr str") &&
           !heldFiles.count(holder);
}

bool Judge::isGuarded(const Summary &function, const Use &use, Value name)
{
    Value plain = program.values.plain(name);
    const Surroundings &around = surroundings[&function];
    // A directory has to be made, and perhaps opened, before its owner can be tested.
    bool precedesTest = use.action == Action::MakeDirectory || use.action == Action::List ||
                        (use.action == Action::Open && !creates(use));
    if (precedesTest && isMadeDirectory(name) &&
        (use.isVetted || llvm::is_contained(around.vetted, plain)))
        return true;
    auto covers = [&](Value directory, bool isVouchedFor) {
        return plain == directory ? isVouchedFor || isMadeDirectory(name)
                                  : isWithin(plain, directory);
    };
    for (Value guard : use.guards)
        for (Value directory : program.isSound(guard) ? namesOf(guard->parts[0]) : Values()) {
            std::optional<TempName> temp = tempName(directory);
            if ((temp ? temp->isEntry() : (guard->number & Owner) != 0) &&
                covers(program.values.plain(directory), guard->number & Made))
                return true;
        }
    return llvm::any_of(around.guarded.value_or(Values()),
                        [&](Value directory) { return covers(directory, false); });
}

bool Judge::isVerifiedOpen(const Use &use, unsigned knowledge) const
{
    return (inspectedOpens.lookup(use.site) & knowledge) ||
           (use.inner && isVerifiedOpen(*use.inner, knowledge));
}

bool isStrict(const Summary &function)
{
    return function.function->unit->strict;
}

bool isLeftToCallers(const Summary &function, const Use &use)
{
    return use.isPassed && !function.isEntry() && use.name->fromParameter;
}

bool looksUpName(const Use &use)
{
    return use.action != Action::Shell && use.action != Action::GuessName &&
           use.action != Action::Hand;
}

bool isNear(const Use &use)
{
    return use.hops <= 1;
}

bool isWithinReach(const Use &use)
{
    return use.hops <= 2;
}

bool anyFlags(const Use &use, llvm::function_ref<bool(const OpenFlags &)> holds)
{
    if (!use.flags)
        return holds(OpenFlags());
    return llvm::any_of(alternatives(use.flags),
                        [&](Value flags) { return holds(openFlags(flags)); });
}

bool creates(const Use &use)
{
    if (use.action == Action::Open)
        return anyFlags(use, [](const OpenFlags &flags) { return flags.creates; });
    return use.action == Action::MakeDirectory || use.action == Action::MakeNode ||
           use.action == Action::Bind || use.action == Action::RenameTo;
}

bool isExclusive(const Use &use)
{
    if (use.action == Action::Open)
        return !anyFlags(use, [](const OpenFlags &flags) { return !flags.exclusive; });
    return use.action == Action::MakeDirectory || use.action == Action::MakeNode;
}

bool isNameless(const Use &use)
{
    return use.action == Action::Open &&
           anyFlags(use, [](const OpenFlags &flags) { return flags.nameless; });
}

bool changesAttributes(const Use &use)
{
    return use.action == Action::ChangeMode || use.action == Action::ChangeOwner;
}

bool followsLinks(const Use &use)
{
    return anyFlags(use, [](const OpenFlags &flags) { return !flags.noFollow; });
}

const Use &whereTempIsKnown(Judge &judge, const Use &use)
{
    bool known = use.inner && use.inner->action == use.action &&
                 llvm::any_of(judge.namesOf(use.inner->name), tempName);
    return known ? whereTempIsKnown(judge, *use.inner) : use;
}

std::vector<Remark> traceTempName(Value name, const TempName &temp)
{
    return {{temp.root->site, "the shared temp directory comes from here"},
            {name->is(Kind::Concat) ? name->site : nullptr, "the name is completed here"}};
}

} // namespace cubby
