// What a function learns from its tests: Facts, Guards, and the signs that tie them to branches.
#include "engine/State.h"

namespace cubby
{
namespace
{

// Beyond these sizes the oldest Guard is forgotten, and further Conditions are not noted.
constexpr size_t MaxGuards = 16;
constexpr size_t MaxConditions = 4;

bool isConditional(Value known)
{
    return !known->parts[1]->parts.empty();
}

unsigned possibleSigns(Value value)
{
    if (value->is(Kind::Number))
        return value->number < 0 ? Negative : value->number ? Positive : Zero;
    if (value->is(Kind::Test) || value->is(Kind::All) || value->is(Kind::Any))
        return Zero | Positive;
    if (!value->is(Kind::Verdict))
        return AnySign;
    unsigned signs = 0;
    for (unsigned i = 0; i < 3; i++)
        signs |= value->parts[i]->number == Impossible ? 0 : 1U << i;
    return signs;
}

} // namespace

Value State::fact(Value name, unsigned knowledge, Site site, std::string_view function) const
{
    return values->make(Kind::Fact, {name, values->make(Kind::List)}, knowledge, site, function);
}

Value State::guard(Value name, unsigned knowledge, Site site) const
{
    return values->make(Kind::Guard,
                        {name ? values->plain(name) : nullptr, values->make(Kind::List)}, knowledge,
                        site);
}

unsigned State::signsOf(Value value) const
{
    if (!value)
        return AnySign;
    unsigned possible = value->is(Kind::Choice) ? 0 : possibleSigns(value);
    if (value->is(Kind::Choice))
        for (Value one : value->parts)
            possible |= signsOf(one);
    Value tested = signs.get(value);
    possible &= tested ? static_cast<unsigned>(tested->number) : AnySign;
    return possible ? possible : AnySign;
}

// ---- Facts ----

Value State::mergeFacts(Value left, Value right) const
{
    if (!left || !right)
        return left ? left : right;
    Value weightier = left->number > right->number ? left : right;
    Values common = left->parts[1]->parts;
    llvm::erase_if(common,
                   [&](Value one) { return !llvm::is_contained(right->parts[1]->parts, one); });
    return values->make(Kind::Fact, {weightier->parts[0], values->make(Kind::List, common)},
                        left->number | right->number, weightier->site, weightier->text);
}

bool State::isVoid(Value known) const
{
    return llvm::any_of(known->parts[1]->parts, [&](Value condition) {
        return !(signsOf(condition->parts[0]) & condition->number);
    });
}

Value State::checkOf(Value name) const
{
    Value found = nullptr;
    for (Value one : alternatives(name))
        if (Value known = checks.get(values->plain(one)); known && !isVoid(known))
            found = mergeFacts(found, known);
    return found;
}

void State::learn(Value subject, unsigned knowledge, Site site, std::string_view function)
{
    for (Value one : alternatives(subject)) {
        if (one->is(Kind::Status)) {
            // To ask lstat for a regular file is to rule out a link.
            unsigned link = one->number && (knowledge & Regular) ? Symlink : 0U;
            learn(one->parts[0], knowledge | link, one->site, one->text);
            continue;
        }
        Value name = values->plain(one);
        Value known = checkOf(name);
        if (known && (knowledge & (Present | Absent)))
            known = fact(name, static_cast<unsigned>(known->number) & ~(Present | Absent),
                         known->site, known->text);
        checks.set(name, mergeFacts(known, fact(name, knowledge, site, function)));
    }
}

// ---- Guards ----

Value State::guardOf(Value name) const
{
    const auto *found = llvm::find_if(guards, [&](Value one) { return one->parts[0] == name; });
    return found == guards.end() ? nullptr : *found;
}

void State::prove(Value made)
{
    if (!made || !made->is(Kind::Guard))
        return;
    Value known = guardOf(made->parts[0]);
    if (known && !isConditional(known) && ((known->number & Owner) || isConditional(made)))
        return;
    llvm::erase_if(guards, [&](Value one) { return one == known; });
    if (guards.size() == MaxGuards)
        guards.erase(guards.begin());
    guards.push_back(made);
}

// A stat that follows links is named in the Guard, since the checks may not accept it. The Guard on
// a status that was passed in stays on that status, until a caller says whose it is.
Value State::ownerGuard(Value status) const
{
    if (!status->is(Kind::Status))
        return status->fromParameter ? guard(status, Owner, nullptr) : nullptr;
    Value name = values->map(status->parts[0], [](Value one) {
        return one->is(Kind::Descriptor) ? one->parts[0] : one;
    });
    bool isOpen = findPiece(status->parts[0], Kind::Descriptor);
    return guard(name, Owner, status->number || isOpen ? nullptr : status->site);
}

void State::proveIf(Value proved, Value result, unsigned allowed)
{
    if (proved && proved->parts[0]->is(Kind::Status))
        proved = ownerGuard(proved->parts[0]);
    if (!proved)
        return;
    Values conditions;
    if (allowed != AnySign)
        conditions.push_back(values->make(Kind::Condition, {result, result}, allowed));
    prove(values->rebuild(proved,
                          {values->plain(proved->parts[0]), values->make(Kind::List, conditions)}));
}

Values State::provedGuards() const
{
    Values proved = guards;
    llvm::erase_if(proved, isConditional);
    return proved;
}

// The signs of a value, or of what a place holds, with which this way is either guarded or not
// taken.
unsigned State::safeSigns(Value proved, Value subject, bool isPlace) const
{
    if (proved && !isConditional(proved))
        return AnySign;
    Value value = isPlace ? load(subject) : subject;
    unsigned safe = AnySign & ~signsOf(value);
    if (proved)
        for (Value condition : proved->parts[1]->parts)
            safe |= condition->parts[0] == value ? static_cast<unsigned>(condition->number) : 0;
    return safe;
}

// Called on the joined state, whose cells the Conditions must describe.
Value State::joinGuard(Value name, const State &left, const State &right) const
{
    Value one = left.guardOf(name), other = right.guardOf(name);
    Value stronger = !one || (other && (other->number & Owner)) ? other : one;
    if (one == other || (one && other && !isConditional(one) && !isConditional(other)))
        return stronger;
    Values conditions;
    auto consider = [&](Value subject, bool isPlace) {
        Value value = isPlace ? load(subject) : subject;
        unsigned safe = left.safeSigns(one, subject, isPlace) &
                        right.safeSigns(other, subject, isPlace) & signsOf(value);
        Value condition = values->make(Kind::Condition, {value, isPlace ? subject : value}, safe);
        if (safe && condition && conditions.size() < MaxConditions &&
            !llvm::is_contained(conditions, condition))
            conditions.push_back(condition);
    };
    for (Value proved : {one, other})
        for (Value condition : proved ? proved->parts[1]->parts : Values())
            consider(condition->parts[1], condition->parts[1] != condition->parts[0]);
    left.cells.forEachDifference(right.cells, [&](Value place, Value mine, Value theirs) {
        if (place->is(Kind::Variable) && mine && theirs)
            consider(place, true);
    });
    left.signs.forEachDifference(right.signs, [&](Value value, Value mine, Value theirs) {
        if (mine && theirs)
            consider(value, false);
    });
    return conditions.empty()
               ? nullptr
               : values->rebuild(stronger, {name, values->make(Kind::List, conditions)});
}

// ---- Joins and branches ----

// What has been tested on this way, and may be otherwise on the other.
Value State::conditionsAgainst(const State &other) const
{
    Values conditions;
    signs.forEachDifference(other.signs, [&](Value value, Value held, Value) {
        if (held && !value->is(Kind::Verdict) && conditions.size() < MaxConditions)
            conditions.push_back(values->make(Kind::Condition, value, held->number));
    });
    return values->make(Kind::List, conditions);
}

void State::joinKnowledge(const State &left, const State &right)
{
    Value onLeft = nullptr, onRight = nullptr;
    checks.merge(right.checks, [&](Value name, Value mine, Value theirs) -> Value {
        mine = mine && !left.isVoid(mine) ? mine : nullptr;
        theirs = theirs && !right.isVoid(theirs) ? theirs : nullptr;
        Value only = mine && theirs ? nullptr : mine ? mine : theirs;
        if (!only || isConditional(only))
            return mergeFacts(mine, theirs);
        Value &conditions = mine ? onLeft : onRight;
        if (!conditions)
            conditions = mine ? left.conditionsAgainst(right) : right.conditionsAgainst(left);
        return values->rebuild(only, {name, conditions});
    });
    signs.merge(right.signs, [&](Value, Value mine, Value theirs) {
        int64_t either = mine && theirs ? mine->number | theirs->number : int64_t{AnySign};
        return either == AnySign ? nullptr : values->number(either);
    });
    guards.clear();
    for (const State *side : {&left, &right})
        for (Value proved : side->guards)
            if (side == &left || !left.guardOf(proved->parts[0]))
                prove(joinGuard(proved->parts[0], left, right));
}

void State::assumeVerdict(Value verdict, unsigned allowed)
{
    llvm::SmallVector<State, 3> outcomes;
    for (unsigned i = 0; i < 3; i++) {
        if (!(allowed & possibleSigns(verdict) & (1U << i)))
            continue;
        State &outcome = outcomes.emplace_back(*this);
        for (Value known : verdict->parts[i]->parts)
            outcome.learn(known->parts[0], static_cast<unsigned>(known->number), known->site,
                          known->text);
    }
    for (size_t i = 1; i < outcomes.size(); i++)
        outcomes[0].join(outcomes[i]);
    if (!outcomes.empty())
        checks = outcomes[0].checks;
}

// Facts follow from what may be so. Guards and signs follow only from what is certain.
void State::deduce(Value value, unsigned allowed, bool certain)
{
    if (!value || value->is(Kind::Number))
        return;
    bool truth = !(allowed & Zero);
    bool decided = certain && (truth || allowed == Zero);
    if (unsigned left = signsOf(value) & allowed; certain && left && left != signsOf(value))
        signs.set(value, values->number(left));
    if (value->is(Kind::Choice)) {
        auto fitting =
            llvm::count_if(value->parts, [&](Value one) { return signsOf(one) & allowed; });
        for (Value one : value->parts)
            deduce(one, allowed, certain && fitting == 1 && (signsOf(one) & allowed));
    } else if (value->is(Kind::Verdict)) {
        assumeVerdict(value, allowed);
    } else if (value->is(Kind::Attribute)) {
        learn(value->parts[0], static_cast<unsigned>(value->number), nullptr, "");
        // Which answer is the good one is not known, as when another function judges the owner.
        if (certain && value->number == Owner)
            prove(ownerGuard(value->parts[0]));
    } else if (value->is(Kind::SameOwner)) {
        learn(value->parts[0], Owner, nullptr, "");
        if (certain && truth)
            prove(ownerGuard(value->parts[0]));
    } else if (value->is(Kind::Test)) {
        auto tested = static_cast<unsigned>(value->number);
        deduce(value->parts[0], truth ? tested : AnySign & ~tested, decided);
    } else if (value->is(Kind::All) || value->is(Kind::Any)) {
        bool bothKnown = value->is(Kind::All) == truth;
        for (Value part : value->parts)
            deduce(part, bothKnown ? allowed : AnySign, decided && bothKnown);
    } else if (value->is(Kind::Descriptor) && !(allowed & Positive)) {
        for (Value name : alternatives(value->parts[0]))
            opens.set(values->plain(name), nullptr);
    } else if (Value resolved = allowed == Zero ? resolvedAt(value) : nullptr) {
        // The resolver failed, so it has said nothing about its input.
        for (Value name : alternatives(resolved->parts[0]))
            resolutions.set(values->plain(name), nullptr);
    }
}

void State::assume(Value value, unsigned allowed)
{
    deduce(value, allowed, true);
    for (Value &proved : guards)
        if (llvm::any_of(proved->parts[1]->parts, [&](Value condition) {
                return !(signsOf(condition->parts[0]) & ~condition->number);
            }))
            proved = guard(proved->parts[0], static_cast<unsigned>(proved->number), proved->site);
}

void State::assumeSwitch(Value value)
{
    deduce(value, AnySign, false);
    if (Value type = findPiece(value, Kind::Attribute); type && type->number == FileType)
        learn(type->parts[0], Regular, nullptr, "");
}

} // namespace cubby
