#!/usr/bin/env bats
# A SARIF baseline that a release's cubby-lint wrote still hides its findings from today's.
# baselines/ holds one, with its source file, for each release that changed how they are written.

load ../lint-cli/helpers

# in_each_baseline FUNCTION
in_each_baseline() {
    local directory
    for directory in "$BATS_TEST_DIRNAME"/baselines/*/; do
        cp "$directory"/{findings.c,known.sarif} .
        "$1"
    done
}

findings() {
    jq -c '[.runs[0].results[] | [.ruleId, .locations[0].physicalLocation.region.startLine]] | sort'
}

# Silence under the baseline means something only if today's lint has the findings without it.
hides_the_known() {
    lint 1 --format sarif findings.c
    [ "$(findings <<<"$output")" = "$(findings <known.sarif)" ]
    sed -i '1i /* Every line has moved. */' findings.c
    lint 0 --baseline known.sarif findings.c
    [ -z "$output" ]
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
