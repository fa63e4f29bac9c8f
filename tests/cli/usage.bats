#!/usr/bin/env bats
# The command line, names, keys and output.
# shellcheck disable=SC2154 # bats sets stderr

load common

@test "every command has help, and the version is the header's" {
    run -0 cubby --help
    for command in path lock flag socket once spill status doctor clean fs copy check; do
        contains "$output" "  $command "
        [[ $(cubby "$command" --help) == "usage: cubby $command"* ]]
    done
    [[ $(cubby --version) =~ ^cubby\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "wrong usage is exit 2, with a message and no output" {
    while read -ra arguments; do
        run -2 --separate-stderr cubby "${arguments[@]}"
        [ -z "$output" ]
        contains "$stderr" "cubby: "
    done <<'CASES'

nonsense
--nonsense path
-a
--scope never path
--strict=1 path
path extra
lock x
lock x true
lock -- true
lock x y -- true
lock x --time 1 -- true
lock x --nowait --timeout 1 -- true
lock x --timeout -1 -- true
lock x --timeout 1e3 -- true
lock x --timeout 5x -- true
lock x --timeout 1,5 -- true
lock x --timeout 99999999999999999999 -- true
lock x --busy-exit 256 -- true
lock x --busy-exit -1 -- true
lock x --busy-exit= -- true
lock x --busy-exit 0x1 -- true
lock x --slots 0 -- true
lock x --slots 1025 -- true
lock x --slots 4294967297 -- true
lock x --slots 2k -- true
lock x --slots 2 --shared -- true
lock x --file f -- true
lock --file f
lock --file= -- true
lock --file f --slots 2 -- true
lock --file f --key k -- true
once --reset
once x y --reset
once x --reset -- true
socket path x --busy-exit 1
spill x --busy-exit 1
flag set
flag toggle x
socket path
socket path x --activate
socket ensure x
spill
spill -- cat
spill --key k -- cat {}
CASES
}

@test "a bad name or app is exit 2, and is shown escaped" {
    for name in "" .hidden .. a/b $'a\nb' $'\e[2J' $'a\x7f' $'\xc2\x9b' "$(printf '%0129d' 0)"; do
        run -2 cubby flag set "$name"
        [[ $output != *[$'\n\e\x7f']* ]]
        run -2 cubby -a "$name" path
    done
    [ -z "$(ls -A "$ROOT")" ]
}

@test "spaces, UTF-8, a dash and 128 bytes are fine in a name" {
    for name in "two words" "café 🐻" -dash "$(printf '%0128d' 0)"; do
        cubby -a "$name" flag set -- "$name"
        [ -f "run/$name/$name.flag" ]
    done
}

@test "a key adds 16 digits of its SHA-256, even to the longest name" {
    long=$(printf '%0128d' 0)
    for key in "/some/project" "" $'a\nb'; do
        digits=$(printf %s "$key" | sha256sum | cut -c1-16)
        cubby flag --key "$key" set "$long"
        [ -f "$ROOT/$long-$digits.flag" ]
        cubby lock x --key="$key" -- test -d "$ROOT/x-$digits.lock"
    done
}

@test "the app comes from -a, else CUBBY_APP, and options may follow operands" {
    [ "$(CUBBY_APP=one cubby path)" = "$SCRATCH/run/one" ]
    [ "$(CUBBY_APP=one cubby path -qatwo)" = "$SCRATCH/run/two" ]
    [ "$(CUBBY_APP='' cubby path)" = "$ROOT" ]
}

@test "durations take the documented forms" {
    for pair in 0.02=20 20ms=20 .03s=30 0.0005m=30 0.0001=1; do
        run -75 cubby flag wait x --timeout "${pair%=*}"
        contains "$output" "after ${pair#*=} ms"
    done
}

@test "a failed write to standard output is an error" {
    run -74 sh -c 'cubby path >/dev/full'
    run -74 sh -c 'cubby path >&-'
    run -74 sh -c 'cubby --help >/dev/full'
}
