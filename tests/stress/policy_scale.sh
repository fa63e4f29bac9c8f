#!/usr/bin/env bash
# policy_scale.sh quick|full: the memory of `cubby check` does not grow with the number of lines.
# With full, also: its time for each byte does not grow with the depth of a path.
set -euo pipefail

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

fail() {
    echo "policy_scale: $*" >&2
    exit 1
}

# measure LINES STATUS: checks standard input, and sets KIB and MS.
measure() {
    local answers status
    answers=$("$BUILD/tests/stress/policy_measure" "$SCRATCH/usage" \
        "$BUILD/bin/cubby" check --allow /srv/w --deny /srv/w/.git --stdin | wc -l)
    read -r status KIB MS <"$SCRATCH/usage"
    [[ $answers -eq $1 && $status -eq $2 ]] || fail "$answers answers to $1 lines, status $status"
}

check_memory() {
    measure "$1" 1 < <(awk -v count="$1" 'BEGIN {
        split("src/lib/../ /srv/w/docs/ .git/objects/ ../ /etc/", starts)
        for (i = 0; i < count; i++) print starts[i % 5 + 1] i
    }')
    echo "policy_scale: $1 lines: $KIB KiB at most"
    if [ -n "${SANITIZE:-}" ]; then
        echo "policy_scale: memory limit skipped: a sanitizer keeps what was freed"
    elif [ "$KIB" -ge 8192 ]; then
        fail "that is not under 8 MiB"
    fi
}

# down_and_back LEVELS LINES
down_and_back() {
    measure "$2" 0 < <(awk -v levels="$1" -v count="$2" 'BEGIN {
        for (line = 0; line < count; line++) {
            for (i = 0; i < levels; i++) printf "a/"
            for (i = 0; i < levels; i++) printf "../"
            print "x"
        }
    }')
    echo "policy_scale: $2 paths $1 levels down and back: $MS ms of CPU"
}

# Both runs read 100 MB. Quadratic time would make the second a hundred times as long.
check_linearity() {
    down_and_back 2000 10000
    local shallow=$MS
    down_and_back 200000 100
    [ "$MS" -le $((10 * shallow)) ] || fail "time is not linear in the depth"
}

check_memory 1000000
if [ "${1:-quick}" = full ]; then
    check_memory 10000000
    check_linearity
fi
