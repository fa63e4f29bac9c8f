#!/usr/bin/env bash
# fs_scale.sh quick|full: the memory of `cubby copy` does not grow with the size of a file,
# nor that of `cubby fs find` with the number of files. With full, also: a copy's time for each
# file does not grow with the number of files.
set -euo pipefail

WITH_RESOLVER=$BUILD/tests/tools/with_resolver
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"

fail() {
    echo "fs_scale: $*" >&2
    exit 1
}

# measure RESOLVER: copies source, compares the copy with it, and sets KIB and MS.
measure() {
    local status
    "$BUILD/tests/stress/policy_measure" usage "$WITH_RESOLVER" "$1" \
        "$BUILD/bin/cubby" copy --no-sync --from . --to . source copy
    read -r status KIB MS <usage
    [ "$status" -eq 0 ] || fail "the copy ended with status $status"
    diff -r source copy
    rm -r copy
}

# check_memory RESOLVER MEGABYTES: that many, and ten times as many.
check_memory() {
    local small
    head -c "$2"000000 /dev/zero >source
    measure "$1"
    small=$KIB
    head -c "$2"0000000 /dev/zero >source
    measure "$1"
    rm source
    echo "fs_scale: $1: $small KiB for $2 MB, $KIB KiB for ${2}0 MB"
    [ "$KIB" -le $((small + 2048)) ] || fail "memory is not flat"
}

# check_find_memory RESOLVER FILES: that many in one directory, and ten times as many.
check_find_memory() {
    local files sizes=()
    mkdir source
    for files in "$2" "${2}0"; do
        seq -f source/%0200g "$files" | xargs touch
        "$BUILD/tests/stress/policy_measure" usage "$WITH_RESOLVER" "$1" \
            "$BUILD/bin/cubby" fs --root source find >found
        [ "$(wc -l <found)" -eq "$files" ] || fail "find did not list $files files"
        sizes+=("$(cut -d ' ' -f 2 usage)")
    done
    rm -r source
    echo "fs_scale: $1: find takes ${sizes[0]} KiB for $2 files, ${sizes[1]} KiB for ${2}0"
    [ "${sizes[1]}" -le $((sizes[0] + 1024)) ] || fail "the memory of find is not flat"
}

# Quadratic time would make the second run a hundred times as long.
check_linearity() {
    local few
    mkdir source
    seq -f source/%g 10000 | xargs touch
    measure "$1"
    few=$MS
    seq -f source/%g 100000 | xargs touch
    measure "$1"
    rm -r source
    echo "fs_scale: $1: $few ms of CPU for 10,000 files, $MS ms for 100,000"
    [ "$MS" -le $((30 * few)) ] || fail "time is not linear"
}

for resolver in kernel old; do
    if [ "$1" = full ]; then
        check_memory "$resolver" 100
        check_linearity "$resolver"
        check_find_memory "$resolver" 10000
    else
        check_memory "$resolver" 5
    fi
done
[ "$1" = full ] || check_find_memory kernel 1000
