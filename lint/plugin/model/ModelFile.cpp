// Reads a models file, as docs/lint-models.md describes it. Whatever is not understood is an error.
#include "model/FunctionModel.h"

#include "value/IdentifierMatch.h"
#include "value/SymValue.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <fcntl.h>

namespace cubby
{
namespace
{

namespace yaml = llvm::yaml;

struct EffectName {
    std::string_view name;
    std::string_view keys; // that it takes, beside name and effect
    Effect effect;
    int16_t detail = 0;
    Action action = Action::Open;
};

constexpr std::string_view OnFile = "path directory with fails";
constexpr std::string_view WithMode = "path directory with fails flags mode";
constexpr std::string_view Builds = "from out with";

constexpr EffectName EffectNames[] = {
    {"open", WithMode, Effect::Use},
    {"mkdir", WithMode, Effect::Use, 0, Action::MakeDirectory},
    {"mknod", WithMode, Effect::Use, 0, Action::MakeNode},
    {"bind", OnFile, Effect::Use, 0, Action::Bind},
    {"connect", OnFile, Effect::Use, 0, Action::Connect},
    {"chmod", WithMode, Effect::Use, 0, Action::ChangeMode},
    {"chown", WithMode, Effect::Use, 0, Action::ChangeOwner},
    {"remove", OnFile, Effect::Use, 0, Action::Remove},
    {"rename-from", OnFile, Effect::Use, 0, Action::RenameFrom},
    {"rename-to", OnFile, Effect::Use, 0, Action::RenameTo},
    {"execute", "path directory argv", Effect::Use, 0, Action::Execute},
    {"list", OnFile, Effect::Use, 0, Action::List},
    {"chdir", OnFile, Effect::Use, 0, Action::ChangeDirectory},
    {"mount", "path other", Effect::Use, 0, Action::Enter},
    {"shell", "from", Effect::Use, 0, Action::Shell},
    {"close", "from", Effect::Close},
    {"lock", "from flags", Effect::Lock},

    {"stat", "path directory out flags", Effect::Stat},
    {"lstat", "path directory out", Effect::Stat, 1},
    {"access", "path directory flags", Effect::Access},
    {"exists", "path directory", Effect::Predicate, Present},
    {"is-symlink", "path directory", Effect::Predicate, Symlink},
    {"glib-test", "path flags", Effect::GlibTest, Present},
    {"resolve", "path out", Effect::Resolve},
    {"readlink", "path", Effect::ReadLink},

    {"mkstemp", "path out", Effect::MakeTemp, TempFile},
    {"mkdtemp", "path out", Effect::MakeTemp, TempDirectory},
    {"mktemp", "path out", Effect::MakeTemp, GuessedName},
    {"temp-directory", "out", Effect::TempDirectory},
    {"getenv", "from", Effect::Getenv},
    {"predictable", "out", Effect::Predictable},
    {"random", "", Effect::Random, Random},
    {"weak-random", "", Effect::Random, WeakRandom},

    {"printf", Builds, Effect::Format},
    {"format", Builds, Effect::BraceFormat},
    {"concat", Builds, Effect::Join},
    {"join", Builds, Effect::Join, 1},
    {"copy", Builds, Effect::Copy},
    {"dirname", "from out", Effect::Parent},
    {"clear", "out", Effect::Clear},
    {"allocate", "", Effect::Allocate},
    {"length", "from", Effect::Length},
    {"search", "from", Effect::Search},
    {"search-last", "from", Effect::Search, 1},
    {"digits", "from", Effect::Digits},
    {"element", "from start", Effect::Element},
    {"substring", "from start length", Effect::Substring},
    {"insert", "", Effect::Insert},

    {"compare", "from other length", Effect::Compare},
    {"starts-with", "from other start", Effect::StartsWith},
    {"find", "from other", Effect::Find},

    {"pass", "from", Effect::PassOn},
    {"print", "", Effect::Print},
    {"umask", "from", Effect::Umask},
    {"change", "global", Effect::Change},
    {"none", "", Effect::Nothing},
};

constexpr std::pair<std::string_view, int FunctionModel::*> PositionKeys[] = {
    {"path", &FunctionModel::subject},
    {"from", &FunctionModel::subject},
    {"out", &FunctionModel::out},
    {"flags", &FunctionModel::flags},
    {"directory", &FunctionModel::directory},
    {"mode", &FunctionModel::mode},
    {"other", &FunctionModel::other},
    {"start", &FunctionModel::start},
    {"length", &FunctionModel::length},
    {"argv", &FunctionModel::argv}};

using Meanings = std::initializer_list<std::pair<std::string_view, int>>;

constexpr int MaxPosition = 63;
constexpr int AppendBit = 1 << 29, EndBit = 1 << 30;

std::string quoted(llvm::StringRef text)
{
    return "'" + yaml::escape(text.take_front(64), false) + "'";
}

class ModelReader
{
public:
    ModelReader(llvm::StringRef file, llvm::StringRef text, llvm::StringMap<Models> &result)
        : stream(llvm::MemoryBufferRef(text, file), sources, false), table(result)
    {
        sources.setDiagHandler(
            [](const llvm::SMDiagnostic &error, void *first) {
                if (auto &kept = *static_cast<std::string *>(first); kept.empty())
                    kept = (error.getFilename() + ":" + llvm::Twine(error.getLineNo()) + ": " +
                            error.getMessage())
                               .str();
            },
            &problem);
    }

