#!/usr/bin/env bats
# What keeps the tests from signalling a stranger: tests/support/signal.bash and tools/isolate.
# shellcheck disable=SC2016 # for the inner shells

load common

TOP=$BATS_TEST_DIRNAME/../..

# Runs the script on standard input as pid 1 of a new PID namespace, in a new session, so that not
# even a broken helper reaches anything else. $stranger is neither a job nor marked, and must live.
contained() {
    needs_root "a PID namespace"
    timeout -s KILL 60 unshare -pf --kill-child --mount-proc setsid bash -eu -c '
        source "$SIGNAL_HELPER"
        refused() { ! "$@" 2>said && grep -q "^refusing to signal" said; }
        start_stranger() {
            rm -f ready && mkfifo ready
            [ $# -eq 0 ] || echo $(($1 - 1)) >/proc/sys/kernel/ns_last_pid
            CUBBY_TEST_OWNER=other setsid sh -c "echo >ready; exec sleep 600" &
            stranger=$!
            disown
            read -r <ready
        }
        start_stranger
        '"$(cat)"'
        grep -q "^State:.[RSD]" "/proc/$stranger/status"'
}

@test "-1, 0, 1, nothing and what is not a number are refused" {
    contained <<'SH'
for helper in signal_own signal_own_group; do
    for pid in -1 0 00 1 '' ' ' -$stranger %1 4294967295 "$stranger 0"; do
        refused $helper KILL "$pid"
    done
    refused $helper KILL
done
signal_survivors KILL -1 0 ''
SH
}

@test "a reaped pid is refused, also when a stranger has it now" {
    contained <<'SH'
true &
reaped=$!
wait $reaped
refused signal_own KILL $reaped
start_stranger $reaped
[ $stranger -eq $reaped ]
refused signal_own KILL $reaped
refused signal_own_group KILL $reaped
signal_survivors KILL $reaped
SH
}

@test "a job, a marked process and its group are signalled" {
    contained <<'SH'
env -i sleep 600 &
signal_own KILL $!
wait $! || [ $? -eq 137 ]
mkfifo alive
for helper in signal_own signal_own_group; do
    (setsid sh -c 'echo $$; exec sleep 600' >alive &)
    { read -r pid && $helper KILL $pid && cat; } <alive
done
SH
}

@test "isolate passes on input and status, reaps orphans, and leaves nothing running" {
    needs_root "a PID namespace"
    run -7 "$TOP/tools/isolate" sh -c 'cat; [ $$ -ne 1 ] && readlink /proc/1/ns/pid; exit 7' <<<input
    [ "${lines[0]}" = input ]
    [[ ${lines[1]} == pid:* && ${lines[1]} != "$(readlink /proc/self/ns/pid)" ]]
    timeout 60 "$TOP/tools/isolate" sh -c 'orphan=$(true & echo $!)
        while [ -e "/proc/$orphan" ]; do sleep 0.02; done'
    "$TOP/tools/isolate" sh -c 'sleep 600 &' | timeout 60 cat
}

@test "isolate says so when it cannot make a namespace, and still runs the command" {
    needs_root "a second uid"
    cp "$TOP/tools/isolate" bin/
    run -0 --separate-stderr as_user 1001 isolate id -u
    [ "$output" = 1001 ]
    # shellcheck disable=SC2154 # set by run
    [[ $stderr == "isolate: running id without a PID namespace: "* && $stderr != *$'\n'* ]]
}

# Prints the lines beneath these directories that signal another process, or fork in C, without a
# helper. A process may signal itself, a job by its number, or a child object of Python or Node.
bare_calls() {
    local command='(^|[;&|({'\''"]|\b(then|do|else|exec|xargs|run( -[0-9]+)?)) *(p?kill|killall) +[-$"%0-9]'
    local call='(^|[^._[:alnum:]]|os\.|process\.)(kill|killpg)\([^)]'
    local safe='kill -s [A-Z]+ %1;|kill( -[A-Z0-9]+)? \$\$($|[;'\''])|kill\((os\.getpid\(\)|process\.pid),'
    {
        grep -rnIE "$command|$call" "$@" | grep -vE "$safe|^[^:]*:[0-9]+: *(@test|#|/?\*|//)"
        # The fault tests signal nothing, and are not linked with tests/support.
        grep -rnE '\bfork\(\)' --include='*.c' --exclude-dir=fault "$@"
    } | grep -vE '^tests/(support/(child\.c|signal\.bash)|cli/signal_safety\.bats|platforms/signal\.sh|lint/[^:]*):'
}

@test "no test or tool signals another process without a helper" {
    mkdir samples
    printf '%s\n' 'kill -9 $!' 'a || kill "$pid"' 'xargs kill -9' "sh -c 'kill -9 \$PPID \$\$'" \
        'os.kill(pid, 9)' 'MUST(kill(pid, SIGKILL));' 'pid = fork();' >samples/bad.c
    [ "$(bare_calls samples | wc -l)" -eq 7 ]
    cd "$TOP"
    run bare_calls tests tools
    echo "$output"
    [ -z "$output" ]
}
