// Calls of functions defined in the same file: their summaries, restated in the caller's terms.
#include "Flow.h"

#include "Names.h"

using namespace clang;

namespace cubby
{

// Translates terms of the callee, given the arguments and the state before the call.
class Flow::Binding
{
public:
    Binding(Flow &caller, const Call &made) : flow(caller), terms(caller.terms), call(made)
    {
    }

    Value operator()(Value term)
    {
        if (!term)
            return nullptr;
        if (auto done = translated.find(term); done != translated.end())
            return done->second;
        Value result = translate(term);
        return translated[term] = result;
    }

    // What the caller calls the argument that this text came from.
    std::string spelling(Value text, const std::string &otherwise) const
    {
        bool direct = text->is(Kind::Text) && text->parts[0]->is(Kind::Content);
        const Expr *given = direct ? argumentFor(text->parts[0]->parts[0]) : nullptr;
        return given ? spellingOf(given) : otherwise;
    }

private:
    const Expr *argumentFor(Value variable) const
    {
        if (!variable->is(Kind::Variable) || variable->number != Parameter)
            return nullptr;
        const auto *parameter = cast<ParmVarDecl>(static_cast<const VarDecl *>(variable->key));
        if (parameter->getDeclContext() != call.callee.definition)
            return nullptr;
        return call.argument(static_cast<int>(parameter->getFunctionScopeIndex()));
    }

    // An unknown of the callee's is a new one at each call.
    Value renamed(Value term)
    {
        return terms.opaque(call.site, int64_t{term->id} << 8);
    }

    Value translate(Value term)
    {
        const Expr *given = argumentFor(term->is(Kind::Content) ? term->parts[0] : term);
        if (given)
            return flow.valueOf(given);
        if (term->is(Kind::This))
            return call.object ? call.object : renamed(term);
        if (term->is(Kind::Heap) && !term->parts.empty())
            return flow.allocate(call.site, (*this)(term->parts[0]), term->id);
        if (term->is(Kind::Heap))
            return terms.make(Kind::Heap, {}, term->id, call.site);
        if (term->is(Kind::Opaque) && term->site)
            return renamed(term);
        if (term->is(Kind::Opaque))
            return term->key ? term : renamed(term);
        if (term->parts.empty())
            return term;
        Values parts;
        for (Value part : term->parts)
            parts.push_back((*this)(part));
        return combine(term, parts);
    }

    Value combine(Value term, Values &parts)
    {
        switch (term->kind) {
        case Kind::Choice:
            return terms.choice(parts);
        case Kind::Concat:
            return llvm::is_contained(parts, nullptr) ? nullptr : concat(term, parts);
        case Kind::Content:
            return flow.state.load(parts[0]);
        case Kind::Text:
            return flow.state.text(parts[0]);
        case Kind::Descriptor:
            return terms.make(Kind::Descriptor, parts, 0, call.site);
        case Kind::Bits:
            return terms.bits(parts[0], term->number);
        case Kind::Digits:
            return terms.digits(parts[0]);
        case Kind::Formatted:
            if (call.function.isVariadic())
                return flow.formatted(call, parts[0], call.function.getNumParams());
            flow.summary.formats |= flow.function.isVariadic();
            return terms.rebuild(term, parts);
        case Kind::Field:
        case Kind::Element:
        case Kind::Inside:
        case Kind::Attribute:
            return terms.map(parts[0], [&](Value base) {
                parts[0] = base;
                return terms.rebuild(term, parts);
            });
        default:
            return terms.rebuild(term, parts);
        }
    }

    // A name relative to a descriptor that turns out to be the working directory is just a name.
    Value concat(Value term, llvm::ArrayRef<Value> parts)
    {
        Value whole = terms.concat(parts, term->site);
        if (!parts[0]->is(Kind::Number) || parts.size() < 2 || !parts[1]->is(Kind::Literal))
            return whole;
        Values rest(parts.begin() + 1, parts.end());
        rest[0] = terms.literal(rest[0]->text.substr(1), rest[0]->site);
        return terms.concat(rest, term->site);
    }

    Flow &flow;
    Terms &terms;
    const Call &call;
    llvm::DenseMap<Value, Value> translated;
};

void Flow::applyEvents(const Call &call, Binding &binding)
{
    const Summary &helper = *call.callee.summary;
    for (const Use *inner : helper.passedUses) {
        Use use = *inner;
        use.site = call.site;
        use.function = call.callee.name;
        use.spelling = binding.spelling(inner->name, inner->spelling);
        use.name = binding(inner->name);
        use.flags = binding(inner->flags);
        use.mode = binding(inner->mode);
        use.failure = {};
        use.inner = inner;
        record(use);
    }
    for (const Comparison *inner : helper.passedComparisons)
        record(Comparison{call.site, call.callee.name, binding(inner->subject),
                          binding(inner->prefix),
                          binding.spelling(inner->subject, inner->subjectSpelling),
                          binding.spelling(inner->prefix, inner->prefixSpelling), inner});
    for (Value attribute : helper.attributes)
        if (attribute->fromParameter)
            llvm::append_range(summary.attributes, alternatives(binding(attribute)));
    for (Value text : helper.separators)
        if (text->fromParameter || !helper.passedComparisons.empty())
            summary.separators.push_back(binding(text));
}

// Gives the Verdict of a helper that checks names, or null for any other.
Value Flow::applyFacts(const Call &call, Binding &binding)
{
    const Summary &helper = *call.callee.summary;
    for (Value inner : helper.resolutions)
        if (Value resolved = binding(inner); resolved && resolved->is(Kind::Resolved))
            for (Value name : alternatives(resolved->parts[0]))
                state.resolutions.set(terms.plain(name), resolved);
    Values lists;
    bool any = false;
    for (const Values &facts : helper.facts) {
        Values known;
        for (Value fact : facts)
            if (Value mine = binding(fact))
                known.push_back(mine);
        any |= !known.empty();
        lists.push_back(terms.make(Kind::List, known));
    }
    return any ? terms.make(Kind::Verdict, lists) : nullptr;
}

Value Flow::applySummary(const Call &call)
{
    const Summary &helper = *call.callee.summary;
    Binding binding(*this, call);
    if (recording)
        applyEvents(call, binding);
    Value verdict = applyFacts(call, binding);
    Value result = binding(helper.result);
    std::vector<std::pair<Value, Value>> stores;
    for (const auto &[place, value] : helper.stores)
        stores.emplace_back(binding(place), binding(value));
    // A whole object first, since storing one forgets its members.
    std::stable_sort(stores.begin(), stores.end(), [](const auto &left, const auto &right) {
        return (left.first ? left.first->depth : 0) < (right.first ? right.first->depth : 0);
    });
    for (const auto &[place, value] : stores)
        if (value)
            state.write(place, value, nullptr);

    if (!call.function.getReturnType()->isIntegerType() || findPiece(result, Kind::Descriptor)) {
        state.assume(verdict, Positive);
        return result;
    }
    return verdict ? verdict : result;
}

} // namespace cubby
