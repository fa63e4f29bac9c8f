#!/usr/bin/env bats
# How lock, once and spill run CMD: Ctrl-C, scripts without #!, and a lack of processes
# or descriptors.
# shellcheck disable=SC2016 # for the inner shells

load common

WRAPPERS=("lock x" "once x" spill)

# on_terminal SCRIPT: starts a bash script on a new terminal, which `press` types on.
on_terminal() {
    rm -f keys wrapper continued
    mkfifo keys
    exec 8<>keys
    echo "$1; touch continued" >script.sh
    start env --default-signal sh -c 'exec script -qc "exec bash script.sh" /dev/null <keys >/dev/null'
    TERMINAL=$!
    eventually test -s wrapper
}

press() {
    printf %b "$1" >&8
}

# A CMD that adds a line to `got` for each SIGINT or SIGQUIT, and ends at SIGUSR2.
write_counter() {
    : >got
    echo 'trap "echo >>got" INT QUIT; trap "exit 0" USR2; echo $PPID >wrapper
        ulimit -c 0; while :; do sleep 0.02; done' >counter
}

# The wrapper passes SIGUSR2 on after any SIGINT that it has, so the count is then complete.
count_is_one() {
    signal_own USR2 "$(<wrapper)"
    wait "$TERMINAL"
    [ "$(wc -l <got)" -eq 1 ]
}

@test "Ctrl-C on a terminal stops the enclosing script, after the wrapper has cleaned up" {
    for wrapper in "${WRAPPERS[@]}"; do
        for command in 'echo $PPID >wrapper; exec sleep 600' \
            'trap "exit 130" INT; echo $PPID >wrapper; while :; do sleep 0.02; done'; do
            on_terminal "cubby $wrapper -- sh -c '$command' {} </dev/null"
            press '\003'
            wait "$TERMINAL"
            [ ! -e continued ]
        done
        [ -z "$(ls -A "$ROOT")" ]
    done
}

@test "a CMD that handles Ctrl-C on a terminal lets the script go on, as it would alone" {
    on_terminal 'cubby lock x -- sh -c "trap \"exit 3\" INT; echo \$PPID >wrapper
        while :; do sleep 0.02; done"; echo $? >status'
    press '\003'
    wait "$TERMINAL"
    [ "$(<status)" = 3 ]
}

@test "the wrapper ends by SIGINT or SIGQUIT only if it got the signal too, and leaves no core" {
    ending() { perl -e 'system @ARGV; print $? & 255 ? "signal " . ($? & 255) : "exit " . ($? >> 8)' "$@"; }
    ends() {
        [ "$(ending env --default-signal cubby lock x -- bash -c "ulimit -c 0; $1")" = "$2" ]
    }
    ulimit -c "$(ulimit -Hc)"
    # Bash ignores SIGQUIT until it has become sleep.
    send() {
        echo 'source "$SIGNAL_HELPER"
            (until [[ $(ps -o comm= -p $$) == *sleep ]]; do :; done; signal_own '"$1"' $PPID) &
            exec sleep 600'
    }
    ends "$(send INT)" "signal 2"
    ends "$(send QUIT)" "signal 3"
    ends "$(send TERM)" "exit 143"
    ends 'kill -INT $$' "exit 130"
    ends 'exit 130' "exit 130"
}

@test "CMD in our group gets Ctrl-C on a terminal once" {
    for wrapper in "${WRAPPERS[@]}" "lock x -- cubby lock y"; do
        write_counter
        on_terminal "cubby $wrapper -- sh counter {} </dev/null"
        # On macOS the wrapper starts its witnesses after CMD.
        [[ ${CUBBY_TEST_SYSTEM:-} != Darwin-* ]] || sleep 1
        # Two signals that are pending together merge, so CMD takes the terminal's first.
        signal_own STOP "$(<wrapper)"
        eventually is_stopped "$(<wrapper)"
        press '\003'
        eventually test -s got
        signal_own CONT "$(<wrapper)"
        count_is_one
    done
}

@test "CMD in a group or session of its own gets Ctrl-C and Ctrl-\\ on a terminal once" {
    for leave in in_new_session "perl -e 'setpgrp; exec @ARGV'"; do
        for key in '\003' '\034'; do
            write_counter
            on_terminal "cubby lock x -- $leave sh counter"
            press "$key"
            eventually test -s got
            count_is_one
        done
    done
}

