#!/usr/bin/env bats
# Shows that the check of the structure can tell: each test plants faults in a small, sound tree.

bats_require_minimum_version 1.5.0

# put FILE LINE...: adds the lines to the file.
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >>"$1"
}

# calls FILE FUNCTION [CALLEE]: defines the function there.
calls() {
    put "$1" "${3:+void $3(void);}" "void $2(void) { ${3:+$3();} }"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p docs/examples tests lint/launcher
    put include/cubby.h '#ifndef CUBBY_H' '#define CUBBY_H' '#ifdef __cplusplus' '#endif' '#endif'
    put lib/base/error.h '#ifndef CBY_ERROR_H' '#define CBY_ERROR_H' '#include <cubby.h>' '#endif'
    calls lib/base/error.c cby_error
    put lib/os/signals.h '#ifdef __linux__' '#endif'
    put lib/os/file.h '#include "base/error.h"'
    calls lib/os/file_linux.c cby_file sync
    put lib/sync/lock.h '#include "os/file.h"'
    calls lib/sync/lock.c cubby_lock cby_error
    put lib/base/array.h ''
    put cli/main.c '#include <cubby.h>' '#include "base/array.h"' '#include "os/signals.h"'
    calls cli/main.c run cubby_lock
    calls bindings/node/src/addon.c run cubby_lock
    put bindings/node/index.js "require('./lib/a.js');"
    put bindings/node/lib/a.js "/** @type {import('../index.js')} */"
    put bindings/python/cubby/__init__.py 'from ._a import A'
    put bindings/python/cubby/_a.py 'from . import _native'
    put bindings/python/cubby/_native.pyi ''
}

compile() {
    local source
    while read -r source; do
        mkdir -p "obj/${source%/*}"
        ${CC:-cc} -w -Iinclude -Icli -Ilib -c -o "obj/${source%.c}.o" "$source"
    done < <(find lib cli lint bindings -name '*.c')
}

# caught TEXT...: the check fails with one fault for each TEXT, and no other.
caught() {
    local text
    compile
    run -1 "$BATS_TEST_DIRNAME/check" obj
    echo "$output"
    for text; do
        [[ $output == *"$text"* ]]
    done
    [ "$(grep -c '^[^ ]' <<<"$output")" -eq $# ]
}

@test "the sound tree passes, but not with an object missing" {
    compile
    "$BATS_TEST_DIRNAME/check" obj
    rm obj/lib/sync/lock.o
    run ! "$BATS_TEST_DIRNAME/check" obj
    [[ $output == *lock.o* ]]
}

@test "a system conditional is caught in each folder" {
    local files=(lib/fs/a.c cli/cmd/a.c lint/launcher/a.c bindings/node/src/a.c bindings/a.h
        docs/examples/a.c tests/unit/a.c)
    for file in "${files[@]}"; do
        put "$file" '#ifdef __APPLE__' '#endif'
    done
    caught "${files[@]/%/:1: system conditional}"
}

@test "a system conditional is caught in each spelling, and when it looks like a guard" {
    put cli/a.c '  #  if defined(__linux__)' '#elif 1' '#endif' '#ifdef __cplusplus' '#endif'
    put cli/b.h '#ifndef O_PATH' '#define O_PATH 0' '#endif'
    put cli/c.h '#ifndef HAVE_SYS_EVENT_H' '#include <poll.h>' '#endif'
    put include/cubby.h '#if defined(__GNUC__) && defined(__linux__)' '#endif'
    caught cli/a.c:{1,2,4}: cli/{b,c}.h:1: include/cubby.h:6:
}

@test "a call circle is caught in each program" {
    local places=(lib/fs cli/cmd lint/launcher bindings/python/src)
    for place in "${places[@]}"; do
        calls "$place/a.c" "${place//\//_}_a" "${place//\//_}_b"
        calls "$place/b.c" "${place//\//_}_b" "${place//\//_}_a"
    done
    caught "${places[@]/%//b.c uses }"
}

@test "a call circle of three files, closed by a table of functions, is caught" {
    calls lib/fs/a.c a b
    calls lib/fs/b.c b c
    calls lib/fs/c.c c
    put lib/fs/c.c 'void a(void);' 'void (*const table[])(void) = {a};'
    caught 'lib/fs/c.c uses lib/fs/a.c (a)'
}

@test "a call circle in a build for Windows is caught there, and only there" {
    calls lib/fs/a.c a b
    calls lib/fs/b.c b
    calls lib/fs/windows/b.c b a
    compile
    "$BATS_TEST_DIRNAME/check" obj
    run -1 "$BATS_TEST_DIRNAME/check" obj lib/fs/a.c lib/fs/windows/b.c
    [[ $output == *'lib/fs/windows/b.c uses lib/fs/a.c (a)'* ]]
}

@test "an include circle between modules is caught" {
    put cli/support/a.h ''
    put cli/support/b.h '#include "a.h"'
    put cli/support/a.c '#include "support/b.h"'
    caught 'include circle: cli/support/'
}

@test "an import circle in Python is caught, however it is spelt" {
    for line in 'from ._a import A' '    from . import _native, _a as a' 'import cubby._a' \
        $'from . import (\n    _a,\n)' 'from . import A' 'from cubby import A'; do
        printf '%s\n' "$line" >bindings/python/cubby/_b.py
        echo 'from ._b import B' >bindings/python/cubby/_a.py
        caught 'import circle: bindings/python'
    done
}

@test "an import circle in JavaScript is caught, however it is spelt" {
    for line in "  const b = require('../index.js');" "require('./../index')" \
        'import b from "../index.js";' "await import('../index.js');"; do
        echo "$line" >bindings/node/lib/a.js
        caught 'import circle: bindings/node'
    done
}

@test "an include against the arrows is caught" {
    put lib/fs/a.c '#include "sync/lock.h"'
    put lib/policy/a.c '#include <os/signals.h>'
    put lib/root/a.c '#include "../sync/lock.h"'
    caught lib/{fs,policy,root}/a.c': against the arrows'
}

@test "a call against the arrows is caught without an include" {
    calls lib/temp/a.c a cubby_lock
    calls lib/inspect/b.c b cubby_lock
    caught 'lib/temp/a.c: against the arrows: uses lib/sync/lock.c (cubby_lock)'
}

@test "a folder that has no arrows is caught" {
    calls lib/extra/a.c a
    caught 'lib/extra/a.c: its folder is not in'
}

@test "a system call in lib/base or lib/policy is caught" {
    put lib/base/a.c '#include <unistd.h>' 'int a(int fd) { return close(fd); }'
    put lib/policy/b.c '#include <stdlib.h>' 'char *b(char *p) { return realpath(p, malloc(9)); }'
    caught 'lib/base/a.c: may make no system call, but uses close' 'but uses realpath'
}

@test "the command's use of the library's inside is caught" {
    put cli/a.c '#include "sync/lock.h"'
    put cli/b.c '#include "os/file.h"'
    put lib/os/wrapper.h '#include "base/error.h"'
    put cli/c.c '#include "os/wrapper.h"'
    calls cli/d.c d cby_error
    put lib/sync/alone.h ''
    put cli/e.c '#include "sync/alone.h"'
    put lib/os/console.h ''
    calls lib/os/windows/console.c cby_console
    put cli/f.c '#include "os/console.h"'
    put cli/windows/g.c '#include "os/console.h"' '#include "sync/lock.h"'
    caught cli/{a,b,c,d,e,f,windows/g}.c': reaches past cubby.h'
}
