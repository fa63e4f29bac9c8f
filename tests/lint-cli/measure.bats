#!/usr/bin/env bats
# tools/lint-measure, on a repository that each test makes.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's $names; run sets output

load helpers

CLONE=clones/owner/app

commit() {
    git -C "$CLONE" add --all
    git -C "$CLONE" -c user.name=test -c user.email=test@example.com commit --quiet --message "$1"
}

# Two commits. a.c has findings in one(), lines 2-5, and two(), lines 6-9; the second mends one().
repository() {
    need git jq
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    git init --quiet "$CLONE"
    faulty "$CLONE/a.c" one
    faulty_function two >>"$CLONE/a.c"
    printf '#include "config.h"\nint three(void) { return ANSWER; }\n' >"$CLONE/b.c"
    commit bug
    sed -i 's|/tmp/one|/run/one|' "$CLONE/a.c"
    commit fix
}

# table FILTER: writes table.json. The filter starts from a program, and fix(NAME; LINES) makes it a fix.
table() {
    jq -n --arg commit "$(git -C "$CLONE" rev-parse HEAD)" '
        def fix($name; $lines):
            . + {check: "fixed-tmp-path", functions: [{file: "a.c", name: $name, before: $lines, after: $lines}]};
        [{repository: "owner/app", commit: $commit, files: ["a.c", "b.c"],
            headers: {"config.h": ["#define ANSWER 1"]}} | '"$1]" >table.json
}

# measure STATUS ARGUMENT...: runs the script on table.json. Runs of spaces in its output become one.
measure() {
    local expected=$1
    shift
    run --separate-stderr "$TOP/tools/lint-measure" --lint "$LINT" "$@" table.json clones
    ((status == expected)) || fail "lint-measure $* exited $status, not $expected"
    output=$(tr -s ' ' <<<"$output")
}

printed() {
    [[ $output == *"$1"* ]] || fail "stdout lacks: $1"
}

@test "recall tells a fix that is found from one flagged after too, and one missed" {
    repository
    table 'fix("one"; [2, 5]) + {across_files: true}, fix("two"; [6, 9]), fix("none"; [1, 1]),
        fix("one"; [2, 5]) + {check: "check-then-use"}'
    measure 0 recall
    said_nothing
    [[ $(head -n 4 <<<"$output" | cut -d ' ' -f 3-) == $'found\nflagged after too\nmissed\nmissed' ]]
    printed 'fixed-tmp-path 3 commits, 2 flagged, 1 found (33%)'
    printed 'across files 1 commits, 1 flagged, 1 found (100%)'
    printed 'all 4 commits, 2 flagged, 1 found (25%)'
}

@test "noise counts lines, and findings by their labels" {
    repository
    table '., . + {findings: ({file: "a.c", line: 8, check: "fixed-tmp-path", true: (true, false)} | [.])}'
    measure 0 noise
    printed '2 files, 11 lines, 1 findings, 9090.9 per 100,000 lines: 0 true, 0 false, 1 unlabelled'
    printed 'all 6 files, 33 lines, 3 findings, 9090.9 per 100,000 lines: 1 true, 1 false, 1 unlabelled'
}

@test "speed edits a copy, which the next run does not reuse" {
    need clang
    repository
    table .
    measure 0 --work kept speed
    [[ $output =~ all\ clang\ [0-9.]+\ s,\ cold\ [0-9.]+\ s.*after\ one\ edit ]]
    [[ -z $(git -C "$CLONE" status --porcelain) ]]
    measure 0 --work kept noise
    printed '11 lines'
}

@test "what cannot be measured is named, counts as not found, and is exit 2" {
    repository
    table 'fix("one"; [2, 5]) | ., del(.headers), .commit = "1" * 40, .files += ["c.c"], .repository = "owner/gone"'
    measure 2 recall
    said 'before was not fully analysed'
    said 'the clone lacks commit 1111'
    said 'there is no c.c'
    said 'owner/gone is not a Git clone'
    printed 'all 5 commits, 1 flagged, 1 found (20%)'
    printed '4 NOT MEASURED'

    table '., del(.headers)'
    measure 2 noise
    [[ $output != *'all '* ]]
}

@test "parse needs clang and no lint" {
    need clang
    repository
    table .
    LINT=/nonexistent measure 0 parse
    printed parses
    table 'del(.headers)'
    measure 2 parse
    said 'clang rejects tree'
}

@test "a clone's filters and hooks are not run" {
    repository
    echo '*.c filter=mark' >"$CLONE/.gitattributes"
    commit attributes
    git -C "$CLONE" config filter.mark.smudge "touch '$PWD/ran'; cat"
    mkdir -p "$CLONE/.git/hooks"
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >"$CLONE/.git/hooks/post-index-change"
    chmod +x "$CLONE/.git/hooks/post-index-change"
    table .
    measure 0 noise
    [[ ! -e ran ]]
}

@test "a bad table or command line is refused" {
    repository
    table '.flags = ["-fplugin=x.so"]'
    measure 2 noise
    said 'entry 1: flags may only'
    table '.headers = {"../x.h": []}'
    measure 2 noise
    said 'entry 1: headers must'
    table .
    measure 2 recall
    said 'a fix must name its check'
    measure 2 --only other noise
    said 'no entry matches --only'
    measure 2 volume
    said 'unknown mode volume'
}

@test "the tables that ship are well formed, and no fix is both tuned on and held out" {
    need jq
    local data=$TOP/tests/lint-accuracy name
    for name in {tuning,heldout}-{fixes:recall,programs:noise}; do
        jq -e -L "$data" --arg mode "${name#*:}" 'include "measure"; [problems($mode)] == []' \
            "$data/${name%:*}.json" || fail "${name%:*}.json is malformed"
    done
    jq -se 'add | map(.commit) | length == (unique | length)' "$data"/*-fixes.json
}
