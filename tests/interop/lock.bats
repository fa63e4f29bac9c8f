#!/usr/bin/env bats
# One lock across C, shell, Python and Node, under kill -9. worker.c tells what the workers do.

load helpers

LANGUAGES=(c sh py mjs)
LIVES=6

# Given a worker's output, kills its process group at some moment after its first update.
strike() {
    local pid
    read -r pid || return
    sleep "0.$((RANDOM % 3))$((RANDOM % 10))"
    signal_own_group KILL "$pid" 2>>errors
}

# lane MODE LANGUAGE FATE: starts one worker after another. Each must end by SIGKILL.
lane() {
    words_for worker "$2"
    while [ ! -e stop ]; do
        if [ "$3" = struck ]; then
            setsid "${WORDS[@]}" "$1" 0 2>>errors | strike
        else
            setsid "${WORDS[@]}" "$1" $((1 + RANDOM % 20)) 2>>errors >/dev/null
        fi
        echo "${PIPESTATUS[0]}" >>"ends.$2.$3"
    done 2>/dev/null
}

# Every lane has had its deaths, and every language has followed every other.
has_seen_enough() {
    [ ! -s errors ] || return 0
    wc -l ends.* | awk -v lives="$LIVES" '$1 < lives { exit 1 }' &&
        [ "$(awk 'NR > 1 && $2 != last { print last, $2 } { last = $2 }' ledger | sort -u | wc -l)" -eq 12 ]
}

# work MODE
work() {
    local language fate pid
    : >ledger
    echo 0 >counter
    for language in "${LANGUAGES[@]}"; do
        for fate in struck halfway; do
            : >"ends.$language.$fate"
            # Without bats' traps and errexit, since the workers are meant to die.
            # shellcheck disable=SC2016 # for the inner shell
            start bash -c "$(declare -f words_for strike lane)"'; source "$SIGNAL_HELPER"; lane "$@"' \
                lane "$1" "$language" "$fate"
        done
    done
    eventually has_seen_enough || echo "the workers made too little progress" >>errors
    touch stop
    for pid in "${STARTED[@]}"; do
        eventually is_gone "$pid"
    done
    STARTED=()
    cat errors
    [ ! -s errors ]
    [ "$(sort -u ends.*)" = 137 ]
    echo "# $(wc -l <ledger) updates, $(cat ends.* | wc -l) kills, $(lost_updates) lost" >&3
}

lost_updates() {
    awk 'seen[$1]++ { lost++ } END { print lost + 0 }' ledger
}

@test "four languages lose no update under kill -9" {
    work locked
    awk '$1 != NR || NF != 2 { print "line " NR " is " $0; exit 1 }' ledger
    cubby lock ledger --nowait -- true
    [ -z "$(ls -A "$ROOT")" ]
}

@test "without the lock, the same workers lose updates" {
    LIVES=2 work unlocked
    [ "$(lost_updates)" -gt 0 ]
}
