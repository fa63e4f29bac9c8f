// Interning of terms, and the widening that keeps them small.
#include "Term.h"

#include "Names.h"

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

bool isOwnStorage(Value place)
{
    while (place->is(Kind::Field) || place->is(Kind::Element) || place->is(Kind::Inside))
        place = place->parts[0];
    return place->is(Kind::Heap) || (place->is(Kind::Variable) && place->number == Local);
}

size_t Terms::Hash::operator()(Value term) const
{
    size_t hash = std::hash<std::string>()(term->text) + static_cast<size_t>(term->kind);
    auto mix = [&](auto value) { hash = hash * 1000003 ^ std::hash<decltype(value)>()(value); };
    mix(term->number);
    mix(term->site);
    mix(term->key);
    for (Value part : term->parts)
        mix(part);
    return hash;
}

bool Terms::Equal::operator()(Value left, Value right) const
{
    return left->kind == right->kind && left->number == right->number &&
           left->site == right->site && left->key == right->key && left->parts == right->parts &&
           left->text == right->text;
}

Value Terms::make(Kind kind, llvm::ArrayRef<Value> parts, int64_t number, Site site,
                  std::string_view text, const void *key)
{
    if (llvm::is_contained(parts, nullptr))
        return nullptr;
    Term term;
    term.kind = kind;
    term.parts.assign(parts.begin(), parts.end());
    term.number = number;
    term.site = site;
    term.text = text;
    term.key = key;
    if (auto found = interned.find(&term); found != interned.end())
        return *found;

    term.fromParameter = kind == Kind::This || (kind == Kind::Variable && number == Parameter);
    term.fromGlobal = kind == Kind::Variable && number == Global;
    for (Value part : parts) {
        term.depth = std::max(term.depth, part->depth + 1);
        term.fromParameter |= part->fromParameter;
        term.fromGlobal |= part->fromGlobal;
    }
    if (term.depth > MaxDepth && kind != Kind::Choice && kind != Kind::Concat)
        return blur(parts, key);
    term.id = static_cast<unsigned>(storage.size());
    Value made = &storage.emplace_back(std::move(term));
    interned.insert(made);
    if (kind == Kind::Field || kind == Kind::Element)
        parts[0]->members.push_back(made);
    return made;
}

Value Terms::number(int64_t value)
{
    return make(Kind::Number, {}, value);
}

Value Terms::literal(std::string_view text, Site site)
{
    return make(Kind::Literal, {}, 0, site, text.substr(0, MaxLiteral));
}

Value Terms::opaque(Site site, int64_t which)
{
    return make(Kind::Opaque, {}, which, site);
}

Value Terms::bits(Value value, int64_t set)
{
    return map(value, [&](Value one) {
        if (one->is(Kind::Number))
            return number(one->number | set);
        if (one->is(Kind::Bits))
            return make(Kind::Bits, one->parts, one->number | set);
        return make(Kind::Bits, one, set);
    });
}

Value Terms::digits(Value value)
{
    if (Value random = randomPart(value))
        return random;
    if (value && value->is(Kind::Number))
        return literal(std::to_string(value->number));
    return make(Kind::Digits, value);
}

Value Terms::blur(llvm::ArrayRef<Value> inputs, const void *key)
{
    std::string ids;
    for (Value input : inputs)
        ids += (input ? std::to_string(input->id) : "") + ",";
    return make(Kind::Opaque, {}, 0, nullptr, ids, key);
}

void Terms::widen(Values &values)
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

Value Terms::choice(llvm::ArrayRef<Value> values)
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

// Concatenates texts that have one alternative each.
Value Terms::join(llvm::ArrayRef<Value> texts, Site site)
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

Value Terms::concat(llvm::ArrayRef<Value> texts, Site site)
{
    Value whole = literal("");
    for (Value text : texts) {
        if (!text)
            continue;
        whole = map(whole, [&](Value head) {
            return map(text, [&](Value tail) { return join({head, tail}, site); });
        });
    }
    return whole;
}

Value Terms::rebuild(Value term, llvm::ArrayRef<Value> parts)
{
    return make(term->kind, parts, term->number, term->site, term->text, term->key);
}

Value Terms::plain(Value text)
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

Value Terms::map(Value value, llvm::function_ref<Value(Value)> function)
{
    if (!value || !value->is(Kind::Choice))
        return value ? function(value) : nullptr;
    Values results;
    for (Value one : value->parts)
        results.push_back(function(one));
    return choice(results);
}

} // namespace cubby
