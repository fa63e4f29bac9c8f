#!/usr/bin/env bats
# Old and new processes exclude each other, and hear of each other's deaths. In each scene, $1 is
# the version that comes first and $2 the other.
# shellcheck disable=SC2016 # for the inner shells
# shellcheck disable=SC2030,SC2031 # scenes run inside the test that calls them

load helpers

writer_dies() {
    holds first "$1" writer x
    run -75 "$2" lock x --nowait -- true
    run -75 "$2" lock x --nowait --shared -- true
    asks second "$2" writer x
    eventually is_waiting second x.lock/held
    is_killed first
    gets second died
    asks third "$1" writer x
    eventually is_waiting third x.lock/held
    leaves second
    gets third clean
    leaves third
    [ -z "$(ls -A "$ROOT")" ]
}

@test "a writer keeps the other version out, and its death is told once" {
    in_both_directions writer_dies
}

readers_die() {
    holds first "$1" reader x
    holds second "$2" reader x
    leaves second
    run -75 "$2" lock x --nowait -- true
    asks writer "$2" writer x
    eventually is_waiting writer x.lock/shared
    # The writer holds the gate now.
    run -75 "$1" lock x --nowait --shared -- true
    is_killed first
    gets writer clean
    is_killed writer
    asks third "$1" reader x
    gets third died
}

@test "readers share, keep a writer out until they die, and yield to one that waits" {
    in_both_directions readers_die
}

turn_dies() {
    holds first "$1" turn x
    run -75 "$2" once x --timeout 0 -- true
    asks second "$2" turn x
    eventually is_waiting second x.once/held
    is_killed first
    gets second died
    asks third "$1" turn x
    eventually is_waiting third x.once/held
    leaves second
    gets third "done"
}

@test "a run-once turn passes on at a death, and a success ends it for both" {
    in_both_directions turn_dies
}

flag_is_won() {
    seq 10 | xargs -P 10 -I N sh -c 'for v; do if "$v" flag set x; then echo won; fi & done; wait' sh "$@" >wins
    [ "$(cat wins)" = won ]
    start "$2" flag wait y --timeout 60
    "$1" flag set y
    wait $!
}

@test "a flag has one winner among both versions, and ends the other's wait" {
    in_both_directions flag_is_won
}

server_dies() {
    serves first "$1"
    run -75 "$2-daemon" serve
    answers first "$2"
    "$2" socket ensure daemon -- touch started
    [ ! -e started ]
    is_killed first
    serves second "$2"
    run -75 "$1-daemon" serve
    answers second "$1"
}

@test "a server admits no second one, answers the other version, and is replaced after its death" {
    in_both_directions server_dies
}

server_is_started() {
    touch serving
    "$1" socket ensure daemon --activate -- sh -c 'while [ -e "$0" ]; do sleep 0.02; done' "$PWD/serving" 3>&-
    run -75 "$2-daemon" serve
    "$2" socket ensure daemon -- touch started
    [ ! -e started ]
    rm serving
    eventually test ! -e "$ROOT/daemon.server"
}

@test "a server that one version's command started is the other's too" {
    in_both_directions server_is_started
}

commands_nest() {
    run -74 "$1" lock x --key k -- "$2" lock x --key k --timeout 60 -- true
    contains "$output" EDEADLK
    run -137 "$1" lock x --key k -- sh -c 'kill -9 $$'
    [ "$("$2" lock x --key k --nowait -- printenv CUBBY_OWNER_DIED)" = 1 ]
}

@test "a command knows the lock that encloses it, and a lock that the other abandoned" {
    in_both_directions commands_nest
}

root_is_split() {
    CUBBY_SCOPE=boot holds first "$1" writer x
    run -77 "$2" --strict path
    contains "$output" "$HOME/.local/state/cubby"
    leaves first
    "$2" --strict path
}

@test "each notices that the other has a different root open" {
    in_both_directions root_is_split
}

# has_seen COUNT PAIR...: each PAIR, a pattern for two successive lines of `turns`, has come up.
# client.c describes the lines.
has_seen() {
    local pair
    has_kills "$1" || return
    for pair in "${@:2}"; do
        paste -d ' ' turns <(tail -n +2 turns) | grep -qxE "$pair" || return
    done
}

@test "writers and readers that are killed at random never overlap, and every death is told" {
    start_lanes old writer reader
    start_lanes new writer reader
    churn_until has_seen 100 {'old writer \w+ new','new writer \w+ old'}' '{writer,reader}' (un)?told' \
        'old reader \w+ new writer \w+' 'new reader \w+ old writer \w+'
    run -1 grep -E 'overlap|untold' turns
}

@test "servers that are killed at random never overlap" {
    start_lanes old server server
    start_lanes new server server
    churn_until has_seen 60 'old .* new .*' 'new .* old .*'
    run -1 grep overlap turns
}

# control VERDICT OLD_KIND NEW_KIND: as if today's build had changed the root or an entry's name.
control() {
    start_lanes old "$2"
    CUBBY_PARENT=$SCRATCH/home start_lanes new "$3"
    churn_until grep -q "$1" turns
}

@test "control: in different roots, a writer and a reader overlap" {
    control overlap writer reader
}

@test "control: in different roots, a death goes untold" {
    control untold writer reader
}

@test "control: in different roots, servers overlap" {
    control overlap server server
}
