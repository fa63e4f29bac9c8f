#!/usr/bin/env bats
# A started server's life: stop, upgrade, idle exit, its log, and what kills can do to it.
# shellcheck disable=SC2016 # for the inner shells
# shellcheck disable=SC2030,SC2031 # helpers run inside the test that calls them

load common

teardown() {
    cubby socket stop s --grace 0 2>/dev/null || true
    common_teardown
}

# ask ENSURE_ARGUMENT...: prints the process id of the server that answers.
ask() {
    life_client "$(cubby socket ensure s "$@")"
}

parent_of() {
    ps -o ppid= -p "$1" | xargs
}

# run_of KIND FIELD
run_of() {
    cubby status --json | jq -r --arg kind "$1" ".items[] | select(.kind == \$kind).run.$2"
}

group_of() {
    pgrep -g "$(ps -o pgid= -p "$1" | xargs)"
}

all_gone() {
    local pid
    for pid; do is_gone "$pid" || return; done
}

@test "stop ends the server behind a launcher with its worker, and frees the name" {
    server=$(ask -- sh -c 'life_server worker; true')
    mapfile -t group < <(group_of "$server")
    [ "${#group[@]}" -eq 3 ]
    cubby socket stop s
    all_gone "${group[@]}"
    [ "$(ls -A "$ROOT")" = s.log ]
    contains "$(cubby status)" "ended with status 143, stopped"
    cubby socket stop s
    cubby socket stop never-started
}

@test "stop gives the server its grace, and then kills it" {
    server=$(ask -- life_server deaf)
    run -75 cubby socket stop s --grace 1h --timeout 0.2
    [ "$(life_client "$ROOT/s.sock")" = "$server" ]
    cubby socket stop s --grace 0.05
    is_gone "$server"
    [ "$(run_of log exit_status)" = 137 ]
}

@test "stop waits for a server that outlives its launcher" {
    ask -- sh -c '(trap "sleep 0.3; touch drained; exit" TERM; life_server & wait); true'
    cubby socket stop s --grace 1h
    [ -e drained ]
}

@test "stop ends a server that has not listened yet" {
    run -75 cubby socket ensure s --timeout 0.1 -- sleep 100
    cubby socket stop s
    [ "$(ls -A "$ROOT")" = s.log ]
}

@test "stop works from another PID namespace" {
    needs_root "a PID namespace"
    server=$(ask -- life_server)
    unshare --pid --fork cubby socket stop s
    is_gone "$server"
}

@test "stop and upgrade say why not for a server that ensure did not start" {
    start env CUBBY_SOCKET="$(cubby socket path s)" life_server
    eventually has_state socket s live
    run -74 cubby socket stop s
    contains "$output" "cannot stop the server" "not started by ensure"
    run -74 cubby socket ensure s --server-version 2 -- life_server
    contains "$output" "version" "not started by ensure"
    [ "$(life_client "$ROOT/s.sock")" = "${STARTED[0]}" ]
}

@test "a signal to the supervisor reaches the server behind a launcher" {
    for signal in TERM HUP; do
        server=$(ask -- sh -c 'life_server; true')
        signal_own "$signal" "$(cubby status | awk '$1 == "server" { print $NF }')"
        eventually is_gone "$server"
        eventually test ! -e "$ROOT/s.server"
    done
}

@test "twenty clients of a new version replace the server once" {
    for mode in "" --activate; do
        old=$(ask --server-version 1 $mode -- life_server)
        [ "$(ask --server-version 1 $mode -- false)" = "$old" ]
        [ "$(ask -- false)" = "$old" ]
        run -0 sh -c 'seq 20 | xargs -P 20 -I N cubby socket ensure s --server-version 2 "$@" -- \
            sh -c "echo >>starts; exec life_server" 2>&1 | uniq' sh $mode
        [ "$output" = "$ROOT/s.sock" ]
        is_gone "$old"
        [ "$(life_client "$ROOT/s.sock")" = "$(run_of socket pid)" ]
        [ "$(wc -l <starts)" -eq 1 ]
        contains "$(cubby status)" "version 1, replaced by version 2"
        cubby socket stop s
        rm starts
    done
}