@test "Ctrl-C on a terminal reaches the children in CMD's own group too" {
    echo 'echo $1 >wrapper; exec sleep 600' >inner
    on_terminal 'cubby lock x -- in_new_session bash -c "sh inner \$PPID; touch continued"'
    [[ ${CUBBY_TEST_SYSTEM:-} != Darwin-* ]] || sleep 1
    press '\003'
    eventually is_gone "$TERMINAL"
    [ ! -e continued ]
}

@test "a Ctrl-C just before CMD's process is made is not lost" {
    # strace's signal looks like a terminal's.
    run -130 env --default-signal strace -o /dev/null \
        -e 'inject=/^(v?fork|clone3?)$:signal=INT:when=1' cubby lock x -- touch ran
    [ ! -e ran ]
}

@test "a script without #! is run by sh, with its arguments as they are" {
    mkdir ./-d
    echo 'printf "%s|" "$0" "$@"; exit 3' | tee bin/hook >./-d/hook
    chmod +x bin/hook ./-d/hook
    for wrapper in "lock x" "once x"; do
        # shellcheck disable=SC2086 # a command and its arguments
        run -3 cubby $wrapper -- hook 'a  b' '$(touch ran)' ''
        [ "$output" = "$SCRATCH/bin/hook|a  b|\$(touch ran)||" ]
    done
    run -3 cubby lock x -- -d/hook
    [ "$output" = "-d/hook|" ]
    run -3 cubby spill -- hook {} </dev/null
    contains "$output" "$SCRATCH/bin/hook|/"
}

@test "a binary for another machine, or a file that is not executable, is not given to sh" {
    printf '\177ELF\2\1\1\0\ntouch ran\n' >bin/foreign
    chmod +x bin/foreign
    echo 'touch ran' >bin/plain
    run -126 cubby lock x -- foreign
    contains "$output" "cannot run 'foreign': Exec format error"
    run -126 cubby lock x -- plain
    contains "$output" "cannot run 'plain': Permission denied"
    [ ! -e ran ]
}

@test "PATH is searched past what cannot be run, and may be unset or hold an empty entry" {
    mkdir first
    touch first/hook file
    echo 'exit 3' >hook
    chmod +x hook
    run -3 env PATH="$SCRATCH/missing:$SCRATCH/file:$(printf '/%05000d' 0):$SCRATCH/first:" \
        bin/cubby lock x -- hook
    run -4 env -u PATH bin/cubby lock x -- sh -c 'exit 4'
    run -127 cubby lock x -- hook
    run -127 cubby lock x -- ''
}

@test "running out of processes is reported as such, and the lock is released" {
    needs_root "a second uid"
    chown 61003 run
    for wrapper in "${WRAPPERS[@]}"; do
        # shellcheck disable=SC2086 # a command and its arguments
        run as_user 61003 env ASAN_OPTIONS=detect_leaks=0 prlimit --nproc=1 cubby $wrapper -- true {} </dev/null
        # Where a spill needs a name, its janitor is the first process to fail.
        [[ $status == 126 || ($wrapper == spill && $status == 74) ]]
        contains "$output" "out of processes"
        [ -z "$(ls -A "$ROOT")" ]
    done
}

@test "running out of processes is reported as such at each fork that starts a server" {
    needs_root "a second uid"
    for limit in 1 2 3; do
        # Each has a user of its own, who has no processes left over from the last.
        install -d -m 700 -o "6101$limit" "run$limit"
        run -74 as_user "6101$limit" env ASAN_OPTIONS=detect_leaks=0 XDG_RUNTIME_DIR="$SCRATCH/run$limit" \
            prlimit --nproc="$limit" cubby socket ensure s --timeout 5 -- sleep 600
        contains "$output" "out of processes"
    done
}

@test "running out of descriptors is reported as such, at every limit, and leaves the lock free" {
    for wrapper in "${WRAPPERS[@]}" "lock x --shared" "lock x --slots 2" "lock --file f"; do
        for ((limit = 5; ; limit++)); do
            # shellcheck disable=SC2086 # a command and its arguments
            run env ASAN_OPTIONS=detect_leaks=0 sh -c 'exec 3>&- 4>&-; ulimit -n "$0" && exec "$@"' \
                "$limit" cubby $wrapper -- true {} </dev/null
            [ "$status" -ne 0 ] || break
            [ "$status" -eq 74 ]
            contains "$output" "Too many open files"
        done
        [ "$limit" -gt 5 ]
        cubby lock x --nowait -- sh -c '[ -z "$CUBBY_OWNER_DIED" ]'
    done
}
