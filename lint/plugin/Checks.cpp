// What the checks share, and the loop that runs them.
#include "Checks.h"

namespace cubby
{

Judge::Judge(Program &analysed) : program(analysed)
{
    for (const Summary &function : program.functions) {
        for (const Use &use : function.uses) {
            if (use.action != Action::MakeDirectory)
                continue;
            for (Value name : namesOf(use.name))
                madeDirectories.insert(program.terms.plain(name));
            if (use.check && (use.check->number & Absent) && !(use.check->number & Present))
                probes.insert(use.check->site);
        }
    }
    for (const Summary &function : program.functions)
        for (Value attribute : function.attributes)
            noteAttribute(attribute);
}

void Judge::noteAttribute(Value attribute)
{
    if (!attribute->is(Kind::Attribute) || !attribute->parts[0]->is(Kind::Status))
        return;
    // To stat a name instead of making it is to accept a symlink to any directory of that owner.
    if (!attribute->parts[0]->number && probes.count(attribute->parts[0]->site))
        return;
    for (Value subject : alternatives(attribute->parts[0]->parts[0])) {
        if (subject->is(Kind::Descriptor)) {
            inspectedOpens[subject->site] |= static_cast<unsigned>(attribute->number);
            subject = subject->parts[0];
        }
        if (attribute->number == Owner)
            for (Value name : namesOf(subject))
                if (std::optional<TempName> temp = tempName(name); temp && temp->isEntry())
                    ownedNames.insert(program.terms.plain(name));
    }
}

Values Judge::namesOf(Value name)
{
    return alternatives(program.expand(name));
}

bool Judge::isMadeDirectory(Value name)
{
    return madeDirectories.count(program.terms.plain(name));
}

bool Judge::isInVerifiedDirectory(Value name)
{
    Value plain = program.terms.plain(name);
    if (ownedNames.count(plain))
        return isMadeDirectory(name);
    return llvm::any_of(ownedNames, [&](Value directory) { return isWithin(plain, directory); });
}

bool Judge::isVerifiedOpen(const Use &use, unsigned knowledge) const
{
    return (inspectedOpens.lookup(use.site) & knowledge) ||
           (use.inner && isVerifiedOpen(*use.inner, knowledge));
}

void Judge::report(Finding finding)
{
    if (!reported.emplace(finding.check, finding.warning.site).second)
        return;
    llvm::erase_if(finding.notes, [](const Remark &note) { return !note.site; });
    findings.push_back(std::move(finding));
}

void Judge::report(Check check, const Use &use, std::string message, std::vector<Remark> notes)
{
    for (const Use *step = use.inner; step; step = step->inner)
        notes.push_back({step->site, "the path reaches '" + step->function + "' here"});
    report({check, {use.site, std::move(message)}, std::move(notes)});
}

bool Judge::isReported(Check check, const Use &use) const
{
    return reported.count({check, use.site}) || (use.inner && isReported(check, *use.inner));
}

bool Judge::isNewRace(const Use &use)
{
    return races.emplace(use.check->site, use.innermost().site).second;
}

bool isLeftToCallers(const Summary &function, Value value)
{
    return !function.isEntry && value->fromParameter;
}

std::string callName(const Use &use)
{
    std::string name = "'" + use.innermost().function + "'";
    return use.inner ? name + " in '" + use.function + "'" : name;
}

bool anyFlags(const Use &use, llvm::function_ref<bool(const OpenFlags &)> holds)
{
    if (!use.flags)
        return holds(OpenFlags());
    return llvm::any_of(alternatives(use.flags),
                        [&](Value flags) { return holds(openFlags(flags)); });
}

std::vector<Finding> runChecks(Program &program)
{
    Judge judge(program);
    // Helpers come first, so a fault is reported in the innermost function that shows all of it.
    for (const Summary &function : program.functions) {
        for (const Use &use : function.uses) {
            checkFixedTempPath(judge, function, use);
            checkInsecureTempName(judge, use);
            checkLoosePermissions(judge, function, use);
            checkRealpathThenOpen(judge, use);
            checkCheckThenUse(judge, use);
        }
        checkSwallowedEacces(judge, function);
        checkPrefixCompare(judge, function);
    }
    return std::move(judge.findings);
}

} // namespace cubby
