# shellcheck shell=bash
# Builds cubby, statically, for other C libraries and processors, in $BUILD/platforms.
# shellcheck disable=SC2154 # run sets $here

# build NAME SETTING-OR-GOAL...
build() {
    local out=$BUILD/platforms/$1 log=$stage/build.log
    shift
    # The output is kept for a failure, since static glibc warns at each link.
    MAKEFLAGS='' make -s -j"$(nproc)" BUILD="$out" LLVM= SANITIZE= CFLAGS=-O1 BSD_CFLAGS= \
        BSD_LIBS='-lbsd -lmd' UTF8_CFLAGS= UTF8_LIBS=-lutf8proc \
        COMMAND_LIBS='-lbsd -lmd -lutf8proc' "$@" "$out/bin/cubby" \
        "$out"/tests/tools/plain_{server,client} >"$log" 2>&1 ||
        fail "$PLATFORM does not build: $(cat "$log")"
}

# The test tools need nothing of tests/support, and so nothing of Check.
without_check=(SUPPORT= TEST_FLAGS=-Iinclude TEST_LIBS='-lbsd -lmd -lutf8proc')

build_i386() {
    local root
    root=$("$here/unpack" libraries bookworm i386 libbsd-dev libmd-dev check libsubunit-dev \
        libutf8proc-dev libseccomp-dev libc6-dev libc6 linux-libc-dev libgcc-12-dev)
    build i386 CC="gcc -m32 --sysroot=$root" CPPFLAGS="-isystem $root/usr/include/i386-linux-gnu" \
        LDFLAGS="-static -B$root/usr/lib/i386-linux-gnu -B$root/usr/lib/gcc/i686-linux-gnu/12" \
        TEST_LIBS='-lcheck_pic -lsubunit -lseccomp -lbsd -lmd -lutf8proc -lm -pthread' "$@"
}

run_i386_unit_tests() {
    local source tests=() test status=0
    for source in tests/unit/*.c; do tests+=("$BUILD/platforms/i386/${source%.c}"); done
    build_i386 "${tests[@]}"
    for test in "${tests[@]}"; do tools/isolate "$test" || status=1; done
    return "$status"
}

build_arm64() {
    local root
    root=$("$here/unpack" libraries bookworm arm64 libbsd-dev libmd-dev libutf8proc-dev)
    build arm64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar "${without_check[@]}" \
        CPPFLAGS="-isystem $root/usr/include -isystem $root/usr/include/aarch64-linux-gnu" \
        LDFLAGS="-static -L$root/usr/lib/aarch64-linux-gnu"
}

build_musl() {
    local prefix
    prefix=$(tools/cross-libs x86_64-linux-musl)
    build musl CC="$PWD/tools/zig cc -target x86_64-linux-musl" AR="$PWD/tools/zig ar" \
        CPPFLAGS="-isystem $prefix/include" LDFLAGS="-L$prefix/lib" "${without_check[@]}"
}
