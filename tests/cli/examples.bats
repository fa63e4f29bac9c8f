#!/usr/bin/env bats
# The programs in docs/examples, run as their users would.

load common

setup() {
    common_setup
    EXAMPLES=$BATS_TEST_DIRNAME/../../docs/examples
    DAEMON=$BUILD/examples/daemon
    export CUBBY_APP=examples-test
}

# A daemon that a client started is no child of ours.
teardown() {
    signal_survivors TERM "$(cubby status | awk '$1 == "server" && $3 == "held" { print $5 }')"
    common_teardown
}

# at_once COUNT COMMAND...: runs COMMAND with each number up to COUNT, and fails if any run does.
at_once() {
    seq "$1" | xargs -P "$1" -n 1 "${@:2}"
}

is_serving() {
    cubby status | grep -q '^socket .* live'
}

# Makes a cubby for PATH whose `fs`, a hook's last step, does this instead.
sabotage() {
    mkdir -p sabotage
    cat >sabotage/cubby <<END
#!/usr/bin/env bash
[ "\$1" != fs ] || { $1; }
exec "$SCRATCH/bin/cubby" "\$@"
END
    chmod +x sabotage/cubby
}

# journal_has PROJECT COUNT
journal_has() {
    [ "$(wc -l <"$1/.journal/events")" -eq "$2" ] && [ "$(cat "$1/.journal/count")" -eq "$2" ]
}

@test "daemon: clients that race start one server, and each gets its own answer" {
    at_once 80 "$DAEMON" ask >answers
    [ "$(cut -d ' ' -f 1 answers | sort -u | wc -l)" -eq 1 ]
    [ "$(cut -d ' ' -f 2 answers | sort -n)" = "$(seq 80)" ]
}

@test "daemon: a second server is refused, and stop ends the first cleanly" {
    start "$DAEMON" serve
    local pid=$!
    eventually is_serving
    run -75 "$DAEMON" serve
    contains "$output" "another process is serving"
    run -0 "$DAEMON" ask stop
    [ "$output" = "$pid stop" ]
    wait "$pid"
    [ -z "$(ls -A "run/$CUBBY_APP")" ]
}

@test "daemon: the next client replaces a server that was killed" {
    start "$DAEMON" serve
    local pid=$!
    eventually is_serving
    signal_own KILL "$pid"
    wait "$pid" || true
    run -0 "$DAEMON" ask 'two words'
    [ "${output#* }" = 'two words' ]
    [ "${output%% *}" != "$pid" ]
}

@test "daemon: a line that is too long costs only its own client" {
    run -0 "$DAEMON" ask first
    local pid=${output%% *}
    run -1 "$DAEMON" ask "$(printf '%5000s' x)"
    grep -q 'longer than 4096' "run/$CUBBY_APP/daemon.log"
    run -0 "$DAEMON" ask next
    [ "$output" = "$pid next" ]
}

@test "daemon: a wrong root is said aloud" {
    ln -s elsewhere "run/$CUBBY_APP"
    run -1 "$DAEMON" ask hello
    contains "$output" "run/$CUBBY_APP" EACCES
    rm "run/$CUBBY_APP"
}

@test "hook: sessions at once lose no event, however they spell the project" {
    mkdir 'my project' other-run
    chmod 700 other-run
    ln -s 'my project' alias
    XDG_RUNTIME_DIR=$SCRATCH/other-run start at_once 8 "$EXAMPLES/hook.sh" alias
    at_once 8 "$EXAMPLES/hook.sh" "$SCRATCH/my project/"
    wait $!
    "$EXAMPLES/hook.sh" alias $'two\nlines'
    journal_has 'my project' 17
    [ "$(cubby --scope boot status | grep -c '^once .* done')" -eq 1 ]
}

@test "hook: one project's lock does not hold up another's" {
    mkdir one two
    cubby --scope boot lock journal --key "$(pwd -P)/one" -- "$EXAMPLES/hook.sh" two event
    journal_has two 1
    run -74 cubby --scope boot lock journal --key "$(pwd -P)/one" -- "$EXAMPLES/hook.sh" one event
    contains "$output" EDEADLK
}

@test "hook: the count is repaired after a kill, even if the first repair fails" {
    mkdir project
    "$EXAMPLES/hook.sh" project first
    # shellcheck disable=SC2016
    sabotage 'source "$SIGNAL_HELPER"; signal_own KILL $PPID; exit'
    PATH=$SCRATCH/sabotage:$PATH run -137 "$EXAMPLES/hook.sh" project second
    run ! journal_has project 2
    sabotage 'exit 74'
    PATH=$SCRATCH/sabotage:$PATH run ! "$EXAMPLES/hook.sh" project lost
    run -0 "$EXAMPLES/hook.sh" project third
    contains "$output" "the last hook died"
    journal_has project 3
    run -0 "$EXAMPLES/hook.sh" project fourth
    [ -z "$output" ]
}

@test "hook: a journal that was deleted starts afresh" {
    mkdir project
    "$EXAMPLES/hook.sh" project first
    rm -r project/.journal
    "$EXAMPLES/hook.sh" project second
    journal_has project 1
}

@test "transfer: inputs go in, and outputs come out" {
    mkdir -p box inputs/src
    echo source >inputs/src/main.c
    "$EXAMPLES/transfer.sh" stage box inputs
    diff -r inputs box/in
    [ -s box/ready ]
    cp -R box/in/src box/out/built
    "$EXAMPLES/transfer.sh" collect box 'my results'
    diff -r box/out 'my results'
    run -74 "$EXAMPLES/transfer.sh" collect box 'my results'
    contains "$output" EEXIST
}

@test "transfer: links in the box lead neither in nor out" {
    mkdir box inputs host
    echo private >host/key
    touch inputs/key
    ln -s ../host box/in
    ln -s ../host/key box/ready
    "$EXAMPLES/transfer.sh" stage box inputs
    [ "$(cat host/key)" = private ]

    ln -s ../../host/key box/out/symlink
    ln host/key box/out/hardlink
    mkfifo box/out/fifo
    touch box/out/honest
    run -0 "$EXAMPLES/transfer.sh" collect box results
    contains "$output" out/symlink out/hardlink out/fifo
    [ "$(ls -A results)" = honest ]

    rm -r box/out
    ln -s ../host box/out
    run -65 "$EXAMPLES/transfer.sh" collect box more
    [ ! -e more ]
}

@test "transfer: too much output copies nothing" {
    mkdir -p box/out host
    touch box/out/small
    truncate -s 101M box/out/large
    run -65 "$EXAMPLES/transfer.sh" collect box host/results
    [ -z "$(ls -A host)" ]
}
