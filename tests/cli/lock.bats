#!/usr/bin/env bats
# cubby lock
# shellcheck disable=SC2016 # for the inner shells

load common

died() {
    cubby lock x "$@" -- sh -c 'echo "${CUBBY_OWNER_DIED:-no}"'
}

@test "CMD runs under the lock, its status is ours, and nothing is left" {
    run -7 cubby lock x -- sh -c '[ -p "$ROOT/x.lock/held" ] && exit 7'
    run -127 cubby lock x -- no-such-command
    run -126 cubby lock x -- "$SCRATCH"
    [ -z "$(ls -A "$ROOT")" ]
    [ "$(CUBBY_OWNER_DIED=1 died)" = no ]
}

@test "a held lock is exit 75, with a sentence unless it is quiet" {
    hold first lock x
    run -75 cubby lock x --nowait -- true
    contains "$output" "$ROOT/x.lock" busy
    run -75 cubby -q lock --timeout 50ms x -- true
    [ -z "$output" ]
}

@test "the death of CMD alone is told, even past a command that cannot run" {
    run -137 cubby lock x -- sh -c 'kill -9 $$'
    run -127 cubby lock x -- no-such-command
    [ "$(died)" = 1 ]
    run -137 cubby lock x --shared -- sh -c 'kill -9 $$'
    [ "$(died)" = no ]
}

@test "killing the wrapper leaves the lock held while CMD runs" {
    hold first lock x
    signal_own KILL $!
    eventually is_gone $!
    run -75 cubby lock x --nowait -- true
    [ "$(cubby status --json | jq ".items[0].holders | index($(cat first))")" != null ]
    let_go first
    [ "$(died)" = 1 ]
}

@test "CMD's background children neither keep the lock nor count as nested" {
    cubby lock x -- sh -c '(while [ -d "$ROOT/x.lock" ]; do sleep 0.02; done
        cubby lock x -- touch again; while [ -e again ]; do sleep 0.02; done) >/dev/null 2>&1 3>&- &'
    eventually test -e again
    [ "$(died --timeout 60)" = no ]
}

@test "CMD may use descriptors 3 to 9, and stays in our process group" {
    cubby lock x -- sh -c 'exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
        ls -l /proc/$$/fd >fds; ps -o pgid= -p $$ >group'
    contains "$(cat fds)" "$ROOT/x.lock/held"
    grep -q " $ROOT\$" fds
    [ "$(cat group)" = "$(ps -o pgid= -p $$)" ]
}

@test "signals reach CMD, and the wrapper waits for it" {
    for signal in TERM HUP INT QUIT USR1; do
        start env --default-signal cubby lock x -- sh -c "trap 'exit 9' $signal; touch $signal
            while [ -e $signal ]; do sleep 0.02; done"
        eventually test -e "$signal"
        signal_own "$signal" $!
        wait $! || [ $? -eq 9 ]
        [ ! -e "$ROOT/x.lock" ]
    done
}

@test "an ignored HUP stays ignored, and an ignored CHLD loses no status" {
    run -5 env --ignore-signal=HUP,CHLD cubby lock x -- sh -c 'kill -HUP $$; exit 5'
}

@test "a stopped holder keeps its lock, however old it looks" {
    hold first lock x
    signal_own STOP $!
    signal_own STOP "$(cat first)"
    eventually is_stopped $!
    eventually is_stopped "$(cat first)"
    touch -d 2001-01-01 "$ROOT/x.lock" "$ROOT/x.lock/held"
    cubby clean --force
    run cubby lock x --timeout 0.2 -- true
    signal_own CONT $!
    signal_own CONT "$(cat first)"
    [ "$status" -eq 75 ]
}

