// A project's model comes first, then a body, then a built-in model, and last a guess.
#include "model/Program.h"

#include "value/IdentifierMatch.h"
#include "value/Paths.h"

namespace cubby
{
namespace
{

// A project's own copy of strlcpy or realpath works a byte at a time, which is not followed.
bool isBetterThanBody(const Models &builtIn)
{
    Effect effect = builtIn[0].effect;
    return effect != Effect::Use && effect != Effect::Stat && effect != Effect::Access &&
           effect != Effect::Close && effect != Effect::Lock;
}

// "std::ofstream" for its constructor and its open().
std::string shownName(const Symbol &function)
{
    constexpr std::string_view Prefix = "std::basic_";
    const std::string &name = function.qualifiedName;
    if (!startsWith(name, Prefix) || !mentions(name, "fstream::"))
        return plainName(function);
    return "std::" + name.substr(Prefix.size(), name.find(':', Prefix.size()) - Prefix.size());
}

// A loop over characters, with no call and no '/' in it, knows nothing of separators.
bool comparesBytes(const Function &function)
{
    return llvm::none_of(function.nodes, [](const Node &node) {
        return node.is(Op::Call) || (node.is(Op::Number) && node.number == '/');
    });
}

// Whether the body does its work in a way that is not followed, and does not gainsay the guess.
bool leavesRoomFor(const FunctionModel &guess, const Summary &body)
{
    const Symbol &function = *body.function->symbol;
    bool growsBuffer = guess.out == 0 && isStringBuffer(function.parameters[0]->type->target);
    switch (guess.effect) {
    case Effect::Format:
        return !body.formats || growsBuffer;
    case Effect::Join:
    case Effect::Copy:
        return !body.showsText || growsBuffer || function.has(Variadic);
    case Effect::Random:
        return !body.showsText && body.passedUses.empty() &&
               !findPiece(body.result, Kind::Predictable) && !randomPart(body.result);
    case Effect::Resolve:
        return body.readsLinks && body.resolutions.empty();
    case Effect::MakeTemp:
        return !body.showsText && llvm::any_of(body.uses, [](const Use &use) {
            return openFlags(use.flags).exclusive;
        });
    case Effect::StartsWith:
        return comparesBytes(*body.function);
    case Effect::Use:
        return guess.action == Action::Shell && function.has(Variadic) && !body.formats;
    case Effect::Allocate:
    case Effect::Clear:
    case Effect::Nothing:
    case Effect::PassOn:
        return body.passedUses.empty() && !body.showsText;
    default:
        return false;
    }
}

} // namespace

bool Callee::followsBody() const
{
    return summary && summary->isDone && !leavesRoomFor(models[0], *summary);
}

bool isGuessed(Site call)
{
    const Callee *callee = call && call->symbol ? call->symbol->callee : nullptr;
    return callee && callee->isGuess && !callee->followsBody();
}

Summary &Program::summaryOf(const Function &function)
{
    Summary *&summary = byFunction[&function];
    if (!summary) {
        summary = &summaries.emplace_back();
        summary->function = &function;
    }
    return *summary;
}

const Callee &Program::callee(const Symbol &function)
{
    if (function.callee)
        return *function.callee;
    Callee &made = *(function.callee = &callees.emplace_back());
    made.name = shownName(function);
    const Models *declared = table.declared(function);
    made.models = declared ? *declared : listedModels(function);
    if (!made.models.empty())
        return made;
    const Models *builtIn = table.builtIn(function);
    if (builtIn && (!function.definition || isBetterThanBody(*builtIn))) {
        made.models = *builtIn;
        return made;
    }
    made.isGuess = true;
    made.models = guessModels(function.definition ? *function.definition->symbol : function, table);
    made.summary = function.definition ? &summaryOf(*function.definition) : nullptr;
    return made;
}

} // namespace cubby
