#!/usr/bin/env bats
# -p: compilation databases, and the flags found in them.
# shellcheck disable=SC2154 # bats' run sets output and stderr

load helpers

# A project whose finding appears only if its include path and a quoted macro come through.
project() {
    mkdir -p 'my src/inc'
    echo '#define MODE 0600' >'my src/inc/mode.h'
    printf '%s\n' '#include <fcntl.h>' '#include "mode.h"' \
        'int f(void) { int unused; return open(LOG, O_WRONLY | O_CREAT, MODE); }' >'my src/é.c'
}

@test "a database from CMake, with a precompiled header" {
    need cmake gcc
    project
    cat >'my src/CMakeLists.txt' <<'CMAKE'
cmake_minimum_required(VERSION 3.16)
project(p C)
add_library(p é.c)
target_include_directories(p PRIVATE inc)
target_precompile_headers(p PRIVATE <fcntl.h>)
target_compile_definitions(p PRIVATE LOG="/tmp/my app.log")
target_compile_options(p PRIVATE -Werror -Wlogical-op)
CMAKE
    CC=gcc CFLAGS='' LDFLAGS='' cmake -S 'my src' -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    cmake --build build
    lint 1 -p build
    found 'my src/é.c:3'
    said_nothing
}

@test "a database from Meson" {
    need meson ninja
    project
    cat >'my src/meson.build' <<'MESON'
project('p', 'c', default_options: ['werror=true', 'warning_level=3'])
library('p', 'é.c', include_directories: 'inc', c_args: '-DLOG="/tmp/my app.log"')
MESON
    CFLAGS='' LDFLAGS='' meson setup build 'my src'
    lint 1 -p build
    found 'my src/é.c:3'
    said_nothing
}

@test "a database from bear" {
    need bear gcc
    project
    (cd 'my src' && bear -- gcc -Iinc '-DLOG="/tmp/my app.log"' -O2 -D_FORTIFY_SOURCE=2 -c é.c)
    lint 1 -p 'my src/compile_commands.json'
    found 'my src/é.c:3'
    said_nothing
}

@test "gcc's own flags and -Werror do not stop the analysis, in any version" {
    faulty a.c
    printf '%s\n' '#pragma GCC diagnostic error "-Wunused-variable"' \
        'int g(void) { int unused; return undeclared(); }' >>a.c
    faulty b.c
    local major flags='-Werror -Wall -Werror=format-overflow=2 -pedantic-errors'
    flags+=' -fconserve-stack -fanalyzer -mindirect-branch=thunk -fsanitize=bounds-strict'
    flags+=' -march=no-such-cpu --param max-inline-insns-auto=9 -specs=/absent -fplugin=absent.so'
    database "ccache gcc $flags -c a.c" "gcc $flags -std=gnu23 -c b.c"
    for major in $(majors); do
        lint 1 -p . -j 1 --clang-tidy "clang-tidy-$major"
        found a.c:4 b.c:4
        [[ $(grep -c 'ignoring -fconserve-stack, which clang does not accept' <<<"$stderr") == 1 ]]
    done
}

@test "a flag that clang takes is kept, and one that is not gcc's either is exit 2" {
    faulty_if 'defined __CHAR_UNSIGNED__' a.c
    lint 1 a.c -- -fconserve-stack -funsigned-char
    lint 2 a.c -- --no-such-flag
    said "'--no-such-flag'"
    lint 2 a.c -- -std=c00
}

@test "nothing is written into the build directory" {
    faulty a.c
    database 'gcc -MD -MF a.d -MT a.o -Wp,-MMD,b.d -save-temps --coverage -o a.o -c a.c'
    lint 1 -p .
    [[ $(find . -type f | sort | xargs) == './a.c ./compile_commands.json' ]]
}

@test "a command may compile several files and link them" {
    faulty a.c
    faulty b.c
    database 'cc -o app b.c start.S absent.o libabsent.a -lm -Wl,-z,now a.c'
    lint 1 -p .
    found a.c:4
}

@test "a file listed twice is analysed once for each set of flags, and reported once" {
    faulty_if 'defined SECOND' a.c
    faulty_function always >>a.c
    database 'cc -o 1.o -c a.c' 'cc -o 2.o -c ./a.c' 'cc -DSECOND -c a.c'
    lint 1 -p .
    found a.c:5 a.c:10
    lint_with_stand_in 0 -p . <<<'echo >>runs; confirm'
    [[ $(wc -l <runs) == 2 ]]
}

@test "the compiler's name gives the language and the target" {
    faulty_if 'defined __cplusplus' a.c
    printf '#ifndef __riscv\n#error wrong target\n#endif\n' >b.c
    database 'g++ -c a.c' '/opt/bin/riscv64-linux-gnu-gcc-12 -c b.c'
    lint 1 -p .
    found a.c:5
}

# passes FLAGS COMMAND: of this command for a.c, clang-tidy is given exactly these flags.
passes() {
    jq -n --arg here "$PWD" --arg line "$2" '[{directory: $here, command: $line, file: "a.c"}]' \
        >compile_commands.json
    lint_with_stand_in 0 -p . <<<'printf "%s\n" "$@" >arguments; confirm'
    local actual
    actual=$(sed -n '/-Wp,-v/d; s/^--extra-arg-before=//p' arguments | xargs)
    [[ $actual == "$1" ]] || fail "$2 gave '$actual', not '$1'"
}