@test "two versions that evict each other draw a warning, and a series of upgrades none" {
    for version in 1 2 3; do
        run -0 cubby socket ensure s --server-version "$version" -- life_server
        [ "$output" = "$ROOT/s.sock" ]
    done
    run -77 cubby --strict socket ensure s --server-version 2 -- life_server
    [ "$(run_of socket version)" = 3 ]
    run -0 cubby socket ensure s --server-version 2 -- life_server
    contains "$output" "warning" "'2' and '3'" "keep replacing each other"
}

@test "status shows the server's pid, version, key and start, and how the last one ended" {
    before=$(date +%s)
    key=$'/a\tproject\n'
    server=$(ask --key "$key" --server-version '1.0 beta' -- life_server)
    [ "$(run_of socket pid) $(run_of socket version)" = "$server 1.0 beta" ]
    [ "$(run_of socket 'key | @json')" = '"/a\tproject\n"' ]
    began=$(run_of socket 'started | fromdate')
    ((before <= began && began <= $(date +%s)))
    contains "$(cubby status)" "pid $server, version 1.0 beta, key /a\\tproject\\n, started 2"
    signal_own KILL "$server"
    eventually is_gone "$server"
    ask --key "$key" -- life_server
    [ "$(run_of log pid) $(run_of log exit_status)" = "$server 137" ]
    grep -q "process $server ended with status 137" "$(cubby socket log s --key "$key")"
    cubby socket stop s --key "$key"
}

@test "the server gets the directory and the variables that were asked for, as does its supervisor" {
    mkdir place
    server=$(SECRET=x A=old ask --cwd place --clear-env --env A=1 --env A=2= -- life_server)
    [ "$(readlink "/proc/$server/cwd")" = "$SCRATCH/place" ]
    [ "$(cut -z -d = -f 1 "/proc/$server/environ" | sort -z | xargs -0)" = \
        "A CUBBY_HELD CUBBY_SOCKET HOME XDG_RUNTIME_DIR" ]
    grep -qzx A=2= "/proc/$server/environ"
    run -1 grep -q SECRET "/proc/$(parent_of "$server")/environ"
    cubby socket stop s
    server=$(KEPT=x A=old ask --env A=new -- life_server)
    [ "$(grep -zE '^(A|KEPT)=' "/proc/$server/environ" | sort -z | xargs -0)" = "A=new KEPT=x" ]
}

@test "--clear-env leaves the server in its starter's root, whichever variable chose that" {
    for variable in CUBBY_PARENT XDG_RUNTIME_DIR TMPDIR XDG_STATE_HOME HOME; do
        mkdir -m 700 "$variable"
        in_root=(env -u XDG_RUNTIME_DIR -u TMPDIR "$variable=$PWD/$variable" cubby)
        "${in_root[@]}" socket ensure s --activate --clear-env --env "PATH=$PATH" -- \
            sh -c 'cubby path >"$0.found"; exec life_server' "$variable"
        eventually test -s "$variable.found"
        "${in_root[@]}" socket stop s
        [ "$(<"$variable.found")" = "$("${in_root[@]}" path)" ]
    done
}

@test "a wrong setting is refused" {
    run -66 cubby socket ensure s --cwd missing -- life_server
    contains "$output" missing "directory of the server"
    for option in --env=A --env==1 --env=CUBBY_SOCKET=x --server-version= --server-version=$'a\n' \
        --cwd= --grace=1; do
        run -2 cubby socket ensure s "$option" -- life_server
    done
    run -2 cubby socket stop s --grace soon
    run -2 cubby socket stop s --activate
    run -2 cubby socket log s --timeout 1
    [ "$(ls -A "$ROOT")" = s.log ]
}

@test "an activated server that leaves with a client queued is started again" {
    cubby socket ensure s --activate -- sh -c 'if [ -e ran ]; then exec life_server idle=20; fi
        touch ran; while [ ! -e go ]; do sleep 0.02; done'
    start life_client "$ROOT/s.sock"
    touch go
    wait "${STARTED[0]}"
    eventually test ! -e "$ROOT/s.server"
    [ "$(ls -A "$ROOT")" = s.log ]
}

