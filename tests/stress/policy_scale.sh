#!/usr/bin/env bash
# policy_scale.sh quick|full: the memory of `cubby check` does not grow with the number of lines.
# With full, also: its time for each byte does not grow with the depth of a path, whatever the
# pattern, nor its time for each rule with the number of rules.
set -euo pipefail

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

fail() {
    echo "policy_scale: $*" >&2
    exit 1
}

# measure LINES STATUS [OPTION]...: checks standard input, and sets KIB and MS.
measure() {
    local answers status
    answers=$("$BUILD/tests/stress/policy_measure" "$SCRATCH/usage" \
        "$BUILD/bin/cubby" check --allow /srv/w --deny /srv/w/.git "${@:3}" --stdin | wc -l)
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

# against_stars NAMES LINES: a matcher that backtracks would never finish one of these.
against_stars() {
    measure "$2" 0 --deny-glob '**/a*/**/a*/**/a*/**/*a*a*a*a*b' < <(awk -v names="$1" -v count="$2" 'BEGIN {
        for (line = 0; line < count; line++) {
            for (i = 0; i < names; i++) printf "a/"
            for (i = 0; i < names; i++) printf "aa"
            print ""
        }
    }')
    echo "policy_scale: $2 paths of $1 names, against a pattern of stars: $MS ms of CPU"
}

check_patterns() {
    against_stars 1000 2000
    local short=$MS
    against_stars 100000 20
    [ "$MS" -le $((10 * short)) ] || fail "a pattern's time is not linear in the path"
}

# review COUNT: half of the rules allow, and half deny.
review() {
    local rules
    mapfile -t rules < <(seq $(($1 / 2)) | sed 's,.*,--allow=/a&\n--deny=/a&/d,')
    measure 1 0 "${rules[@]}" <<<x
    echo "policy_scale: $1 rules: $MS ms of CPU"
}

# Quadratic time would make the second a hundred times as long.
check_review() {
    review 6000
    local few=$MS
    review 60000
    [ "$MS" -le $((30 * (few + 1))) ] || fail "the review is not linear in the number of rules"
}

check_memory 1000000
if [ "${1:-quick}" = full ]; then
    check_memory 10000000
    check_linearity
    check_patterns
    check_review
fi
