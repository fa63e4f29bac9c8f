// The meaning of calls that use, check, resolve or compare paths: the events that checks judge.
#include "Flow.h"

#include "Names.h"
#include "Words.h"

#include <fcntl.h>
#include <unistd.h>

using namespace clang;

namespace cubby
{
namespace
{

bool mayCreate(const Use &use)
{
    if (use.action == Action::Open)
        return llvm::any_of(alternatives(use.flags),
                            [](Value flags) { return openFlags(flags).creates; });
    return use.action == Action::MakeDirectory || use.action == Action::MakeNode ||
           use.action == Action::Bind;
}

std::string pointeeName(const Expr *argument)
{
    const Type *pointee = argument->IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
    const RecordDecl *record = pointee->getAsRecordDecl();
    return record ? record->getNameAsString() : "";
}

// What a successful access() or g_file_test() has shown.
unsigned accessKnowledge(Value how, bool glib)
{
    constexpr int64_t GlibIsSymlink = 2, GlibIsExecutable = 8;
    if (!how || !how->is(Kind::Number))
        return glib ? 0U : Accessible;
    if (glib)
        return how->number & GlibIsSymlink      ? Symlink
               : how->number & GlibIsExecutable ? Runnable
                                                : 0U;
    return how->number == F_OK ? 0U : how->number == X_OK ? Runnable : Accessible;
}

// Whether so many characters are exactly the text, without its terminator.
bool isLengthOf(Value length, Value text)
{
    if (!length || !text)
        return false;
    if (length->is(Kind::Length))
        return length->parts[0] == text;
    return length->is(Kind::Number) && text->is(Kind::Literal) &&
           static_cast<size_t>(length->number) == text->text.size();
}

// strncmp(path, root, root_len), where the length was taken somewhere else.
bool isNamedLengthOf(const Expr *length, const Expr *text)
{
    std::string name = spellingOf(length);
    std::vector<std::string> words = wordsOf(spellingOf(text));
    return mentions(name, "len") && !words.empty() && mentions(name, words[0]);
}

} // namespace

std::string spellingOf(const Expr *expression)
{
    const Expr *bare = expression ? expression->IgnoreImplicit()->IgnoreParenCasts() : nullptr;
    if (const auto *name = dyn_cast_or_null<DeclRefExpr>(bare))
        return name->getDecl()->getNameAsString();
    if (const auto *member = dyn_cast_or_null<MemberExpr>(bare))
        return member->getMemberDecl()->getNameAsString();
    if (const auto *method = dyn_cast_or_null<CXXMemberCallExpr>(bare))
        return spellingOf(method->getImplicitObjectArgument());
    if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(bare))
        return spellingOf(element->getBase());
    return "";
}

Value Flow::nameOf(const Call &call, const Role &role)
{
    const Expr *argument = call.argument(role.subject);
    if (!argument)
        return nullptr;
    if (argument->getType()->isIntegerType())
        return valueOf(argument);
    if (role.does == Does::Use && (role.action == Action::Bind || role.action == Action::Connect)) {
        // With _GNU_SOURCE the address arrives inside a transparent union.
        if (const auto *wrapper = dyn_cast<CompoundLiteralExpr>(argument->IgnoreParenImpCasts()))
            argument = cast<InitListExpr>(wrapper->getInitializer())->getInit(0);
        if (isOneOf(pointeeName(argument), "sockaddr_in sockaddr_in6 sockaddr_nl sockaddr_ll"))
            return nullptr;
        return state.text(terms.map(valueOf(argument), [&](Value address) {
            return terms.make(Kind::Field, address, 0, nullptr, "sun_path");
        }));
    }
    Value directory = valueOf(call.argument(role.directory));
    if (!directory || directory == terms.number(AT_FDCWD))
        directory = state.cells.get(setting("cwd"));
    return terms.map(textOf(argument), [&](Value name) {
        Value first = piecesOf(name)[0];
        bool relative = first->is(Kind::Literal) ? !startsWith(first->text, "/")
                                                 : role.directory != None && !tempName(name);
        if (!directory || !relative)
            return name;
        return name->is(Kind::Literal) && name->text.empty()
                   ? directory
                   : terms.concat({directory, terms.literal("/"), name});
    });
}