@test "whatever stands before the compiler is left out" {
    clean a.c
    local wrapper
    for wrapper in 'ccache distcc' 'env -i -u CC LANG=C CC=gcc' 'A=/b/c.c nice -n 5' 'timeout 60' \
        '/bin/sh ../compile' 'xcrun --sdk macosx' 'cmake -E env A=b' '/opt/unheard-of' \
        'python3 tools/gcc-wrapper.py' 'remote -cfg=x.cfg --' 'time -p sccache' \
        '/bin/bash ../libtool --silent --tag=CXX --mode=compile ccache' \
        'slibtool --tag CXX --mode compile' 'libtool compile'; do
        passes '--driver-mode=g++ --target=arm-linux-gnueabi -DA' \
            "$wrapper /opt/bin/arm-linux-gnueabi-g++-12 -DA -c a.c"
    done
    passes '-DA' 'sh -c "ccache gcc -DA -c a.c"'
    passes '-DA' 'libtool --tag=CC --mode=compile unheard-of -DA -c a.c'
}

@test "a compiler's own words are not taken for a wrapped compiler" {
    clean a.c
    passes '-DA -x c++ -I /usr/lib/gcc' 'unheard-of -DA -x c++ -I /usr/lib/gcc -o cc a.c'
    passes '-DA' 'distcc -DA -c a.c'
    passes '-DA' 'unheard-of a.c -DA -c'
    echo -DA >flags
    passes '-DA' 'unheard-of @flags -c a.c'
}

@test "libtool's own flags are dropped, and those that it passes on are kept" {
    faulty_if 'defined A && defined B && defined C' a.c
    local flags='-prefer-pic -no-suppress -static -Wc,-DA,-DB -Xcompiler -DC -MT a.lo -MD -c -o a.lo'
    database "/bin/sh ./libtool --tag=CC --mode=compile gcc $flags a.c"
    lint 1 -p .
    found a.c:5
    said_nothing
}

@test "zig cc and zig c++ are compilers, with zig's names for targets" {
    faulty_if 'defined __cplusplus' a.c
    printf '#ifndef __aarch64__\n#error wrong target\n#endif\n' >b.c
    database 'zig c++ -target native -c a.c' 'zig cc -target aarch64-linux-gnu.2.17 -c b.c'
    lint 1 -p .
    found a.c:5
    said_nothing
    passes '--target=i386-unknown-linux-musl' 'ccache zig cc --target=x86-linux.4.19-musl -c a.c'
    passes '--target=aarch64-unknown-macos' 'python3 -m ziglang cc -target aarch64-macos -c a.c'
    passes '--target=x86_64-unknown-linux-gnu' './zig-cc -target x86_64-linux-gnu.2.17 -c a.c'
    passes '-target x86_64-pc-linux-gnu' 'zig clang a.c -target x86_64-pc-linux-gnu -c'
}

@test "response files are read, and a missing or endless one is exit 2" {
    faulty_if 'SUM == 3' a.c
    echo '@inner.rsp' >outer.rsp
    printf '"-DSUM=1 + 2"\r\n' >inner.rsp
    database 'cc @outer.rsp -c a.c'
    lint 1 -p .
    echo '@outer.rsp' >inner.rsp
    lint 2 -p .
    said 'more than 64 response files'
    rm inner.rsp
    lint 2 -p .
    said 'inner.rsp: No such file or directory'
}

@test "files and directories choose among the entries, and flags after -- are added" {
    faulty src/a.c
    faulty src-old/b.c
    faulty_if 'defined ONE && defined TWO' c.c
    database 'cc -c src/a.c' 'cc -c src-old/b.c' 'cc -DONE -c c.c'
    lint 1 -p . src
    found src/a.c:4
    lint 1 -p . c.c -- -DTWO
    found c.c:5
    mkdir docs
    lint 2 -p . docs
    said 'docs: not fully analysed: the compilation database has no entry for it'
}

@test "a header or a new file takes the flags of the nearest entry" {
    mkdir lib
    clean a.c
    clean lib/b.cpp
    faulty_if 'defined LIB && defined __cplusplus' lib/b.h
    faulty_if 'defined TOP' lib/new.c
    database 'cc -DTOP -c a.c' 'c++ -std=c++17 -DLIB -c lib/b.cpp'
    lint 1 -p . lib/b.h lib/new.c
    found lib/b.h:5 lib/new.c:5
    [[ $stderr == 'cubby-lint: lib/new.c is not in the compilation database; using the flags of a.c' ]]
}

@test "other languages are skipped aloud, and a stale entry is exit 2" {
    faulty a.c
    database 'cc -c a.c' 'cc -c start.S'
    lint 1 -p .
    said 'skipping 1 entry that is neither C nor C++'
    database 'cc -c a.c' 'cc -c gone.c' 'cc "-DOPEN -c a.c'
    lint 2 -p .
    found a.c:4
    said 'gone.c: not fully analysed: No such file or directory'
    said 'unclosed quote'
}

@test "a database that is missing, empty or malformed is never a clean run" {
    refused() {
        printf '%s' "$2" >compile_commands.json
        lint 2 -p .
        said "$1"
    }
    lint 2 -p .
    said 'compile_commands.json: No such file or directory; write one with cmake'
    refused 'not valid JSON' ''
    refused 'not valid JSON' '[{"file":'
    refused 'is empty' '[]'
    refused 'not a compilation database' '{}'
    refused 'entry 1 lacks' '[7]'
    refused 'has neither' '[{"directory": ".", "file": "a.c"}]'
    refused 'not a string' '[{"directory": ".", "file": "a.c", "arguments": ["cc", 1]}]'
    refused 'lists no C or C++ file' '[{"directory": ".", "file": "a.s", "command": "as a.s"}]'
}

@test "a database may have a BOM and a directory relative to itself" {
    faulty src/a.c
    mkdir build
    printf '\xef\xbb\xbf[{"directory": "../src", "file": "a.c", "arguments": ["cc", "a.c"]}]\r\n' \
        >build/compile_commands.json
    lint 1 -p build/
    found src/a.c:4
}