    std::string read()
    {
        for (yaml::Document &document : stream) {
            yaml::Node *root = document.getRoot();
            if (auto *list = llvm::dyn_cast_or_null<yaml::SequenceNode>(root))
                for (yaml::Node &entry : *list)
                    readEntry(entry);
            else if (root && !llvm::isa<yaml::NullNode>(root))
                fail(root, "a models file is a list: start each model with '- '");
        }
        return problem;
    }

private:
    void fail(yaml::Node *node, const std::string &message)
    {
        if (node)
            stream.printError(node, message);
    }

    std::string word(yaml::Node *node)
    {
        llvm::SmallString<32> storage;
        if (auto *scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node))
            return scalar->getValue(storage).str();
        fail(node, "expected a word");
        return "";
    }

    // One word stands for a list of one.
    void forEachItem(yaml::Node *node, llvm::function_ref<void(yaml::Node *)> visit)
    {
        if (auto *list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node))
            for (yaml::Node &item : *list)
                visit(&item);
        else
            visit(node);
    }

    void forEachKey(yaml::Node *node,
                    llvm::function_ref<void(const std::string &, yaml::Node *)> visit)
    {
        auto *mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(node);
        if (!mapping)
            return fail(node, "expected keys and values, as in {name: xopen, effect: open}");
        llvm::StringSet<> seen;
        for (yaml::KeyValueNode &pair : *mapping) {
            std::string key = word(pair.getKey());
            if (!seen.insert(key).second)
                fail(pair.getKey(), quoted(key) + " is given twice");
            visit(key, pair.getValue());
        }
    }

    int meaning(yaml::Node *node, Meanings meanings)
    {
        std::string given = word(node), known;
        for (const auto &[name, value] : meanings) {
            if (name == given)
                return value;
            known += (known.empty() ? "" : ", ") + std::string(name);
        }
        fail(node, quoted(given) + " is not one of: " + known);
        return 0;
    }

    int position(yaml::Node *node)
    {
        std::string given = word(node);
        llvm::StringRef digits = given;
        unsigned index = 0;
        if (digits.consume_front("arg") && !digits.getAsInteger(10, index) && index <= MaxPosition)
            return static_cast<int>(index);
        if (!isOneOf(given, "this none"))
            fail(node, quoted(given) + " is not arg0 to arg63, this or none");
        return given == "this" ? Object : None;
    }

    void readName(yaml::Node *node, std::vector<std::string> &names)
    {
        const std::string &name = names.emplace_back(word(node));
        bool plain = llvm::all_of(name, [](char c) {
            return llvm::isAlnum(c) || !llvm::isASCII(c) || llvm::StringRef("_:$~").contains(c);
        });
        if (name.empty() || (!plain && name.find("operator") == npos))
            fail(node, quoted(name) + " is not the name of a function; list several as [a, b]");
    }

