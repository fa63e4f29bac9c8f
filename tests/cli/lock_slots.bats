#!/usr/bin/env bats
# cubby lock --slots
# shellcheck disable=SC2016 # for the inner shells

load common

@test "N hold it at once, and the next waits for any one of them" {
    for name in first second third; do
        hold "$name" lock x --slots 3
    done
    run -75 cubby lock x --slots 3 --nowait -- true
    start cubby lock x --slots 3 -- touch fourth
    eventually is_waiting $!
    let_go second
    wait $!
    [ -e fourth ]
    let_go first
    let_go third
    wait "${STARTED[@]:0:3}"
    [ -z "$(ls -A "$ROOT")" ]
}

@test "a crowd never has more than N inside" {
    mkdir inside
    seq 48 | xargs -P 12 -I N cubby lock x --slots 3 -- \
        sh -c 'touch inside/$0; sleep 0.02; ls inside | wc -l >>counts; rm inside/$0' N
    [ "$(wc -l <counts)" -eq 48 ]
    [ "$(sort -n counts | tail -1)" -le 3 ]
}

@test "waiters get a slot in order of arrival" {
    hold first lock x --slots 2
    hold second lock x --slots 2
    for number in 1 2 3 4 5; do
        start cubby lock x --slots 2 -- sh -c 'echo $0 >>order' "$number"
        eventually is_waiting $!
    done
    let_go first
    wait "${STARTED[@]:2}"
    [ "$(xargs <order)" = "1 2 3 4 5" ]
}

@test "a slot outlives a killed wrapper, is freed by CMD's death, and its next holder is told" {
    hold first lock x --slots 2
    hold second lock x --slots 2
    signal_own KILL $!
    eventually is_gone $!
    run -75 cubby lock x --slots 2 --nowait -- true
    signal_own KILL "$(<second)"
    [ "$(cubby lock x --slots 2 --timeout 60 -- printenv CUBBY_OWNER_DIED)" = 1 ]
    run -1 cubby lock x --slots 2 --nowait -- printenv CUBBY_OWNER_DIED
}

@test "callers that disagree about N get an error with both numbers, until the holders have left" {
    hold first lock x --slots 17
    run -2 cubby lock x --slots 23 -- touch ran
    contains "$output" 17 23
    [ ! -e ran ]
    let_go first
    wait $!
    cubby lock x --slots 23 --nowait -- true
}

@test "an exclusive holder and the holders of slots exclude each other" {
    run -75 cubby lock x --slots 2 -- env CUBBY_HELD= cubby lock x --nowait -- true
    run -75 cubby lock x -- env CUBBY_HELD= cubby lock x --slots 2 --nowait -- true
}
