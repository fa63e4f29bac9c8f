// Models for a function that no file describes: from a check option, or its name and signature.
#include "model/FunctionModel.h"

#include "value/IdentifierMatch.h"
#include "value/SymValue.h"

namespace cubby
{
namespace
{

FunctionModel modelOf(Effect effect, int subject = 0, int out = None, int64_t detail = 0)
{
    FunctionModel made;
    made.effect = effect;
    made.subject = subject;
    made.out = out;
    made.detail = detail;
    return made;
}

FunctionModel useOf(Action action, int subject)
{
    FunctionModel made = modelOf(Effect::Use, subject);
    made.action = action;
    return made;
}

// Questions about the types of a function's parameters and result.
class Signature
{
public:
    explicit Signature(const Symbol &declared) : function(declared)
    {
    }

    int size() const
    {
        return static_cast<int>(function.parameters.size());
    }
    const CType &type(int index) const
    {
        static const CType nothing;
        return parameter(index) ? *parameter(index)->type : nothing;
    }
    std::string name(int index) const
    {
        return parameter(index) ? parameter(index)->name : "";
    }
    bool isString(int index) const
    {
        return type(index).isCharPointer();
    }
    bool returnsString() const
    {
        return function.type->isCharPointer();
    }
    bool pointsTo(int index, std::string_view names) const
    {
        return type(index).isPointer() && mentions(type(index).target->name, names);
    }
    // A buffer, a place for a pointer to one, or a growing string.
    bool isDestination(int index) const
    {
        return type(index).isPointer() && type(index).pointsAtWritable() &&
               (isString(index) || type(index).isStringPointer() ||
                isStringBuffer(type(index).target));
    }
    // The position of a printf format, or None.
    int format() const
    {
        if (function.has(HasFormat))
            return function.index;
        bool takesList = type(size() - 1).is(Shape::VaList);
        int last = size() - (takesList ? 2 : 1);
        return (takesList || function.has(Variadic)) && isString(last) ? last : None;
    }

private:
    const Symbol *parameter(int index) const
    {
        return index >= 0 && index < size() ? function.parameters[static_cast<size_t>(index)]
                                            : nullptr;
    }

