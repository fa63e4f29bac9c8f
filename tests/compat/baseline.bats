#!/usr/bin/env bats
# A SARIF baseline that a release's cubby-lint wrote still hides its findings from today's.
# baselines/ holds them, with their sources, for each release that changed how they are written.

load ../lint-cli/helpers

# in_each_baseline FUNCTION
in_each_baseline() {
    local directory
    for directory in "$BATS_TEST_DIRNAME"/baselines/*/; do
        cp "$directory"/{findings.c,known.sarif} .
        "$1"
    done
}

# The check and line of every use. 0.1 had a result for each, where later releases have a note.
uses() {
    jq -c '[.runs[0].results[] | .ruleId as $check |
        .locations[0], (.relatedLocations[]? | select(.message.text | startswith("also used by "))) |
        [$check, .physicalLocation.region.startLine]] | sort'
}

# Silence under the baseline means something only if today's lint has the findings without it.
hides_the_known() {
    lint 1 --format sarif findings.c
    [ "$(uses <<<"$output")" = "$(uses <known.sarif)" ]
    sed -i '1i /* Every line has moved. */' findings.c
    lint 0 --baseline known.sarif findings.c
    [ -z "$output" ]
}

# Each line moves by another amount, and gets other neighbours.
survives_moved_notes() {
    sed -i '/[;{}]$/a /* new */' findings.c
    lint 0 --baseline known.sarif findings.c
    said_nothing
}

shows_the_new() {
    faulty_function added >>findings.c
    lint 1 --baseline known.sarif findings.c
    found "findings.c:$(($(wc -l <findings.c) - 1))"
}

@test "a release's baseline hides every finding that it lists" {
    in_each_baseline hides_the_known
}

@test "a release's baseline hides no new finding" {
    in_each_baseline shows_the_new
}

@test "a release's baseline holds when warnings and their notes move apart" {
    in_each_baseline survives_moved_notes
}

@test "0.1's entry for a later use holds when the first use is removed" {
    cp "$BATS_TEST_DIRNAME"/baselines/0.1-uses/* .
    sed -i '/if (append)/,+1d; /if (how == 0)/,+1d' findings.c
    lint 1 findings.c
    lint 0 --baseline known.sarif findings.c
}

@test "0.1's entries for the later uses of one cause do not hide a pasted copy" {
    cp "$BATS_TEST_DIRNAME"/baselines/0.1-uses/* .
    sed -n '/^int one_resolution/,$ {s/thrice/again/; p}' findings.c >copy
    cat copy >>findings.c
    lint 1 --baseline known.sarif findings.c
    found findings.c:56
}
