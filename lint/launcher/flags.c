/*
 * Turns a build's compiler flags into flags for clang-tidy. It keeps those that affect the meaning
 * of the code, and drops those that write files, load code, stop early or only concern warnings.
 */
#include "flags.h"

#include "alloc.h"
#include "compare.h"
#include "path.h"
#include "words.h"
#include "wrappers.h"

#include <string.h>

static const char dropped[] =
    "-c -S -E -M -MM -MD -MMD -MG -MP -MF* -MT* -MQ* -MJ* -Wp,-M* -o* --output=* -v -H -Q -### -- "
    "-save-temps* --save-temps* -ftime-* -fsave-optimization-record* -fcrash-diagnostics* "
    "-w -pedantic* --pedantic* -fdiagnostics-* -fcolor-diagnostics -fplugin* -fpass-plugin=* "
    "-fprofile-* -fauto-profile* -fdump-* -fpch-* -fmodules-ts -fmodule-mapper=* -fdeps-* "
    "--param=* -specs=* --specs=* -pass-exit-codes -no-integrated-cpp";

static const char dropped_with_value[] =
    "-o --output -MF -MT -MQ -MJ --param -specs --specs -aux-info -dumpbase -dumpbase-ext "
    "-dumpdir -wrapper -include-pch --serialize-diagnostics -Xlinker -Xassembler";

static const char kept_with_value[] =
    "-D -U -I -F -B -x -include -imacros -isystem -iquote -idirafter -iprefix -iwithprefix "
    "-iwithprefixbefore -isysroot --sysroot -target -arch -mllvm -Xclang -Xpreprocessor";

/* The final names of these standards are unknown to older clangs; all know the draft names. */
static const struct {
    const char *final, *draft;
} standards[] = {
    {"-std=c23", "-std=c2x"},
    {"-std=gnu23", "-std=gnu2x"},
    {"-std=c++23", "-std=c++2b"},
    {"-std=gnu++23", "-std=gnu++2b"},
};

static void note_language(struct unit *unit, const char *name)
{
    if (matches_any(name, "c c-header cpp-output"))
        unit->language = LANGUAGE_C;
    else if (starts_with(name, "c++"))
        unit->language = LANGUAGE_CXX;
    else
        unit->language = equal(name, "none") ? language_of(unit->file) : LANGUAGE_OTHER;
}

static void keep_pair(struct unit *unit, const char *flag, const char *value)
{
    /* Pass -include with -Xclang: the driver would pick gcc's FILE.gch instead, and reject it. */
    bool past_driver = equal(flag, "-include");

    if (equal(flag, "-x"))
        note_language(unit, value);
    if (past_driver)
        strings_add(&unit->flags, "-Xclang");
    strings_add(&unit->flags, flag);
    if (past_driver)
        strings_add(&unit->flags, "-Xclang");
    strings_add(&unit->flags, value);
}

static void keep_single(struct unit *unit, const char *flag)
{
    if (starts_with(flag, "-x"))
        note_language(unit, flag + 2);
    for (size_t i = 0; i < COUNT(standards); i++)
        if (equal(flag, standards[i].final))
            flag = standards[i].draft;
    strings_add(&unit->flags, flag);
}

static bool is_warning_flag(const char *flag)
{
    return starts_with(flag, "-W") && !starts_with(flag, "-Wp,");
}

/* Keeps or drops the flag at the start of `words`, and returns how many words it has. */
static size_t add_flag(struct unit *unit, char *const *words, size_t left)
{
    const char *flag = words[0];

    if (left >= 4 && equal(flag, "-Xclang") && matches_any(words[1], "-include-pch -load"))
        return 4;
    if (left >= 2 && equal(flag, "-Xclang") && equal(words[1], "-emit-pch"))
        return 2;
    if (matches_any(flag, dropped_with_value))
        return 2;
    if (matches_any(flag, kept_with_value)) {
        if (left >= 2)
            keep_pair(unit, flag, words[1]);
        else
            unit_fail(unit, format("the compiler flag %s needs a value", flag));
        return 2;
    }
    if (!matches_any(flag, dropped) && !is_warning_flag(flag))
        keep_single(unit, flag);
    return 1;
}

/* Whether the word is a source, object or library, as a command that also links has. */
static bool is_input(const struct unit *unit, const char *word)
{
    const char *suffix = strrchr(path_base(word), '.');

    if (word[0] == '-')
        return false;
    return language_of(word) != LANGUAGE_OTHER || equal(path_base(word), path_base(unit->file)) ||
           (suffix != NULL && matches_any(suffix, ".o .a .so .s .S"));
}

static void add_words(struct unit *unit, const struct strings *given, bool has_inputs)
{
    struct strings words = {0};
    char *problem = words_expand(&words, given, unit->directory);

    if (problem != NULL)
        unit_fail(unit, problem);
    for (size_t i = 0; i < words.count;) {
        if (!is_input(unit, words.items[i])) {
            i += add_flag(unit, words.items + i, words.count - i);
            continue;
        }
        if (!has_inputs)
            unit_fail(unit,
                      format("%s is among the compiler flags; files go before --", words.items[i]));
        i++;
    }
    strings_free(&words);
}

void flags_add(struct unit *unit, const struct strings *flags)
{
    add_words(unit, flags, false);
}

/*
 * Adds the flags that the compiler's name implies: aarch64-linux-gnu-g++-12 gives the target, and
 * makes even x.c C++.
 */
static void add_compiler(struct unit *unit, const char *name)
{
    const char *tool = name;

    if (strstr(name, "++") != NULL) {
        strings_add(&unit->flags, "--driver-mode=g++");
        if (unit->language != LANGUAGE_OTHER)
            unit->language = LANGUAGE_CXX;
    }
    while (tool != NULL && !matches_any(tool, "-gcc* -g++* -cc -c++* -clang*"))
        tool = tool[0] != '\0' ? strchr(tool + 1, '-') : NULL;
    if (tool != NULL && strchr(name, '-') < tool)
        strings_take(&unit->flags, format("--target=%.*s", (int)(tool - name), name));
}

void flags_add_command(struct unit *unit, const struct strings *command)
{
    struct strings words = {0};

    if (wrappers_remove(&words, command)) {
        add_compiler(unit, path_base(words.items[0]));
        add_words(unit, &(struct strings){words.items + 1, words.count - 1}, true);
    } else {
        unit_fail(unit, copy("its command gives sh -c an empty script or an unclosed quote"));
    }
    strings_free(&words);
}

static bool quotes(const char *error, const char *text, size_t length)
{
    char *quoted = format("'%.*s'", (int)length, text);
    bool found = strstr(error, quoted) != NULL;

    free(quoted);
    return found;
}

/* Clang quotes the whole flag, or its name, or just the value of one that describes a machine. */
bool flag_is_refused(const char *flag, const char *error)
{
    const char *equals = strchr(flag, '=');

    if (!matches_any(flag, "-f* -m* -g* -O* --target=*"))
        return false;
    if (quotes(error, flag, strlen(flag)))
        return strstr(error, "did you mean") == NULL || strstr(error, flag) < strchr(error, ';');
    if (equals == NULL)
        return false;
    size_t name_length = (size_t)(equals - flag) + 1;
    if (quotes(error, flag, name_length) || quotes(error, flag + 1, name_length - 1))
        return true;
    if (starts_with(flag, "--target="))
        return strstr(error, "unknown target triple") != NULL;
    return flag[1] == 'm' && quotes(error, equals + 1, strlen(equals + 1));
}
