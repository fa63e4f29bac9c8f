/*
 * Finds the compiler in a command such as `sh libtool --mode=compile ccache gcc -c a.c`. Wrappers
 * are told by the command's shape, since no list of them could be complete. libtool and zig also
 * have flags of their own among the compiler's.
 */
#include "wrappers.h"

#include "alloc.h"
#include "compare.h"
#include "path.h"
#include "units.h"
#include "words.h"

#include <string.h>

static const char compilers[] = "cc c++ gcc* g++* clang* icc icpc icx icpx tcc emcc em++ mpicc "
                                "mpic++ mpicxx";
/* What follows one of these is not a program, even if it is called gcc or c++. */
static const char compiler_flags[] = "-x -o -I -L -B -F -D -U -M* -isystem -iquote -include "
                                     "-idirafter -isysroot --sysroot -X*";
static const char libtool_flags[] = "-prefer-pic -prefer-non-pic -no-suppress -static -shared "
                                    "-Xcompiler --tag=* --mode=* --silent --quiet";

static bool is_assignment(const char *word)
{
    return strchr(word, '=') != NULL && strcspn(word, "=") < strcspn(word, "/");
}

/* A compiler's own operands are flags, response files and files to compile or link. */
static bool may_be_program(const char *word)
{
    const char *suffix = strrchr(path_base(word), '.');

    return word[0] != '-' && word[0] != '@' && language_of(word) == LANGUAGE_OTHER &&
           (suffix == NULL || !matches_any(suffix, ".o .a .so .s .S"));
}

/* The name may have a target before it and a version after it: aarch64-linux-gnu-g++-12. */
static bool is_compiler(const char *word)
{
    char *name = copy(path_base(word));
    bool found = false;

    for (char *rest = name; !found && rest != NULL;)
        found = matches_any(strsep(&rest, "-"), compilers);
    free(name);
    return found && may_be_program(word) && !is_assignment(word);
}

/* Returns the index of the program that the one at `index` runs, or 0 if it is the compiler. */
static size_t find_wrapped(const struct strings *command, size_t index)
{
    char *const *words = command->items;
    size_t next = index + 1;

    if (next == command->count)
        return 0;
    if (is_compiler(words[index]))
        return is_compiler(words[next]) ? next : 0;
    if (is_assignment(words[next]) ? words[next][0] != '-' : may_be_program(words[next]))
        return next;
    for (size_t i = next + 1; i < command->count && !equal(words[i - 1], "-c"); i++) {
        if (matches_any(words[i - 1], "-- --mode=compile") && may_be_program(words[i]))
            return i;
        if (is_compiler(words[i]) && !matches_any(words[i - 1], compiler_flags))
            return i;
    }
    return 0;
}

static void add_libtool_word(struct strings *words, const char *word)
{
    if (starts_with(word, "-Wc,")) {
        char *list = copy(word + strlen("-Wc,"));
        for (char *rest = list; rest != NULL;)
            strings_add(words, strsep(&rest, ","));
        free(list);
    } else if (!matches_any(word, libtool_flags)) {
        strings_add(words, word);
    }
}

/* Turns zig's ARCH-OS.VERSION-ABI.VERSION into clang's flag, unless it is this machine's. */
static void add_zig_target(struct strings *words, const char *target)
{
    char *parts = copy(target);
    char *rest = parts;
    const char *arch = strsep(&rest, "-");
    char *system = strsep(&rest, "-");

    if (system != NULL && !equal(arch, "native")) {
        const char *abi = rest != NULL ? strsep(&rest, ".") : "";
        system[strcspn(system, ".")] = '\0';
        strings_take(words, format("--target=%s-unknown-%s%s%s", equal(arch, "x86") ? "i386" : arch,
                                   equal(system, "native") ? "linux" : system,
                                   abi[0] != '\0' ? "-" : "", abi));
    }
    free(parts);
}

/* True of `zig cc` and of a script such as zig-cc, but `zig clang` takes clang's own targets. */
static bool takes_zig_targets(const struct strings *command, size_t compiler)
{
    const char *name = path_base(command->items[compiler]);

    if (compiler > 0 && matches_any(name, "cc c++"))
        name = path_base(command->items[compiler - 1]);
    return matches_any(name, "zig* python-zig");
}

static void add_compiler_words(struct strings *words, const struct strings *command, size_t first)
{
    bool zig = takes_zig_targets(command, first);
    bool libtool = false;

    for (size_t i = 0; i < first; i++)
        libtool = libtool || strstr(path_base(command->items[i]), "libtool") != NULL;
    strings_add(words, command->items[first]);
    for (size_t i = first + 1; i < command->count; i++) {
        const char *word = command->items[i];
        if (zig && equal(word, "-target") && i + 1 < command->count)
            add_zig_target(words, command->items[++i]);
        else if (zig && starts_with(word, "--target="))
            add_zig_target(words, word + strlen("--target="));
        else if (libtool)
            add_libtool_word(words, word);
        else
            strings_add(words, word);
    }
}

static bool is_shell_script(const struct strings *command)
{
    return command->count == 3 && matches_any(path_base(command->items[0]), "sh bash dash") &&
           equal(command->items[1], "-c");
}

bool wrappers_remove(struct strings *words, const struct strings *command)
{
    struct strings script = {0};
    bool split = true;
    size_t first = 0;

    if (is_shell_script(command)) {
        split = words_split(&script, command->items[2]) && script.count > 0;
        command = &script;
    }
    for (size_t next; split && (next = find_wrapped(command, first)) != 0;)
        first = next;
    if (split)
        add_compiler_words(words, command, first);
    strings_free(&script);
    return split;
}
