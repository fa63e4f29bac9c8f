#!/usr/bin/env bats
# The order in which cubby lock serves its waiters, and what it tells of holders.
# shellcheck disable=SC2016 # for the inner shells

load common

has_places() {
    [ "$(find "$ROOT/x.queue" -name '*.[wr]' 2>/dev/null | wc -l)" -eq "$1" ]
}

# line_up WORD [OPTION...]: a waiter that will add WORD to the file `order`.
line_up() {
    start cubby lock x "${@:2}" -- sh -c 'echo $0 >>order' "$1"
    eventually has_places $((++PLACES))
}

@test "writers and readers get the lock in order of arrival" {
    hold first lock x
    line_up 1
    line_up 2 --shared
    line_up 3
    line_up 4
    line_up 5 --shared
    let_go first
    wait "${STARTED[@]}"
    [ "$(xargs <order)" = "1 2 3 4 5" ]
    [ -z "$(ls -A "$ROOT")" ]
}

@test "those behind a killed waiter and a stopped one go on, and the stopped one gets in later" {
    hold first lock x
    line_up killed
    line_up stopped
    line_up last
    signal_own KILL "${STARTED[1]}"
    signal_own STOP "${STARTED[2]}"
    eventually is_stopped "${STARTED[2]}"
    let_go first
    eventually test -s order
    signal_own CONT "${STARTED[2]}"
    wait "${STARTED[@]:2}"
    [ "$(xargs <order)" = "last stopped" ]
    [ -z "$(ls -A "$ROOT")" ]
}

@test "a stopped writer keeps no reader out" {
    hold first lock x --shared
    line_up writer
    eventually has_state gate x held
    run -75 cubby lock x --shared --nowait -- true
    contains "$output" "a writer is waiting"
    signal_own STOP $!
    cubby lock x --shared --timeout 60 -- true
    let_go first
    wait "${STARTED[0]}"
    cubby lock x --shared --nowait -- true
    signal_own CONT $!
    wait $!
    [ "$(<order)" = writer ]
}

@test "status counts the waiters, and clean removes only a queue of the dead" {
    hold first lock x
    line_up 1
    line_up 2
    run -0 cubby status
    contains "$output" "2 waiting, 0 stopped"
    cubby clean --force
    has_places 2
    signal_own STOP "${STARTED[1]}"
    signal_own KILL "${STARTED[2]}"
    signal_own KILL "${STARTED[1]}"
    eventually has_state queue x stale
    cubby clean
    [ ! -e "$ROOT/x.queue" ]
}

@test "a busy message names three holders, counts the rest, and escapes their commands" {
    for name in 1 2 3; do
        start cubby lock x --shared -- sh -c 'touch "$1"; sleep 600; :' $'\e[2J' "$name"
        eventually test -e "$name"
    done
    run -75 cubby lock x --nowait -- true
    [[ $output =~ held\ by(\ process\ [0-9]+\ \([^\)]+\),?){3}\ and\ [0-9]+\ more ]]
    [[ $output != *$'\e'* ]]
}

@test "a waiter behind others, a slot's waiter and run-once's are told the holder too" {
    hold first lock x
    holder=$!
    line_up 1
    for options in --shared --slots=2; do
        run -75 cubby lock x "$options" --timeout 10ms -- true
        contains "$output" "process $holder ("
    done
    hold second once x
    run -75 cubby once x --timeout 0 -- true
    contains "$output" "process $! ("
}
