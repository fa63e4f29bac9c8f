#!/usr/bin/env bats
# Shows that the comparison can tell: each test changes a copy of the library and compares it.

bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -R "$BATS_TEST_DIRNAME"/../../{Makefile,mk,include,lib} .
}

# change SED_SCRIPT: applies it to every source, and fails if it finds nothing to change.
change() {
    local before
    before=$(cat include/cubby.h lib/*/*.[ch] | cksum)
    sed -i "$1" include/cubby.h lib/*/*.[ch]
    [ "$(cat include/cubby.h lib/*/*.[ch] | cksum)" != "$before" ]
}

# compared STATUS [TEXT...]: the comparison exits with STATUS and mentions each TEXT.
compared() {
    "$BATS_TEST_DIRNAME/describe" . changed
    run "-$1" "$BATS_TEST_DIRNAME/compare" "$BUILD/abi" changed
    echo "$output"
    for text in "${@:2}"; do
        [[ $output == *"$text"* ]]
    done
}

@test "a changed return type or parameter fails" {
    change 's/^int cubby_error_exit_status(/long cubby_error_exit_status(/'
    change 's/\(cubby_flag_wait(.*\)int64_t/\1int32_t/'
    compared 1 "2 Changed" cubby_error_exit_status cubby_flag_wait
}

@test "one opaque type in place of another fails" {
    change 's/cubby_root_path(/cby_root_path(/'
    change 's/^void cubby_root_close(.*;/&\nconst char *cubby_root_path(const cubby_dir *dir);/'
    printf '%s\n' '#include <cubby.h>' \
        'const char *cubby_root_path(const cubby_dir *dir) { return dir ? "" : NULL; }' \
        >lib/base/added.c
    compared 1 "cubby_root_path (const cubby_root *)"
}

@test "a removed function fails" {
    change 's/cubby_version(/cby_version(/'
    compared 1 "1 Removed" cubby_version
}

@test "swapped fields of a public struct fail" {
    change '/^typedef struct cubby_stat/,/^}/{s/ uid;/ gid;/;t;s/ gid;/ uid;/}'
    compared 1 cubby_stat "offset changed"
}

@test "a changed value in a public enum fails" {
    change 's/CUBBY_REASON_PEER = 8/CUBBY_REASON_PEER = 88/'
    compared 1 cubby_reason::CUBBY_REASON_PEER
}

@test "a changed flag fails, and so does an enum that no function mentions" {
    change 's/CUBBY_TYPE_DEVICE = 6/CUBBY_TYPE_DEVICE = 66/'
    change 's/\(define CUBBY_LOCK_SHARED\) .*/\1 UINT64_C(0x100)/'
    compared 1 CUBBY_LOCK_SHARED CUBBY_TYPE_DEVICE
}

@test "a change inside an opaque struct passes" {
    change '/^struct cubby_\(root\|error\|dir\|options\) {/,/^}/s/^}/    long added[3];\n}/'
    change 's/^struct cubby_lock {/&\n    long added[3];/'
    compared 0
}

@test "a new function, enumerator and flag pass" {
    change 's/^} cubby_reason;/    CUBBY_REASON_ADDED = 999,\n&\n#define CUBBY_ADDED 1\nint cubby_added(void);/'
    printf '%s\n' '#include <cubby.h>' 'int cubby_added(void) { return 0; }' >lib/base/added.c
    echo 'CUBBY_LATER { global: cubby_added; } CUBBY_0.1;' >>lib/libcubby.map
    compared 0
    grep -q cubby_added changed/libcubby.abi
}
