// The wording that findings share, and their grouping.
#include "checks/Reporter.h"

namespace cubby
{
namespace
{

std::pair<std::string_view, uint32_t> placeOf(const Finding &finding)
{
    const Location &location = finding.warning.site->location;
    return {*location.file, location.offset};
}

// A macro may make several findings at one place, so the node's position settles a tie.
auto positionOf(const Finding &finding)
{
    return std::tuple(placeOf(finding), finding.warning.site->id, finding.check);
}

Remark reaches(const Use &step)
{
    return {step.site, "the path reaches '" + std::string(step.function) + "' here"};
}

} // namespace

Cause::Cause(Site site, std::string_view which)
    : place(site && site->is(Op::String) && site->number ? site->number
                                                         : reinterpret_cast<intptr_t>(site)),
      name(which)
{
}

std::string callName(const Use &use)
{
    std::string name = "'" + std::string(use.innermost().function) + "'";
    return use.inner ? name + " in '" + std::string(use.function) + "'" : name;
}

std::string callDoes(const Use &use, std::string_view verb, bool isGuess)
{
    return callName(use) + (isGuess || isGuessed(use.innermost().site) ? " probably " : " ") +
           std::string(verb);
}

void noteGuess(Finding &finding, Site call)
{
    if (!isGuessed(call))
        return;
    finding.precision = finding.precision == Level::High ? Level::Medium : Level::Low;
    finding.notes.push_back({call, "what '" + call->symbol->name +
                                       "' does is a guess from its declaration; --models can say"});
}

Finding findingAt(Check check, const Use &use, std::string message, std::vector<Remark> notes)
{
    Finding finding{
        check, {use.site, std::move(message)}, Level::Medium, Level::High, std::move(notes), {}};
    for (const Use *step = use.inner; step; step = step->inner)
        finding.notes.push_back(reaches(*step));
    noteGuess(finding, use.innermost().site);
    return finding;
}

void Reporter::add(Finding finding, const Cause &cause, const Use *use)
{
    if (!reported.emplace(finding.check, finding.warning.site).second)
        return;
    llvm::erase_if(finding.notes, [](const Remark &note) { return !note.site; });
    std::vector<Entry> &entries = byCause[{finding.check, cause.place, cause.name}];
    entries.push_back({std::move(finding), use});
}

bool Reporter::isReported(Check check, const Use &use) const
{
    return reported.count({check, use.site}) || (use.inner && isReported(check, *use.inner));
}

std::vector<Finding> Reporter::finish()
{
    std::vector<Finding> findings;
    for (auto &[cause, entries] : byCause) {
        llvm::stable_sort(entries, [](const Entry &left, const Entry &right) {
            return std::pair(left.finding.severity == Level::Low, positionOf(left.finding)) <
                   std::pair(right.finding.severity == Level::Low, positionOf(right.finding));
        });
        Finding &first = findings.emplace_back(std::move(entries[0].finding));
        std::set<std::pair<std::string_view, uint32_t>> places{placeOf(first)};
        for (const Entry &other : llvm::drop_begin(entries, 1)) {
            // A file may be compiled twice, with different flags.
            if (!places.insert(placeOf(other.finding)).second)
                continue;
            first.severity = std::max(first.severity, other.finding.severity);
            first.notes.push_back(
                {other.finding.warning.site, "also used by " + callName(*other.use)});
            if (other.use->inner)
                first.notes.push_back(reaches(other.use->innermost()));
        }
    }
    llvm::sort(findings, [](const Finding &left, const Finding &right) {
        return positionOf(left) < positionOf(right);
    });
    return findings;
}

} // namespace cubby
