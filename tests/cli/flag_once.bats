#!/usr/bin/env bats
# cubby flag and cubby once
# shellcheck disable=SC2016 # for the inner shells

load common

@test "a flag is set once, tested and cleared" {
    run -1 cubby flag test x
    run -0 cubby flag set x
    run -1 cubby flag set x
    [ -z "$output" ]
    run -0 cubby flag test x
    run -0 cubby flag clear x
    run -0 cubby flag clear x
    run -1 cubby flag test x
}

@test "24 processes race for a flag, and one wins" {
    [ "$(seq 24 | xargs -P 24 -I N sh -c 'cubby flag set x; echo $?' | sort | uniq -c | xargs)" = "1 0 23 1" ]
}

@test "flag wait returns when the flag is set" {
    run -75 cubby flag wait x --timeout 0
    start cubby flag wait x
    eventually is_waiting $!
    cubby flag set other
    eventually is_waiting $!
    cubby flag set x
    wait $!
}

@test "twenty starters run the work once, and none goes on before it is done" {
    local pid
    touch unfinished
    for _ in {1..20}; do
        start cubby once x -- sh -c 'echo $PPID >>runs; while [ -e unfinished ]; do sleep 0.02; done'
    done
    eventually test -s runs
    for pid in "${STARTED[@]}"; do
        grep -qx "$pid" runs || eventually is_waiting "$pid"
    done
    rm unfinished
    for pid in "${STARTED[@]}"; do
        wait "$pid"
    done
    [ "$(wc -l <runs)" -eq 1 ]
    [ "$(ls -A "$ROOT")" = x.done ]
}

@test "once has the status of CMD, and the death of CMD alone is told" {
    run -3 cubby once x -- sh -c 'exit 3'
    run -137 cubby once x -- sh -c 'test -z "$CUBBY_OWNER_DIED" && kill -9 $$'
    run -0 cubby once x -- printenv CUBBY_OWNER_DIED
    [ "$output" = 1 ]
    run -0 cubby once x -- false
}

@test "once --reset makes the work run again, for that name and key only" {
    cubby once x --reset
    cubby once x -- true
    cubby once x --key k -- true
    run -0 cubby once x --reset
    [ -z "$output" ]
    run -3 cubby once x -- sh -c 'exit 3'
    run -0 cubby once x --key k -- false
    cubby once x --key k --reset
    [ -z "$(ls -A "$ROOT")" ]
}

@test "once --reset waits for a try that is running, and forgets its success too" {
    hold first once x
    run -75 cubby once x --reset --timeout 0.05
    start cubby once x --reset
    eventually is_waiting $!
    let_go first
    wait $!
    run -3 cubby once x -- sh -c 'exit 3'
    run -74 cubby once x -- cubby once x --reset
    contains "$output" EDEADLK
}