    void readGuard(yaml::Node *node, FunctionModel &model)
    {
        model.effect = Effect::Guard;
        forEachKey(node, [&](const std::string &key, yaml::Node *value) {
            if (key == "path")
                model.subject = position(value);
            else if (key == "proves")
                forEachItem(value, [&](yaml::Node *item) {
                    model.detail |= meaning(item, {{"owner", Owner}, {"not-symlink", Symlink}});
                });
            else if (key == "when")
                model.when = static_cast<unsigned>(meaning(value, {{"zero", Zero},
                                                                   {"nonzero", NonZero},
                                                                   {"nonnegative", Zero | Positive},
                                                                   {"returns", AnySign}}));
            else
                fail(value, "a guard takes path, proves and when, and not " + quoted(key));
        });
        if (!model.detail || !model.when)
            fail(node, "a guard needs both 'proves' and 'when'");
    }

    const EffectName *readEffect(yaml::Node *node)
    {
        std::string given = word(node);
        for (const EffectName &known : EffectNames)
            if (known.name == given)
                return &known;
        fail(node, quoted(given) + " is not an effect");
        return nullptr;
    }

    void readKey(const std::string &key, yaml::Node *value, FunctionModel &model)
    {
        for (const auto &[name, member] : PositionKeys)
            if (name == key)
                model.*member = position(value);
        if (key == "global")
            model.global = word(value);
        else if (key == "fails")
            model.fails = static_cast<Fails>(
                meaning(value, {{"result", 0}, {"exception", 1}, {"stream", 2}}));
        else if (key == "with")
            forEachItem(value, [&](yaml::Node *item) {
                model.detail |= meaning(item, {{"write", O_WRONLY},
                                               {"create", O_CREAT},
                                               {"exclusive", O_EXCL},
                                               {"nofollow", O_NOFOLLOW},
                                               {"append", AppendBit},
                                               {"end", EndBit}});
            });
    }

    void applyEffect(yaml::Node &entry, const EffectName &effect, FunctionModel &model)
    {
        int64_t forBuilders = model.detail & (AppendBit | EndBit);
        if (effect.effect == Effect::Use ? forBuilders != 0 : forBuilders != model.detail)
            fail(&entry, "'with' has a word that does not suit " + quoted(effect.name));
        if (effect.effect == Effect::Stat && model.out == None)
            fail(&entry, quoted(effect.name) + " needs 'out'");
        model.effect = effect.effect;
        model.action = effect.action;
        model.appends = forBuilders & AppendBit;
        model.returnsEnd = forBuilders & EndBit;
        model.detail = (model.detail & ~forBuilders) | effect.detail;
    }

    void readEntry(yaml::Node &entry)
    {
        FunctionModel model;
        const EffectName *effect = nullptr;
        std::vector<std::string> names, keys;
        forEachKey(&entry, [&](const std::string &key, yaml::Node *value) {
            if (key == "name")
                forEachItem(value, [&](yaml::Node *item) { readName(item, names); });
            else if (key == "effect")
                effect = readEffect(value);
            else if (key == "guard")
                readGuard(value, model);
            else
                readKey(keys.emplace_back(key), value, model);
        });
        for (const std::string &key : keys)
            if (!effect || key.empty() || !isOneOf(key, effect->keys))
                fail(&entry, quoted(key) + " is not a key of " +
                                 (effect ? "the effect " + quoted(effect->name) : "this model"));
        if (names.empty() || (effect != nullptr) == (model.effect == Effect::Guard))
            fail(&entry, "a model needs a 'name', and either an 'effect' or a 'guard'");
        if (effect)
            applyEffect(entry, *effect, model);
        for (const std::string &name : names)
            table[name].push_back(model);
    }

    std::string problem;
    llvm::SourceMgr sources;
    yaml::Stream stream;
    llvm::StringMap<Models> &table;
};

} // namespace

std::string parseModels(llvm::StringRef file, llvm::StringRef text, llvm::StringMap<Models> &table)
{
    if (text.contains('\0'))
        return file.str() + ":1: this is UTF-16 or not text; save it as UTF-8";
    if (size_t offset = 0; !llvm::json::isUTF8(text, &offset))
        return file.str() + ":" + std::to_string(text.take_front(offset).count('\n') + 1) +
               ": this is not UTF-8; save it as UTF-8";
    return ModelReader(file, text, table).read();
}

} // namespace cubby
