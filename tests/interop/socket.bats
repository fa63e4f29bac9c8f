#!/usr/bin/env bats
# The three daemons of docs/examples as one another's clients and servers.

load helpers

LANGUAGES=(c py mjs)

# daemon LANGUAGE ARGUMENT...
daemon() {
    words_for daemon "$1"
    CUBBY_APP=cubby "${WORDS[@]}" "${@:2}" 3>&-
}

# serve_in LANGUAGE: has its own client start a server, whose process id is then in SERVER.
serve_in() {
    local answer
    answer=$(daemon "$1" ask first)
    SERVER=${answer% first}
    DETACHED=("$SERVER")
    words_for daemon "$1"
    [ "$(ps -ww -o args= -p "$SERVER" | awk '{ print $(NF - 1) }')" = "${WORDS[-1]}" ]
}

# stop_from LANGUAGE
stop_from() {
    [ "$(daemon "$1" ask stop)" = "$SERVER stop" ]
    eventually is_gone "$SERVER"
    DETACHED=()
}

serves_every_language() {
    local client
    serve_in "$1"
    for client in "${LANGUAGES[@]}"; do
        [ "$(daemon "$client" ask "héllo from $client")" = "$SERVER héllo from $client" ]
        run -75 daemon "$client" serve
    done
    stop_from "$2"
}

@test "a Python server answers every language and admits no second server" {
    serves_every_language py mjs
}

@test "a Node server answers every language and admits no second server" {
    serves_every_language mjs c
}

@test "a C server answers every language and admits no second server" {
    serves_every_language c py
}

@test "each language replaces another's server after kill -9" {
    local language
    for language in "${LANGUAGES[@]}"; do
        serve_in "$language"
        signal_own KILL "$SERVER"
        eventually is_gone "$SERVER"
    done
    serve_in c
    stop_from py
}

@test "clients of three languages that start together get one server" {
    local language copy clients=()
    for copy in 1 2 3; do
        for language in "${LANGUAGES[@]}"; do
            daemon "$language" ask together >"answer.$language.$copy" &
            clients+=($!)
        done
    done
    wait "${clients[@]}"
    mapfile -t DETACHED < <(cut -d ' ' -f 1 answer.* | sort -u)
    SERVER=${DETACHED[0]}
    [ "$(cat answer.* | grep -cx "$SERVER together")" -eq 9 ]
    stop_from c
}

@test "each language upgrades another's server, which ends cleanly, and stops its own" {
    local language version=0 answer last=
    for language in "${LANGUAGES[@]}" c; do
        version=$((version + 1))
        answer=$(daemon "$language" ask hello "$version")
        [ "${answer% hello}" != "$last" ]
        last=${answer% hello}
        DETACHED=("$last")
    done
    [ "$(grep -c 'ended with status 0, .* replaced' "$(cubby socket log daemon)")" -eq 3 ]
    for language in "${LANGUAGES[@]}"; do
        daemon "$language" stop
        is_gone "${DETACHED[0]}"
        [ "$language" = mjs ] || serve_in "$language"
    done
}
