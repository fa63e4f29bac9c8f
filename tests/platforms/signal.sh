#!/bin/sh
# What tests/support/signal.bash does, for busybox: only a process with this case's mark is killed.

# kill_own PID...: fails, having left that process alone, unless each is ours and running.
kill_own() {
    for pid in "$@"; do
        case $pid in '' | *[!0-9]* | 0* | 1) return 1 ;; esac
        tr '\0' '\n' <"/proc/$pid/environ" | grep -qxF "CUBBY_TEST_OWNER=$CUBBY_TEST_OWNER" || return
        kill -9 "$pid" || return
    done
}
