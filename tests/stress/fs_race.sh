#!/bin/sh
# Races every confined operation against a symlink swap. fs_race.c tells how.
set -eu

if [ "$1" = full ]; then many=1000000 few=100000; else many=5000 few=2000; fi
# A tmpfs makes each try several times shorter.
parent=/dev/shm
[ -w "$parent" ] || parent=/tmp
scratch=$(mktemp -d "$parent/cubby-test.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

race() {
    mkdir "$scratch/$1"
    (cd "$scratch/$1" && "$BUILD/tests/stress/fs_race" "$@")
}

race naive 10000000
race kernel "$many"
race enosys "$many"
race eperm "$few"
race old "$few"
