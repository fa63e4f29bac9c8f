// Interning of values, and the widening that keeps them small.
#include "value/SymValue.h"

#include "value/IdentifierMatch.h"
#include "value/Paths.h"

#include <algorithm>

namespace cubby
{
namespace
{

// Beyond these sizes detail is merged. The start of a path, which the checks judge, is kept.
constexpr size_t MaxAlternatives = 12;
constexpr size_t MaxPieces = 48;
constexpr size_t MaxLiteral = 4096;
constexpr unsigned MaxDepth = 24;

// How much an alternative matters when there are too many; lower is kept first.
int rank(Value value)
{
    if (std::optional<TempName> name = tempName(value))
        return name->isPredictable() ? 0 : 1;
    if (findPiece(value, Kind::Resolved) || findPiece(value, Kind::Private))
        return 2;
    return value->fromParameter || value->fromGlobal ? 3 : 4;
}

// What holds Facts, Guards and Conditions has a fixed form, which must be kept.
bool isTooDeep(Value value)
{
    return value->depth >= MaxDepth && !value->is(Kind::List) && !value->is(Kind::Fact) &&
           !value->is(Kind::Condition);
}

uint64_t hashOf(const SymValue &value)
{
    uint64_t hash = value.text.empty() ? 0 : std::hash<std::string>()(value.text);
    auto mix = [&](auto part) {
        hash = (hash ^ (hash >> 29) ^ std::hash<decltype(part)>()(part)) * 0x9e3779b97f4a7c15;
    };
    mix(value.kind);
    mix(value.number);
    mix(value.site);
    mix(value.key);
    for (Value part : value.parts)
        mix(part);
    return hash;
}

bool byId(Value left, Value right)
{
    return left->id < right->id;
}

} // namespace

Values alternatives(Value value)
{
    if (!value)
        return {};
    return value->is(Kind::Choice) ? value->parts : Values{value};
}

Values piecesOf(Value text)
{
    return text->is(Kind::Concat) ? text->parts : Values{text};
}

Value findPiece(Value value, Kind kind)
{
    if (!value || value->is(kind))
        return value;
    if (value->is(Kind::Choice) || value->is(Kind::Concat))
        for (Value part : value->parts)
            if (Value found = findPiece(part, kind))
                return found;
    return nullptr;
}

bool hasSecret(Value value, Secret secret)
{
    return llvm::any_of(alternatives(value), [&](Value one) {
        return llvm::any_of(piecesOf(one), [&](Value piece) { return piece->isSecret(secret); });
    });
}

Value randomPart(Value value)
{
    Value found = findPiece(value, Kind::Private);
    return found && (found->isSecret(Random) || found->isSecret(WeakRandom)) ? found : nullptr;
}

bool isInherited(Value value)
{
    return value && (value->fromParameter || value->fromGlobal);
}

bool isParameterValue(Value value)
{
    return value->is(Kind::Content) && value->parts[0]->is(Kind::Variable) && value->fromParameter;
}

bool isParameterText(Value text)
{
    return text->is(Kind::Text) && isParameterValue(text->parts[0]);
}

bool isOwnStorage(Value place)
{
    while (place->is(Kind::Field) || place->is(Kind::Element) || place->is(Kind::Inside))
        place = place->parts[0];
    return place->is(Kind::Heap) || (place->is(Kind::Variable) && place->number == Local);
}

ValueFactory::Entry ValueFactory::EntryInfo::getEmptyKey()
{
    return {0, nullptr};
}

ValueFactory::Entry ValueFactory::EntryInfo::getTombstoneKey()
{
    return {1, nullptr};
}

unsigned ValueFactory::EntryInfo::getHashValue(const Entry &entry)
{
    return static_cast<unsigned>(entry.first >> 32);
}

bool ValueFactory::EntryInfo::isEqual(const Entry &left, const Entry &right)
{
    if (left.first != right.first || !left.second || !right.second)
        return left == right;
    auto identity = [](Value one) {
        return std::tie(one->kind, one->number, one->site, one->key, one->parts, one->text);
    };
    return identity(left.second) == identity(right.second);
}

Value ValueFactory::make(Kind kind, llvm::ArrayRef<Value> parts, int64_t number, Site site,
                         std::string_view text, const void *key)
{
    if (llvm::is_contained(parts, nullptr))
        return nullptr;
    SymValue term;
    term.kind = kind;
    term.parts.assign(parts.begin(), parts.end());
    for (Value &part : term.parts)
        if (isTooDeep(part) && kind != Kind::Choice && kind != Kind::Concat)
            part = part->isText() ? make(Kind::Text, blur(part)) : blur(part);
    term.number = number;
    term.site = site;
    term.text = text;
    term.key = key;
    uint64_t hash = hashOf(term);
    if (auto found = interned.find({hash, &term}); found != interned.end())
        return found->second;

    term.fromParameter = kind == Kind::This || (kind == Kind::Variable && number == Parameter);
    term.fromGlobal = kind == Kind::Variable && number == Global;
    term.decides = kind == Kind::Verdict || kind == Kind::Attribute || kind == Kind::SameOwner;
    for (Value part : term.parts) {
        term.decides |= kind > Kind::Verdict && part->decides;
        term.depth = std::max(term.depth, part->depth + 1);
        term.fromParameter |= part->fromParameter;
        term.fromGlobal |= part->fromGlobal;
    }
    term.id = static_cast<unsigned>(storage.size());
    Value made = &storage.emplace_back(std::move(term));
    interned.insert({hash, made});
    if (kind == Kind::Field || kind == Kind::Element)
        made->parts[0]->members.push_back(made);
    return made;
}

Value ValueFactory::number(int64_t value)
{
    return make(Kind::Number, {}, value);
}

Value ValueFactory::literal(std::string_view text, Site site)
{
    return make(Kind::Literal, {}, 0, site, text.substr(0, MaxLiteral));
}

Value ValueFactory::opaque(Site site, int64_t which)
{
    return make(Kind::Opaque, {}, which, site);
}

Value ValueFactory::bits(Value value, int64_t set)
{
    return map(value, [&](Value one) {
        if (one->is(Kind::Number))
            return number(one->number | set);
        if (one->is(Kind::Bits))
            return make(Kind::Bits, one->parts, one->number | set);
        return make(Kind::Bits, one, set);
    });
}

Value ValueFactory::digits(Value value)
{
    if (Value random = randomPart(value))
        return random;
    if (value && value->is(Kind::Number))
        return literal(std::to_string(value->number));
    return make(Kind::Digits, value);
}

Value ValueFactory::blur(llvm::ArrayRef<Value> inputs, const void *key)
{
    std::string ids;
    for (Value input : inputs)
        ids += (input ? std::to_string(input->id) : "") + ",";
    return make(Kind::Opaque, {}, 0, nullptr, ids, key);
}

void ValueFactory::widen(Values &values)
{
    std::vector<std::pair<int, Value>> ranked;
    for (Value value : llvm::reverse(values))
        ranked.emplace_back(rank(value), value);
    std::stable_sort(ranked.begin(), ranked.end(), llvm::less_first());
    Value rest = blur(values);
    bool text = llvm::any_of(values, [](Value value) { return value->isText(); });
    values.clear();
    for (size_t i = 0; i < MaxAlternatives - 1; i++)
        values.push_back(ranked[i].second);
    values.push_back(text ? make(Kind::Text, rest) : rest);
    llvm::sort(values, byId);
}

Value ValueFactory::choice(llvm::ArrayRef<Value> values)
{
    if (values.size() == 1 || (values.size() == 2 && values[0] == values[1]))
        return values[0];
    Values flat;
    for (Value value : values)
        flat.append(alternatives(value));
    llvm::sort(flat, byId);
    flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
    if (flat.size() > MaxAlternatives)
        widen(flat);
    if (flat.size() <= 1)
        return flat.empty() ? nullptr : flat[0];
    return make(Kind::Choice, flat);
}

Value ValueFactory::distinct(Value value, const void *key)
{
    if (!value || !value->is(Kind::Choice) || !findPiece(value, Kind::Number))
        return value;
    return make(Kind::Choice, value->parts, 0, nullptr, {}, key);
}

Value ValueFactory::environment(Value names, Site site)
{
    return map(names, [&](Value name) {
        if (!name->is(Kind::Literal))
            return isParameterText(name) ? make(Kind::Environment, name)
                                         : make(Kind::Text, opaque(site));
        if (isOneOf(name->text, "TMPDIR TMP TEMP TEMPDIR"))
            return make(Kind::TempRoot, {}, 0, site, "$" + name->text);
        return make(Kind::Predictable, {}, 0, nullptr, "$" + name->text);
    });
}

// Concatenates texts that have one alternative each.
Value ValueFactory::join(llvm::ArrayRef<Value> texts, Site site)
{
    Values pieces;
    for (Value text : texts) {
        for (Value piece : piecesOf(text)) {
            Value last = pieces.empty() ? nullptr : pieces.back();
            if (piece->is(Kind::Literal) && last && last->is(Kind::Literal))
                pieces.back() = literal(last->text + piece->text, last->site);
            else if (!piece->is(Kind::Literal) || !piece->text.empty())
                pieces.push_back(piece);
        }
    }
    if (pieces.size() > MaxPieces) {
        Value tail = make(Kind::Text, blur(pieces));
        pieces.resize(MaxPieces - 1);
        pieces.push_back(tail);
    }
    if (pieces.empty())
        return literal("");
    return pieces.size() == 1 && !site ? pieces[0] : make(Kind::Concat, pieces, 0, site);
}

Value ValueFactory::concat(llvm::ArrayRef<Value> texts, Site site)
{
    Value whole = literal("");
    Values run; // texts with one alternative each, which are joined in one step
    auto add = [&](Value text) {
        whole = map(whole, [&](Value head) {
            return map(text, [&](Value tail) {
                Values parts{head};
                parts.append(run);
                parts.push_back(tail);
                return join(parts, site);
            });
        });
        run.clear();
    };
    for (Value text : texts) {
        if (text && text->is(Kind::Choice))
            add(text);
        else if (text)
            run.push_back(text);
    }
    if (!run.empty())
        add(run.pop_back_val());
    return whole;
}

Value ValueFactory::rebuild(Value term, llvm::ArrayRef<Value> parts)
{
    return make(term->kind, parts, term->number, term->site, term->text, term->key);
}

Value ValueFactory::plain(Value text)
{
    if (text->plain)
        return text->plain;
    Values parts;
    for (Value part : text->parts)
        parts.push_back(plain(part));
    if (text->is(Kind::Concat))
        text->plain = join(parts, nullptr);
    else if (text->is(Kind::Choice))
        text->plain = choice(parts);
    else if (text->isText() && !text->is(Kind::Private))
        text->plain = make(text->kind, parts, text->number, nullptr, text->text, text->key);
    else
        text->plain = text;
    return text->plain;
}

Value ValueFactory::map(Value value, llvm::function_ref<Value(Value)> function)
{
    if (!value || !value->is(Kind::Choice))
        return value ? function(value) : nullptr;
    Values results;
    for (Value one : value->parts)
        results.push_back(function(one));
    return choice(results);
}

} // namespace cubby
