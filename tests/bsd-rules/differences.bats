#!/usr/bin/env bats
# What the command must do in spite of each rule. `run` sets BSD_RULES_SYSTEM.
# Release 0.1 fails each test on the systems that its name begins with, and passes it elsewhere.
# shellcheck disable=SC2016 # for the inner shells

load ../cli/common

setup() {
    common_setup
    PATH=$BSD_RULES_TOOLS:$PATH
}

only_on_darwin() {
    [ "$BSD_RULES_SYSTEM" = darwin ] || skip "a rule of macOS"
}

@test "darwin freebsd: lock runs its command" {
    run -0 cubby lock a -- true
}

@test "darwin freebsd: once runs its command" {
    run -0 cubby once a -- true
}

@test "darwin freebsd: socket ensure starts a server" {
    run -0 cubby socket ensure a -- plain_server pids
    eventually test -s pids
    DETACHED+=("$(<pids)")
}

@test "darwin freebsd: another lock's entry in CUBBY_HELD is not taken for nesting" {
    cubby path
    mkdir -m 1700 "$ROOT/a.lock"
    start hold_flock "$ROOT/a.lock" ready
    eventually test -e ready
    CUBBY_HELD=2000000000000001 run -75 cubby lock a --timeout 10ms -- true
    contains "$output" "gave up"
}

@test "darwin freebsd: clean keeps the socket of a server whose queue is full" {
    start full_server "$(cubby socket path a)" ready
    eventually test -e ready
    cubby clean
    [ -S "$ROOT/a.sock" ]
}

@test "darwin freebsd: CMD can read a nameless spill twice" {
    run -0 cubby spill -- read_files {} {} <<<x
    [ "$output" = $'x\nx' ]
}

@test "darwin: CMD gets one Ctrl-C" {
    run -1 count_ctrl_c type sh -c 'exec cubby spill -- count_ctrl_c count {} </dev/null'
}

@test "darwin: a flag outlives the cleaner of TMPDIR" {
    only_on_darwin
    cubby flag set a
    touch run/unread run/locked
    flock run/locked "$BATS_TEST_DIRNAME/dirhelper" run 2
    [ -e run/unread ]
    flock run/locked "$BATS_TEST_DIRNAME/dirhelper" run 4
    [ ! -e run/unread ]
    [ -e run/locked ]
    cubby flag test a
}

@test "darwin: a process without TMPDIR is warned of the root in the user's temporary directory" {
    only_on_darwin
    unset XDG_RUNTIME_DIR
    mkdir -m 700 T
    export BSD_RULES_USER_TEMP_DIR=$SCRATCH/T/
    TMPDIR=$SCRATCH/T/ run -0 cubby spill -- env -u TMPDIR sh -c 'cubby path' {} </dev/null
    contains "$output" "another process uses $SCRATCH/T/"
}

@test "freebsd: clean passes over a link in place of the app's state directory" {
    mkdir -p home/.local/state
    ln -s "$SCRATCH/bin" home/.local/state/cubby
    run -0 cubby clean --dry-run
}

@test "neither: flags and named spills work" {
    cubby flag set a
    cubby flag test a
    [ "$(cat "$(cubby spill a <<<x)")" = x ]
}
