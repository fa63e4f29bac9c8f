#!/usr/bin/env bats
# Every Linux file, run on its own C library and processor. `hosts` says on what.
# shellcheck disable=SC2030,SC2031 # each test has its own DETACHED

load helpers

# all_three_work PLATFORM
all_three_work() {
    local host=$HOSTS/$1
    unpack "$1"
    cp "$HERE/use.cjs" .
    # With the others gone, loading shows that the right one was chosen.
    find node_modules/libcubby/prebuilds -mindepth 1 -maxdepth 1 ! -name "$1" -exec rm -r {} +

    meets_the_command "$HERE/use.sh" "$host/program" "$SCRATCH/command/cubby"
    meets_the_command "$host/javascript" use.cjs
    PYTHONPATH=site meets_the_command "$host/python" -B "$HERE/use.py"
}

# libc_of PLATFORM: the name of the C library's file in a Python there.
libc_of() {
    "$HOSTS/$1/python" -c 'print(open("/proc/self/maps").read())' |
        grep -oE '[^/]*/libc(-[0-9.]*)?\.so[.0-9]*$' | sort -u
}

@test "x64, on glibc 2.17" {
    [ "$(libc_of linux-x64-glibc)" = lib64/libc-2.17.so ]
    all_three_work linux-x64-glibc
}

@test "x64, on musl" {
    [ "$(libc_of linux-x64-musl)" = x86_64-linux-musl/libc.so ]
    all_three_work linux-x64-musl
}

@test "arm64, on glibc 2.17 but for the addon" {
    [ "$(libc_of linux-arm64-glibc)" = lib64/libc-2.17.so ]
    all_three_work linux-arm64-glibc
}

@test "arm64, on musl" {
    [ "$(libc_of linux-arm64-musl)" = aarch64-linux-musl/libc.so ]
    all_three_work linux-arm64-musl
}

@test "the command starts a server on each C library" {
    for platform in linux-x64-{glibc,musl}; do
        unpack "$platform"
        "$HOSTS/$platform/program" command/cubby socket ensure "$platform" --timeout 60 -- \
            plain_server "$SCRATCH/$platform.pid"
        eventually test -s "$platform.pid"
        DETACHED+=("$(cat "$platform.pid")")
        has_state socket "$platform" live
    done
}

@test "the README's shell runs" {
    printf '#!/bin/sh\nls "%s" >>ran\n' "$SCRATCH/run/app" | tee reindex >install-tools
    printf '#!/bin/sh\nexec plain_server %s\n' "$SCRATCH/server" >serve
    cp reindex sync
    echo 'all:' >Makefile
    chmod +x reindex install-tools serve sync
    # shellcheck disable=SC2016 # for the inner shell
    sh -ec "$(readme_block sh 2)"'; test -S "$sock"'
    eventually test -s server
    DETACHED+=("$(cat server)")
    contains "$(cat ran)" index.lock setup
}
