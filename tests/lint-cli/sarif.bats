#!/usr/bin/env bats
# --format sarif. Set SARIF_SCHEMA to a copy of the OASIS schema to validate every log as well.
# shellcheck disable=SC2154 # bats' run sets output

load helpers

sarif() {
    lint "$1" --format sarif "${@:2}"
    jq -e '.version == "2.1.0" and (.runs | length) == 1' <<<"$output"
    if [[ -n ${SARIF_SCHEMA:-} ]]; then
        jsonschema "$SARIF_SCHEMA" <<<"$output"
    fi
}

@test "a clean run has the rules and no results" {
    clean a.c
    sarif 0 a.c
    holds '.results == [] and .invocations[0].executionSuccessful'
    holds '.tool.driver | .name == "cubby-lint" and (.rules | length) == 7'
}

@test "a result has its rule, place and notes" {
    printf '%s\n' '#include <fcntl.h>' '#include <stdio.h>' \
        'int f(int id) { char path[64]; sprintf(path, "/tmp/app-%d", id);' \
        '    return open(path, O_WRONLY | O_CREAT, 0600); }' >a.c
    sarif 1 "$PWD/a.c"
    holds '.tool.driver.rules[.results[0].ruleIndex].id == "cubby-fixed-tmp-path"'
    holds '.results | map(.ruleId, .level) == ["cubby-fixed-tmp-path", "warning"]'
    holds '.results[0].locations[0].physicalLocation == {
        artifactLocation: {uri: "a.c", uriBaseId: "SRCROOT"},
        region: {startLine: 4, startColumn: 12}}'
    holds '.results[0].relatedLocations | any(.physicalLocation.region.startLine == 3)'
    holds '.originalUriBaseIds.SRCROOT.uri | test("^file:///.*/work/$")'
}

@test "URIs are encoded, and relative to the work tree where they can be" {
    faulty 'tree/a b/é:#%.c'
    faulty outside.c
    mkdir tree/.git tree/build
    cd tree/build
    sarif 1 '../a b/é:#%.c' ../../outside.c
    holds '[.results[].locations[0].physicalLocation.artifactLocation] |
        (.[0] | keys == ["uri"] and (.uri | test("^file:///.*/work/outside.c$"))) and
        .[1] == {uri: "a%20b/%C3%A9%3A%23%25.c", uriBaseId: "SRCROOT"}'
}

@test "columns count UTF-16 code units" {
    faulty a.c
    LC_ALL=C sed -i '4s|^|/*é😀\xe9*/|' a.c
    sarif 1 a.c
    holds '.columnKind == "utf16CodeUnits"'
    holds '.results[0].locations[0].physicalLocation.region.startColumn == 20'
}

@test "a message cannot become a placeholder, a link or a control sequence" {
    clean a.c
    : >any.so
    stand_in stand-in <<'SH'
confirm
printf '%s\n' 'Diagnostics: [{DiagnosticName: cubby-new,
  DiagnosticMessage: {Message: "\"{0}\" [a](b) \e"}}]' >"$report"
SH
    sarif 1 --clang-tidy ./stand-in --plugin any.so a.c
    holds '.results[0].message.text == "\"{{0}}\" [a\\](b) \\x1b"'
}

@test "a file that was not analysed is a notification, beside the other results" {
    faulty a.c
    echo 'int broken( {' >b.c
    sarif 2 a.c b.c
    holds '(.results | length) == 1 and .invocations[0].executionSuccessful == false'
    holds '.invocations[0].toolExecutionNotifications |
        map(.level, .locations[0].physicalLocation.artifactLocation.uri) == ["error", "b.c"]'
}

@test "with a baseline, only new results are listed" {
    faulty a.c
    sarif 1 a.c
    echo "$output" >known.sarif
    faulty_function later >>a.c
    sarif 1 --baseline known.sarif a.c
    holds '.results | map(.baselineState, .locations[0].physicalLocation.region.startLine) ==
        ["new", 8]'
}
