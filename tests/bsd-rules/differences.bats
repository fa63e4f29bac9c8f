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

@test "neither: CMD gets a SIGINT that was sent to the wrapper on a terminal" {
    run -1 count_ctrl_c send sh -c 'exec cubby spill -- count_ctrl_c count {} </dev/null'
}

@test "neither: CMD gets a SIGINT that was sent to every cubby, as by killall, on a terminal" {
    echo 'trap "touch got; exit" INT; echo $PPID >wrapper; while :; do sleep 0.02; done' >trapper
    start env --default-signal script -qc 'exec cubby spill -- sh trapper {} </dev/null' /dev/null </dev/null
    eventually test -s wrapper
    sleep 1
    for pid in $(pgrep -x -P "$(<wrapper)" cubby) "$(<wrapper)"; do
        signal_own INT "$pid"
    done
    eventually test -e got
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

@test "darwin: a name in another case is refused, and never taken for the first" {
    only_on_darwin
    export BSD_RULES_FOLD_CASE=1
    cubby flag set a
    run -77 cubby flag test A
    contains "$output" "$ROOT/A.flag" "takes it for 'a.flag'"
    run -77 cubby flag set A
    run -77 cubby flag clear A
    cubby flag test a
    cubby spill a </dev/null
    run -77 cubby spill A </dev/null
    cubby once a -- true
    run -77 cubby once A -- true
    run -77 cubby lock a -- cubby lock A -- true
    run -77 cubby -a Cubby path
    cubby --scope boot path
    run -77 cubby --scope boot -a Cubby path
}

@test "darwin: a volume that ignores owners gets no root" {
    only_on_darwin
    BSD_RULES_IGNORE_OWNERS=1 run -77 cubby --parent "$SCRATCH/run" path
    contains "$output" "ignores owners"
}

@test "darwin: without the boot id, scope boot is the root that is open, or else an error" {
    only_on_darwin
    export CUBBY_SCOPE=boot
    open_root=$(cubby path)
    mkdir "${open_root%/*}/run-00000000"
    BSD_RULES_SEATBELT=1 run -74 cubby path
    contains "$output" "cannot read the boot id" CUBBY_PARENT
    start hold_flock "${open_root%/*}/run-00000000" cleaning exclusive
    eventually test -e cleaning
    BSD_RULES_SEATBELT=1 run -74 cubby path
    hold outside lock a
    BSD_RULES_SEATBELT=1 run -0 cubby path
    [ "$output" = "$open_root" ]
    BSD_RULES_SEATBELT=1 run -75 cubby lock a --nowait -- true
}

@test "darwin freebsd: an inherited ACL does not reach into the root" {
    setfacl -d -m u:61002:rwx run
    cubby flag set a
    [ -z "$(getfacl -Rs "$ROOT" 2>/dev/null)" ]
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
