#!/usr/bin/env bats
# Every Linux file, run on its own C library and processor. `hosts` says on what.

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
