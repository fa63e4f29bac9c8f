#!/usr/bin/env bats
# What the release stored opens in today's build.
# shellcheck disable=SC2016 # for the inner shells

load helpers

LONGEST=$(printf '%0111d' 0) # a key adds 17 bytes
NAMES=(plain 'Two Words' é.lock "$LONGEST")
KEYS=(/a/project /a/project/ $'two\nlines' $'\xff' "$(printf '%05000d' 0)")

# store VERSION NAME [--key KEY]
store() {
    "$1" flag set "${@:2}"
    "$1" once "${@:2}" -- true
    echo "${*:2}" | "$1" spill "${@:2}" >/dev/null
}

# finds VERSION NAME [--key KEY]
finds() {
    "$1" flag test "${@:2}"
    "$1" once "${@:2}" -- false
}

# each_name COMMAND...
each_name() {
    local word
    for word in "${NAMES[@]}"; do "$@" "$word"; done
    for word in "${KEYS[@]}"; do "$@" plain --key "$word"; done
    "$@" "$LONGEST" --key key
}

entries() {
    find "$1" -mindepth 1 -printf '%P %y %m %s\n' | sort
}

# Leaves one of everything that a crash can leave.
crash() {
    holds writer old writer written
    holds reader old reader read
    holds turn old turn tried
    holds scratch old scratch -
    mkdir -p "$(cat scratch)/a/b" tree
    echo text >tree/file
    holds copy old copy tree
    run -3 old socket ensure daemon -- sh -c 'echo old words; exit 3'
    serves server old
    for who in writer reader turn scratch copy server; do is_killed "$who"; done
}

@test "flags, run-once marks and spills are found, under every form of name and key" {
    each_name store old
    each_name finds new
    [ "$(items new status)" = "$(items old status)" ]
    run -1 new flag test plain --key other
    run -1 new flag set plain
    new flag wait plain --timeout 0
    new flag clear plain
    run -1 old flag test plain
}

@test "today's build stores the same entries, with the same modes" {
    each_name store old
    each_name store new_elsewhere
    [ "$(entries "$ROOT" | wc -l)" -eq 30 ]
    diff <(entries "$ROOT") <(entries run/elsewhere)
    [ "$(new socket path s --key k)" = "$(old socket path s --key k)" ]
}

new_elsewhere() {
    new --app elsewhere "$@"
}

@test "what the release stored is found in each scope" {
    for scope in boot persistent; do
        CUBBY_SCOPE=$scope store old "$scope"
        CUBBY_SCOPE=$scope finds new "$scope"
        run -1 new flag test "$scope"
    done
}

@test "a spill is replaced and removed at the release's path" {
    path=$(echo old | old spill file --key k)
    [ "$(echo new | new spill file --key k)" = "$path" ]
    [ "$(cat "$path")" = new ]
    echo old | old spill file --key k
    new spill file --key k --remove
    [ ! -e "$path" ]
}

@test "after a crash, today's build takes over each lock and the socket, and hears of the deaths" {
    crash
    [ "$(new lock written --nowait -- printenv CUBBY_OWNER_DIED)" = 1 ]
    [ "$(new once tried --timeout 0 -- printenv CUBBY_OWNER_DIED)" = 1 ]
    new lock read --nowait -- sh -c '[ -z "$CUBBY_OWNER_DIED" ]'
    [ "$(cat "$ROOT/daemon.log")" = "old words" ]
    run -4 new socket ensure daemon -- sh -c 'echo new words; exit 4'
    grep -qx 'new words' "$ROOT/daemon.log"
    serves server new
    answers server old
}

@test "after a crash, today's status and clean judge the remains as the release does" {
    crash
    run -0 items new status
    contains "$output" lock:written:died once:tried:died lock:read:free socket:daemon:stale log:daemon:present
    [ "$output" = "$(items old status)" ]
    [ "$(items new clean --dry-run)" = "$(items old clean --dry-run)" ]
    new clean
    [ "$(find "$ROOT" -mindepth 1 -maxdepth 1 -printf '%P\n' | sort | xargs)" = "daemon.log tried.once written.lock" ]
    new clean --force
    [ "$(ls -A "$ROOT")" = daemon.log ]
}
