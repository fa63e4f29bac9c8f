#!/usr/bin/env bats
# cubby socket
# shellcheck disable=SC2016 # for the inner shells
# shellcheck disable=SC2030,SC2031 # helpers run inside the test that calls them

load common

teardown() {
    # shellcheck disable=SC2046 # process ids
    [ ! -s "$SCRATCH/starts" ] || signal_survivors TERM $(<"$SCRATCH/starts")
    eventually test ! -e "$ROOT/s.server/held"
    common_teardown
}

@test "a path fits up to the last byte, and beyond it is an error with both lengths" {
    [ -z "${CUBBY_TEST_SYSTEM:-}" ] && most=107 || most=103
    name=$(printf "%0$((most - ${#ROOT} - 6))d" 0)
    [ "$(cubby socket path "$name")" = "$ROOT/$name.sock" ]
    run -74 cubby socket path "x$name"
    contains "$output" "has $((most + 1)) bytes" "holds $most"
    run -74 cubby socket ensure "x$name" -- plain_server starts
    [ ! -e starts ]
}

# start_twenty [OPTION]
start_twenty() {
    # The pipe would never close if a server had kept it.
    run -0 sh -c 'seq 20 | xargs -P 20 -I N cubby socket ensure s "$@" -- plain_server starts | uniq -c' sh "$@"
    [ "$(xargs <<<"$output")" = "20 $ROOT/s.sock" ]
    eventually test -s starts
    [ "$(wc -l <starts)" -eq 1 ]
}

@test "twenty starters start one server" {
    start_twenty
}

@test "twenty starters start one activated server" {
    start_twenty --activate
    run ! is_gone "$(cat starts)"
}

@test "the server is detached, and inherits no descriptor, ignored signal or lock" {
    env --ignore-signal=TERM,CHLD cubby lock x -- cubby socket ensure s -- plain_server starts 7>leak
    server=$(cat starts)
    supervisor=$(ps -o ppid= -p "$server" | xargs)
    [ "$(readlink /proc/"$server"/fd/[012] | xargs)" = "/dev/null $ROOT/s.log $ROOT/s.log" ]
    [ "$(ps -o sid= -p "$server")" != "$(ps -o sid= -p $$)" ]
    run ! grep -E 'leak|x\.lock' <(readlink /proc/{"$server","$supervisor"}/fd/*)
    [ "$(cubby status --json | jq '.items[] | select(.kind == "server").holders[]')" = "$supervisor" ]
    signal_own TERM "$supervisor"
    eventually test ! -e "$ROOT/s.server"
    [ "$(ls -A "$ROOT")" = s.log ]
}

@test "a server that fails is reported at once, with its status and its log" {
    run -3 cubby socket ensure s --timeout 1h -- sh -c 'echo broken >&2; exit 3'
    contains "$output" "status 3" "$ROOT/s.log"
    [ "$(cat "$ROOT/s.log")" = broken ]
    run -74 cubby socket ensure s -- true
    contains "$output" foreground
    run -137 cubby socket ensure s -- sh -c 'kill -9 $$'
    run -127 cubby socket ensure s -- no-such-command
    run -127 cubby socket ensure s --activate -- no-such-command
    run -126 cubby socket ensure s -- "$SCRATCH"
    [ "$(ls -A "$ROOT")" = s.log ]
}

@test "a server that outlives its supervisor is kept, and its stale socket is then recovered" {
    cubby socket ensure s -- plain_server starts
    supervisor=$(ps -o ppid= -p "$(cat starts)" | xargs)
    signal_own KILL "$supervisor"
    eventually is_gone "$supervisor"
    cubby clean
    cubby socket ensure s -- false
    signal_own KILL "$(cat starts)"
    eventually has_state socket s stale
    cubby socket ensure s -- plain_server starts
    [ "$(wc -l <starts)" -eq 2 ]
}

@test "a socket deleted under a live server is a clear error" {
    cubby socket ensure s -- plain_server starts
    rm "$ROOT/s.sock"
    run -74 cubby socket ensure s --timeout 1h -- plain_server starts
    contains "$output" ESTALE "deleted while its server still runs"
    [ "$(wc -l <starts)" -eq 1 ]
}

@test "a symlink at the log's name is not written through" {
    ln -s "$SCRATCH/victim" "$(cubby path)/s.log"
    run -77 cubby socket ensure s -- plain_server starts
    [ ! -e victim ]
}
