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
    run -4 cubby spill -- sh -c 'cat "$0" "${1#--file=}"; stat -Lc %a "$0"; exit 4' {} --file={} <<<secret
    [ "${lines[*]}" = "secret secret 600" ]
    [ -z "$(ls -A "$ROOT")" ]
}

@test "the file has no name where /dev/fd opens it afresh" {
    run -0 cubby spill -- stat -Lc %h {} </dev/null
    [ "$output" = 0 ]
}

@test "without /dev/fd it has a name, until CMD ends or is killed with the wrapper" {
    needs_root "a mount"
    without_dev_fd() { unshare -m sh -ec 'mount -t tmpfs none /dev; exec "$@"' sh "$@"; }
    run -4 without_dev_fd cubby spill -- sh -c 'cat "$0" "$0"; stat -c %a:%h "$0"; exit 4' {} <<<secret
    [ "${lines[*]}" = "secret secret 600:1" ]
    [ -z "$(ls -A "$ROOT")" ]
    run -137 without_dev_fd cubby spill -- bash -c 'source "$SIGNAL_HELPER"
        signal_own KILL $PPID && sleep 0.2 && cat "$0" && kill -9 $$' {} <<<secret
    [ "$output" = secret ]
    [ -z "$(ls -A "$ROOT")" ]
}

@test "kill -9 leaves nothing of a nameless spill" {
    run -137 cubby spill -- bash -c 'source "$SIGNAL_HELPER"; signal_own KILL $PPID && kill -9 $$' {} <<<secret
    [ -z "$(ls -A "$ROOT")" ]
}