@test "an activated server that never accepts is not restarted for ever" {
    cubby socket ensure s --activate -- true
    eventually test ! -e "$ROOT/s.server"
    grep -q "without accepting the clients that were queued" "$ROOT/s.log"
}

@test "ensure waits for a server that has closed its socket and is slow to end" {
    cubby socket ensure s -- life_server closes=3500
    eventually test ! -e "$ROOT/s.sock"
    ask -- life_server
    [ "$(run_of log exit_status)" = 0 ]
}

@test "the worker of a killed server does not keep the name" {
    for mode in "" --activate; do
        server=$(ask $mode -- life_server worker)
        mapfile -t group < <(group_of "$server")
        signal_own KILL "$server"
        eventually all_gone "${group[@]}"
        eventually test ! -e "$ROOT/s.server"
        [ "$(ask $mode -- life_server)" != "$server" ]
        cubby socket stop s
    done
}

@test "after its supervisor is killed, a server can be replaced, stopped or killed" {
    for ending in upgrade stop kill; do
        server=$(ask --server-version 1 -- life_server worker)
        mapfile -t group < <(group_of "$server")
        supervisor=$(parent_of "$server")
        signal_own KILL "$supervisor"
        eventually is_gone "$supervisor"
        [ "$(ask --server-version 1 -- false)" = "$server" ]
        case $ending in
        upgrade) cubby socket ensure s --server-version 2 -- life_server ;;
        stop) cubby socket stop s ;;
        kill) signal_own KILL "$server" ;;
        esac
        eventually all_gone "${group[@]}"
        eventually grep -q "process $server ended with an unknown status" "$ROOT/s.log"
        [ "$(ask -- life_server)" != "$server" ]
        cubby socket stop s
    done
}

@test "a stop fails if both supervisors are killed before the server ends" {
    server=$(ask -- life_server deaf)
    supervisor=$(parent_of "$server")
    start cubby socket stop s --grace 1h
    eventually is_waiting "${STARTED[0]}"
    signal_own KILL "$(pgrep -P "$supervisor" | grep -vx "$server")"
    signal_own KILL "$supervisor"
    status=0
    wait "${STARTED[0]}" || status=$?
    signal_own KILL "$server"
    [ "$status" -eq 74 ]
}

@test "clean removes what is left when the server and both its supervisors are killed" {
    server=$(ask -- life_server)
    supervisor=$(parent_of "$server")
    standby=$(pgrep -P "$supervisor" -x cubby-standby)
    signal_own STOP "$supervisor"
    for pid in "$standby" "$supervisor" "$server"; do signal_own KILL "$pid"; done
    eventually all_gone "$standby" "$supervisor" "$server"
    has_state record s stale
    cubby socket stop s
    cubby clean
    [ "$(ls -A "$ROOT")" = s.log ]
}

@test "a server whose root is removed is ended, even if it ignores TERM" {
    server=$(ask -- life_server deaf)
    supervisor=$(parent_of "$server")
    rm -r "$ROOT"
    next=$(ask -- life_server)
    eventually all_gone "$server" "$supervisor"
    [ "$(life_client "$ROOT/s.sock")" = "$next" ]
}

is_small() {
    [ "$(stat -c %s "$1")" -le $((2 << 20)) ]
}

@test "the log is cut while the server runs, and keeps its end and the last ending" {
    first=$(ask -- life_server)
    cubby socket stop s
    { head -c 9000000 /dev/zero && seq 50000; } >output
    # One write, so that none can fall between the cut's last read and its truncation.
    ask -- sh -c 'dd if=output bs=10000k 2>/dev/null; exec life_server'
    log=$(cubby socket log s)
    eventually is_small "$log"
    grep -qa "earlier output was dropped" "$log"
    [ "$(tail -n 1 "$log")" = 50000 ]
    [ "$(run_of log pid)" = "$first" ]
}

@test "a start keeps the end of a large log" {
    { head -c 3000000 /dev/zero && echo trace; } >"$(cubby socket log s)"
    run -1 cubby socket ensure s -- false
    is_small "$ROOT/s.log"
    [ "$(tail -c 6 "$ROOT/s.log")" = trace ]
}
