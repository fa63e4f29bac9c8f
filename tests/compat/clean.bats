#!/usr/bin/env bats
# The release's status and clean do no harm to a root that today's build is using.

load helpers

use_everything() {
    new flag set flag
    new once mark -- true
    echo kept | new spill kept
    holds writer new writer written
    asks waiter new writer written
    holds reader new reader read
    asks gated new writer read
    holds turn new turn job
    asks next new turn job
    holds scratch new scratch -
    echo work >"$(cat scratch)/file"
    holds spill new spill growing
    mkdir tree
    echo text >tree/file
    holds copy new copy tree
    compgen -G "$ROOT/.cubby-*.part"
    run -3 new socket ensure daemon -- sh -c 'echo logged; exit 3'
    serves server new
    eventually is_waiting waiter written.lock/held
    eventually is_waiting gated read.lock/shared
    eventually is_waiting next job.once/held
}

snapshot() {
    find "$ROOT" -mindepth 1 -printf '%P %y %m %i %s\n' | sort
}

# changes_nothing COMMAND...
changes_nothing() {
    snapshot >before
    "$@" && snapshot | diff before -
}

# Each user finds what it had, and each waiter gets its turn.
finish_everything() {
    run -75 new lock written --nowait -- true
    leaves writer
    gets waiter clean
    leaves reader
    gets gated clean
    leaves turn
    gets next "done"
    [ "$(cat "$(cat scratch)/file")" = work ]
    for who in waiter gated next scratch spill copy; do leaves "$who"; done
    [ "$(cat "$ROOT/growing.spill")" = "before after" ]
    diff -r tree "$ROOT/tree"
    answers server new
    new-daemon ask stop
    wait "${PID[server]}"
}

@test "status, doctor, clean and clean --force leave all that is in use" {
    use_everything
    run -0 items old status
    contains "$output" lock:written:held lock:read:shared gate:read:held once:job:held server:daemon:held \
        socket:daemon:live
    # The release knows no queues, and lists them as other entries.
    [ "$output" = "$(items new status | tr ' ' '\n' | sed 's/^queue:\(.*\):live$/other:\1.queue:present/' |
        LC_ALL=C sort | xargs)" ]
    changes_nothing old status
    changes_nothing old doctor
    changes_nothing old clean
    changes_nothing old clean --force
    finish_everything
}

@test "control: a cleaner that asks nobody is noticed, by the snapshot and by the users" {
    use_everything
    run -1 changes_nothing rm -r "$ROOT"/{written.lock,read.lock,job.once} "$ROOT"/.cubby-*.part
    for who in writer reader turn copy; do
        if leaves "$who"; then false; fi
    done
}

@test "clean keeps the news of a death for today's next holder" {
    holds writer new writer x
    is_killed writer
    changes_nothing old clean
    asks next new writer x
    gets next died
}

@test "clean spares another boot's root while today's build has it open" {
    CUBBY_SCOPE=boot holds writer new writer x
    other=$HOME/.local/state/cubby/run-00000000
    mv "$(new --scope boot path)" "$other"
    [ "$(items old --scope boot clean --force)" = root:run-00000000:kept ]
    is_killed writer
    [ "$(items old --scope boot clean --force)" = root:run-00000000:removed ]
}

# Sweeps several times, then says whether the lanes have had enough deaths.
sweep() {
    for _ in 1 2 3 4 5; do
        old status >/dev/null 2>>errors || echo "status exited $?" >>errors
        old clean --force >>swept 2>>errors || echo "clean exited $?" >>errors
    done
    has_kills 60 && grep -q removed swept
}

@test "clean --force amid writers and readers that are killed at random lets none overlap" {
    start_lanes new writer writer reader
    churn_until sweep
    run -1 grep overlap turns
}

@test "clean --force amid servers that are killed at random takes no live socket" {
    start_lanes new server
    churn_until sweep
}