Value Flow::useFile(const Call &call, const Role &role)
{
    if (role.action == Action::Shell) {
        runCommand(call, role);
        return role.guessed ? unknownCall(call, nullptr) : nullptr;
    }
    Use use;
    use.action = role.action;
    use.site = call.site;
    use.function = call.callee.name;
    use.spelling = spellingOf(call.argument(role.subject));
    use.name = nameOf(call, role);
    const Expr *flags = call.argument(role.flags);
    use.flags = !flags                            ? terms.number(role.detail)
                : isCharPointer(flags->getType()) ? textOf(flags)
                                                  : valueOf(flags);
    const Expr *mode = call.argument(role.mode);
    use.mode = mode && mode->getType()->isIntegerType() ? valueOf(mode) : nullptr;
    record(use);
    if (role.action == Action::Execute)
        runCommand(call, role);
    if (call.callee.name == "mount" && role.subject == 1 && textOf(call.argument(2)) &&
        terms.plain(textOf(call.argument(2))) == terms.literal("tmpfs"))
        state.store(setting("tmpfs"), use.name);
    if (call.callee.name == "chdir") {
        bool temp = llvm::any_of(alternatives(use.name), [](Value name) { return tempName(name); });
        state.store(setting("cwd"), temp ? use.name : nullptr);
    }
    if (role.action == Action::Hand)
        return unknownCall(call, nullptr);
    bool opens = role.action == Action::Open || role.action == Action::List;
    return opens ? terms.make(Kind::Descriptor, use.name, 0, call.site) : nullptr;
}

// file.create(), defined elsewhere, on an object that was given its path here.
void Flow::handOverObject(const Call &call)
{
    if (!call.object ||
        !hasWord(call.callee.name, "create open write save listen bind connect lock"))
        return;
    for (Value object : {call.object, state.cells.get(call.object)}) {
        // A copy, since reading the members may make more of them.
        for (Value member : object ? object->members : std::vector<Value>()) {
            Use use;
            use.action = Action::Hand;
            use.site = call.site;
            use.function = call.callee.name;
            use.name = findPiece(state.text(state.cells.get(member)), Kind::Literal)
                           ? state.text(member)
                           : nullptr;
            record(use);
        }
    }
}

// A file that is still to be made cannot be resolved, so programs vet its directory instead.
Value Flow::resolutionBefore(Value name)
{
    if (Value own = state.resolutionOf(name))
        return own;
    Value parent = state.resolutionOf(parentOf(terms, name));
    return parent && unit.program.compared.count(parent->site) ? parent : nullptr;
}

// A temp directory is not shared once every way here has mounted a new tmpfs on it.
Value Flow::hideMounted(Value names)
{
    Values mounted = alternatives(state.cells.get(setting("tmpfs")));
    if (mounted.size() != 1 || !tempName(mounted[0]))
        return names;
    Value fresh = terms.make(Kind::Private, {}, TempDirectory);
    return terms.map(names, [&](Value name) {
        return isWithin(terms.plain(name), terms.plain(mounted[0])) ? terms.concat({fresh, name})
                                                                    : name;
    });
}

void Flow::record(Use use)
{
    if (!recording || !use.name)
        return;
    use.check = state.checkOf(use.name);
    use.resolution = resolutionBefore(use.name);
    use.name = hideMounted(use.name);
    if (!use.umask)
        use.umask = state.cells.get(setting("umask"));
    Use &kept = summary.uses.emplace_back(use);
    bool throws =
        !use.inner && isOneOf(use.function, "create_directory create_directories copy_file");
    if (mayCreate(use) && !throws && (!use.inner || use.inner->failure.fate == Failure::Returned))
        creations.push_back({&kept, current});
    if (use.action == Action::Shell)
        recordShellFiles(use);
}

