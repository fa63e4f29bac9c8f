#!/usr/bin/env bats
# cubby spill
# shellcheck disable=SC2016 # for the inner shells

load common

@test "a named spill holds its input exactly, is replaced whole, and can be removed" {
    head -c 300000 /dev/urandom >input
    [ "$(cubby spill x <input)" = "$ROOT/x.spill" ]
    cmp input "$ROOT/x.spill"
    run -74 cubby spill x <"$SCRATCH"
    cmp input "$ROOT/x.spill"
    cubby spill x </dev/null
    [ "$(stat -c %a:%s "$ROOT/x.spill")" = 600:0 ]
    cubby spill x --remove
    cubby spill x --remove
    [ -z "$(ls -A "$ROOT")" ]
}

@test "a nameless spill takes the place of each {}, and CMD's status is ours" {
    run -4 cubby spill -- sh -c 'cat "$0" "${1#--file=}"; stat -Lc %a:%h "$0"; exit 4' {} --file={} <<<secret
    [ "${lines[*]}" = "secret secret 600:0" ]
}

@test "kill -9 leaves nothing of a nameless spill" {
    run -137 cubby spill -- bash -c 'source "$SIGNAL_HELPER"; signal_own KILL $PPID && kill -9 $$' {} <<<secret
    [ -z "$(ls -A "$ROOT")" ]
}