    const Symbol &function;
};

// Whether a function whose name has a known one in it also takes what that one takes.
bool fits(const FunctionModel &known, const Signature &signature)
{
    if (known.effect == Effect::Use &&
        (known.action == Action::Bind || known.action == Action::Connect))
        return signature.pointsTo(known.subject, "sockaddr");
    if (known.effect == Effect::Stat)
        return signature.pointsTo(known.out, "stat");
    if (known.effect == Effect::Copy && known.out != None && !signature.isDestination(known.out))
        return false;
    if (known.effect == Effect::Allocate || known.effect == Effect::Nothing ||
        known.effect == Effect::PassOn || known.effect == Effect::Close)
        return true;
    return signature.isString(std::max(known.subject, 0));
}

// xfopen, sys_lstat, fopen_or_die.
const Models *wrappedModels(const std::string &name, const Signature &signature,
                            const ModelTable &table)
{
    if (hasWord(name, "safe safer secure nofollow excl exclusive"))
        return nullptr;
    for (const std::string &word : wordsOf(name)) {
        std::string base = !table.builtIn(word) && word[0] == 'x' ? word.substr(1) : word;
        const Models *models = table.builtIn(base);
        if (!models || models->front().effect == Effect::Print || !fits(models->front(), signature))
            continue;
        // These are everyday words too, so more of the name or the signature has to agree.
        bool everyday =
            isOneOf(base, "open access link remove rename system mount truncate write "
                          "send close free expect dup random rand mktemp tmpnam tempnam");
        bool agrees = name == "x" + base ||
                      (base == "open" && isOneOf(signature.name(1), "flags oflag oflags") &&
                       isOneOf(signature.name(2), "mode perm perms"));
        if (!everyday || agrees)
            return models;
    }
    return nullptr;
}

// A builder told by its signature: it takes a format or strings, and fills or returns a string.
FunctionModel builderModel(const Symbol &function, const std::string &name)
{
    Signature signature(function);
    int format = signature.format();
    int out = format != 0 && signature.isDestination(0) && signature.size() > 1 ? 0 : None;
    bool joins = function.has(HasSentinel) ||
                 (!function.has(HasFormat) && (mentions(name, "concat join combine") ||
                                               (function.has(Variadic) && endsWith(name, "cat"))));
    FunctionModel made;
    if (format != None && !joins) {
        if (mentions(name, "scanf"))
            return made;
        bool builds = out != None || function.type->isString();
        made = modelOf(builds ? Effect::Format : Effect::Print, format, out);
    } else if (function.has(ListedBuilder) || (joins && signature.returnsString() &&
                                               (signature.isString(0) || function.has(Variadic)))) {
        made = modelOf(Effect::Join, out + 1, out, mentions(name, "path file dir"));
    } else if (signature.returnsString() && (mentions(name, "strdup strndup") ||
                                             (signature.size() == 1 && signature.isString(0) &&
                                              mentions(name, "dup copy save expand")))) {
        made = modelOf(Effect::Copy, signature.isString(0) ? 0 : 1);
    } else if (out != None && mentions(name, "cpy copy strcat strlcat strncat addstr")) {
        made = modelOf(Effect::Copy, signature.isString(1) ? 1 : 2, out);
        if (!signature.isString(made.subject))
            return {};
    }
    made.appends = out != None &&
                   (mentions(name, "append strcat strlcat strncat catf catprintf addf addstr") ||
                    hasWord(name, "cat add"));
    return made;
}

FunctionModel resolverModel(const Signature &signature)
{
    FunctionModel made = modelOf(Effect::Resolve, None);
    for (int i = 0; i < signature.size(); i++) {
        bool firstOfTwo = i == 0 && signature.isString(1) && !signature.isDestination(1);
        if (signature.isDestination(i) && (made.subject != None || firstOfTwo))
            made.out = i;
        else if (signature.isString(i) && made.subject == None)
            made.subject = i;
    }
    made.subject = std::max(made.subject, 0);
    return made;
}

// write_pidfile(path), sqlite3_open(filename), log_init(file): given a path, and not just to ask.
FunctionModel handedModel(const Symbol &function, const std::string &name)
{
    Signature signature(function);
    bool opens =
        mentions(name, "open creat write save dump listen connect bind mkdir touch pidfile") ||
        hasWord(name, "lock lockfile trylock flock");
    bool harmless =
        mentions(name, "unlock remove delete unlink tempfile tmpfile mktemp mkstemp mkdtemp clean "
                       "exist valid verify basename dirname") ||
        hasWord(name, "close safe safer secure check temp tmp") ||
        (!opens && (mentions(name, "print warn debug name tmp") ||
                    hasWord(name, "is has rm stat get find match error")));
    if ((function.has(InSystemHeader) && !opens) || startsWith(name, "cubby_") || harmless)
        return {};
    for (int i = 0; i < signature.size(); i++) {
        std::string parameter = signature.name(i);
        bool path =
            mentions(parameter, opens ? "path file dir sock fn" : "path filename fname logfile");
        if (signature.type(i).isString() && (path || (opens && parameter.empty())))
            return useOf(Action::Hand, i);
    }
    return {};
}

// run_command(line), do_system(format, ...), spawn(program, argv).
FunctionModel runnerModel(const std::string &name, const Signature &signature)
{
    bool runs = hasWord(name, "run exec execute system shell spawn popen") ||
                mentions(name, "runcmd runcommand execcmd docmd do_cmd do_command");
    if (!runs || mentions(name, "log print err warn debug quote escape sql db_ test"))
        return {};
    int command = signature.format();
    for (int i = 0; command == None && i < signature.size(); i++)
        if (signature.isString(i))
            command = i;
    return command == None ? FunctionModel() : useOf(Action::Shell, command);
}

bool soundsLikeResolver(const std::string &name, const Signature &signature)
{
    return (signature.isString(0) || signature.isString(1)) &&
           (mentions(name, "realpath real_path") ||
            (mentions(name, "canonicalize canonicalise") && mentions(name, "path file") &&
             signature.returnsString()));
}

// file_exists(path), is_symlink(path), starts_with(text, prefix).
FunctionModel predicateModel(const Symbol &function, const std::string &name)
{
    Signature signature(function);
    // A prefix test that is meant for paths may well know about the separator.
    if (mentions(name, "startswith starts_with has_prefix hasprefix") &&
        !hasWord(name, "path dir") && signature.type(1).isString()) {
        FunctionModel made = modelOf(Effect::StartsWith);
        made.other = 1;
        return made;
    }
    if (signature.size() != 1 || !signature.isString(0) || !function.type->isInteger())
        return {};
    if (hasWord(name, "exists exist") && !hasWord(name, "not no ensure make"))
        return modelOf(Effect::Predicate, 0, None, Present);
    if (mentions(name, "is_symlink is_link issymlink islink"))
        return modelOf(Effect::Predicate, 0, None, Symlink);
    return {};
}

} // namespace

Models guessModels(const Symbol &function, const ModelTable &table)
{
    Signature signature(function);
    std::string name = plainName(function);
    if (startsWith(name, "operator") || startsWith(function.qualifiedName, "std::"))
        return {FunctionModel()};
    if (function.has(Method))
        return {handedModel(function, name)};
    if (soundsLikeResolver(name, signature))
        return {resolverModel(signature)};
    if (const Models *wrapped =
            function.has(Variadic) ? nullptr : wrappedModels(name, signature, table))
        return *wrapped;
    FunctionModel builder = builderModel(function, name);
    if (builder.effect != Effect::Unknown && builder.effect != Effect::Print)
        return {builder};
    if (FunctionModel runner = runnerModel(name, signature); runner.effect != Effect::Unknown)
        return {runner};
    if (builder.effect == Effect::Print)
        return {builder};
    if (mentions(name, "random uuid nonce") || hasWord(name, "rand rnd guid"))
        return {modelOf(Effect::Random, 0, None, Random)};
    if (signature.size() == 0 && signature.returnsString() &&
        mentions(name, "tmpdir tmp_dir tempdir temp_dir") &&
        !mentions(name, "make creat mk new private secure user session"))
        return {modelOf(Effect::TempDirectory)};
    if (FunctionModel asks = predicateModel(function, name); asks.effect != Effect::Unknown)
        return {asks};
    return {handedModel(function, name)};
}

Models listedModels(const Symbol &function)
{
    Signature signature(function);
    if (function.has(ListedBuilder))
        return {builderModel(function, function.name)};
    if (function.has(ListedResolver))
        return {resolverModel(signature)};
    if (function.has(ListedTempDirSource))
        return {modelOf(Effect::TempDirectory, 0, signature.isDestination(0) ? 0 : None)};
    if (function.has(ListedRandomSource))
        return {modelOf(Effect::Random, 0, None, Random)};
    return {};
}

} // namespace cubby