Value Flow::checkFile(const Call &call, const Role &role)
{
    Value name = nameOf(call, role);
    Value how = valueOf(call.argument(role.flags));
    std::string_view checker = call.callee.name;
    unsigned shown = Present;
    if (role.does == Does::Stat) {
        bool noFollow = role.detail || (how && (how->number & AT_SYMLINK_NOFOLLOW));
        state.store(valueOf(call.argument(role.out)),
                    terms.make(Kind::Status, name, noFollow, call.site, checker));
        state.learn(name, Statted, call.site, checker);
    } else {
        shown |=
            static_cast<unsigned>(role.detail) | accessKnowledge(how, role.does == Does::Predicate);
    }
    auto facts = [&](unsigned knowledge) {
        return terms.make(Kind::List, terms.make(Kind::Fact, name, knowledge, call.site, checker));
    };
    Value failed = facts(shown & Symlink ? Symlink : Absent);
    Value nothing = terms.make(Kind::List);
    if (role.does == Does::Predicate)
        return terms.make(Kind::Verdict, {nothing, failed, facts(shown)});
    return terms.make(Kind::Verdict, {failed, facts(shown), nothing});
}

Value Flow::resolve(const Call &call, const Role &role)
{
    Value input = textOf(call.argument(role.subject));
    Value resolved = terms.make(Kind::Resolved, input ? input : unknownText(call.site), 0,
                                call.site, call.callee.name);
    for (Value name : alternatives(input))
        state.resolutions.set(terms.plain(name), resolved);
    return deliver(call, role, resolved);
}

void Flow::markResolved(Value text, std::set<Site> &sites)
{
    if (Value resolved = findPiece(text, Kind::Resolved))
        sites.insert(resolved->site);
}

void Flow::markArguments(const Call &call, std::set<Site> &sites)
{
    for (const Expr *argument : call.arguments)
        if (isCharPointer(argument->getType()) || isStringClass(argument->getType()))
            markResolved(textOf(argument), sites);
}

Value Flow::compareStrings(const Call &call, const Role &role)
{
    const Expr *subject = call.argument(0);
    const Expr *prefix = call.argument(1);
    if (!subject || !prefix)
        return nullptr;
    markArguments(call, unit.program.compared);
    // To compare the rest of a path with something is to look at what follows the prefix.
    for (Value pointer : alternatives(valueOf(subject)))
        if (pointer->is(Kind::Inside))
            noteSeparator(terms.make(Kind::Character, state.text(pointer->parts[0])));
    if (const Expr *length = call.argument(role.flags)) {
        auto measures = [&](const Expr *text) {
            return isLengthOf(valueOf(length), textOf(text)) ||
                   (!valueOf(length)->is(Kind::Length) && isNamedLengthOf(length, text));
        };
        if (!measures(prefix))
            std::swap(subject, prefix);
        if (!measures(prefix))
            return nullptr;
    } else if (!role.detail && call.callee.name != "strstr") {
        return nullptr;
    }
    Comparison comparison{call.site,      call.callee.name,    textOf(subject),
                          textOf(prefix), spellingOf(subject), spellingOf(prefix)};
    if (call.callee.name != "strstr") {
        record(comparison);
        return nullptr;
    }
    // Only "strstr(path, root) == path" is a prefix test; compare() completes it.
    Value found = offset(valueOf(subject), terms.opaque(call.site), unit.context.CharTy, call.site);
    searches[found] = {valueOf(subject), comparison};
    return found;
}

void Flow::record(Comparison comparison)
{
    if (!recording || !comparison.subject || !comparison.prefix)
        return;
    markResolved(comparison.subject, unit.program.compared);
    Value prefix = comparison.prefix;
    if (!prefix->is(Kind::Literal) || startsWith(prefix->text, "/"))
        summary.comparisons.push_back(std::move(comparison));
}

} // namespace cubby
