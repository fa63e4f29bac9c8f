#!/usr/bin/env bats
# Uses one installation, under an awkward PREFIX, as a programmer and a shell user would.

load helpers

setup_file() {
    export INSTALLED="$BATS_FILE_TMPDIR/my prefix #1 & co"
    export PKG_CONFIG_PATH="$INSTALLED/lib/pkgconfig"
    run_make install PREFIX="$INSTALLED"
}

# build_program PKG_CONFIG_OPTIONS COMPILER...: xargs undoes pkg-config's escapes.
build_program() {
    pkg-config ${1:+"$1"} --cflags --libs cubby |
        xargs "${@:2}" ${SANITIZE:+"-fsanitize=$SANITIZE"} -Wall -Wextra -pedantic-errors -Werror \
            -o program "$BATS_TEST_DIRNAME/take_lock.c" -x none
}

# Prints the shared library's exports as NAME@@VERSION, without the versions' own symbols.
exports() {
    nm -D --defined-only "$INSTALLED/lib/libcubby.so" | awk '$2 != "A" { print $3 }'
}

@test "pkg-config knows the version" {
    [ "$(pkg-config --modversion cubby)" = "$VERSION" ]
}

@test "a C99 program links the shared library and takes a lock" {
    build_program "" "$CC" -std=c99
    contains "$(readelf -d program)" "[libcubby.so.0]"
    [ "$(LD_LIBRARY_PATH="$INSTALLED/lib" ./program)" = "$VERSION $ROOT" ]
}

@test "so does a C++ program" {
    build_program "" "$CC" -x c++ -std=c++11 -fno-exceptions
    [ "$(LD_LIBRARY_PATH="$INSTALLED/lib" ./program)" = "$VERSION $ROOT" ]
}

@test "a program links statically and takes a lock" {
    if [ -z "$SANITIZE" ]; then
        build_program --static "$CC" -std=c99 -static
        contains "$(readelf -d program)" "no dynamic section"
    else
        # A sanitizer's runtime cannot be linked statically, so only libcubby is.
        mkdir only-archive
        cp "$INSTALLED/lib/libcubby.a" only-archive
        build_program --static "$CC" -std=c99 -Lonly-archive
    fi
    [ "$(./program)" = "$VERSION $ROOT" ]
}

@test "the shared library exports cubby_* alone, each with a version" {
    contains "$(exports)" cubby_lock_acquire@@CUBBY_0.1
    run -1 grep -Ev '^cubby_[a-z0-9_]+@@?CUBBY_[0-9.]+$' <(exports)
    contains "$(readelf -d "$INSTALLED/lib/libcubby.so")" "soname: [libcubby.so.0]"
}

@test "the static library defines no name that could clash with a program's" {
    run -0 nm -g --defined-only --format=just-symbols "$INSTALLED/lib/libcubby.a"
    contains "$output" cubby_lock_acquire
    run -1 grep -Ev '^(cubby_|cby_|__|$)|\.o:$' <<<"$output"
}

@test "cubby runs from any directory, through a symlink too" {
    ln -s "$INSTALLED/bin/cubby" linked
    cd /
    contains "$("$INSTALLED/bin/cubby" --version)" "$VERSION"
    "$SCRATCH/linked" fs --root "$SCRATCH" write note <<<hello
    [ "$(cat "$SCRATCH/note")" = hello ]
}

@test "cubby-lint finds its plugin from any directory, through a symlink too" {
    needs_lint
    ln -s "$INSTALLED/bin/cubby-lint" bin/cubby-lint
    printf '%s\n' '#include <sys/stat.h>' 'int main(void) { return mkdir("/tmp/app", 0700); }' >bad.c
    cd /
    run -1 cubby-lint "$SCRATCH/bad.c" --
    contains "$output" "bad.c:2:" "[cubby-fixed-tmp-path]"
}