@test "a lock holds across PID namespaces, both ways" {
    needs_root "a PID namespace"
    run -75 cubby lock x -- unshare -pf --mount-proc cubby lock x --nowait -- true
    start unshare -pf --mount-proc --kill-child cubby lock x -- sh -c 'touch inside; sleep 60'
    eventually test -e inside
    run -75 cubby lock x --timeout 0.1 -- true
    signal_own KILL $!
    [ "$(died)" = 1 ]
}

@test "a plain mkdir script excludes and is excluded" {
    run ! cubby lock x -- mkdir "$ROOT/x.lock"
    mkdir "$ROOT/x.lock"
    run -75 cubby lock x --timeout 0.1 -- true
    contains "$output" "plain mkdir"
    run -75 cubby lock x --shared --nowait -- true
    start cubby lock x -- true
    eventually is_waiting $!
    rmdir "$ROOT/x.lock"
    wait $!
}

@test "a nested lock of the same name is an error, not a deadlock" {
    for outer in --timeout=60 --shared; do
        for inner in --timeout=60 --shared; do
            run -74 cubby lock x "$outer" -- cubby lock y -- cubby lock x "$inner" -- true
            contains "$output" EDEADLK
        done
    done
    run -74 cubby once x -- cubby once x -- true
    cubby lock x -- cubby -a other lock x -- cubby lock x --key k -- true
}

@test "a lock or a root that is removed under its holder is loud" {
    run -74 cubby lock x -- rm -r "$ROOT/x.lock"
    contains "$output" ESTALE
    run -74 cubby lock x -- rm -r "$ROOT"
    contains "$output" ESTALE
}

@test "a long wait says on a terminal what it waits for, and who holds it" {
    hold first lock x
    start script -qfc 'cubby lock x -- true' terminal </dev/null >/dev/null
    eventually grep -q "waiting for lock 'x' in $ROOT, held by process.* $(cat first)" terminal
}

@test "something else at the name of a lock, flag, socket, mark or spill is an error, not an answer" {
    cubby path
    mkdir target
    for plant in "ln -s $SCRATCH/target" "ln -s $SCRATCH/nowhere" mkfifo; do
        for suffix in lock flag sock "done" spill; do
            $plant "$ROOT/x.$suffix"
        done
        for command in "lock x -- true" "lock x --shared -- true" "flag set x" "flag test x" \
            "flag clear x" "flag wait x" "socket path x" "socket ensure x -- true" "once x -- true" \
            "spill x" "spill x --remove" status; do
            # shellcheck disable=SC2086 # a command and its arguments
            run -77 cubby $command </dev/null
            contains "$output" "$ROOT/x." EACCES
        done
        rm "$ROOT"/x.*
    done
    [ -z "$(ls -A target)" ]
    [ ! -e nowhere ]
}

@test "--busy-exit replaces the 75 of every wait, and neither CMD's nor another failure's status" {
    hold first lock x
    hold second once x
    hold third lock --file f
    for busy in 0 9 255; do
        for command in "lock x" "lock x --slots 2" "lock --file f" "once x"; do
            # shellcheck disable=SC2086 # a command and its arguments
            run "-$busy" cubby $command --timeout 0 --busy-exit "$busy" -- touch ran
            contains "$output" busy
        done
    done
    [ ! -e ran ]
    run -9 cubby -q lock x --timeout 10ms --busy-exit=9 -- true
    [ -z "$output" ]
    run -9 cubby flag wait x --timeout 0 --busy-exit 9
    run -9 cubby socket ensure x --timeout 0.1 --busy-exit 9 -- sleep 2
    run -75 cubby lock y --nowait --busy-exit 9 -- sh -c 'exit 75'
    run -66 cubby lock --file missing/f --nowait --busy-exit 9 -- true
    cubby socket stop x
}

@test "a busy lock's message names the holder's process and command" {
    start cubby lock x -- sleep 600
    holder=$!
    eventually has_state lock x held
    for limit in --nowait --timeout=10ms; do
        run -75 cubby lock x "$limit" -- true
        contains "$output" "$holder" cubby
    done
}
