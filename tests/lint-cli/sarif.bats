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
    holds '.results | map(.ruleId) == ["cubby-fixed-tmp-path"]'
    holds '.results[0] | (.level | IN("error", "warning")) and .properties.precision == "high"'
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
    lint_reporting 1 --format sarif a.c <<'YAML'
{DiagnosticName: cubby-new, DiagnosticMessage: {Message: "\"{0}\" [a](b) \e"}}
YAML
    holds '.results[0].message.text == "\"{{0}}\" [a\\](b) \\x1b"'
}

@test "a finding's grades become its level and properties, and are no note" {
    clean a.c
    graded() {
        echo "{DiagnosticName: cubby-check-then-use, DiagnosticMessage: {$(remark a.c "$1" x)},
            Notes: [{$(remark a.c "$1" "cubby-lint: severity=$2 precision=$3")}]},"
    }
    { graded int high low && graded answer medium high && graded void low medium; } >report
    lint_reporting 1 --format sarif a.c <report
    holds '.results | map([.level, (.properties | .severity, .precision, ."security-severity")]) ==
        [["error", "high", "low", "7.5"], ["warning", "medium", "high", "5.5"],
         ["note", "low", "medium", "2.5"]]'
    holds '.results | all(has("relatedLocations") | not)'
    holds '.tool.driver.rules | all(.properties | (.tags | index("security")) and
        (.precision | IN("high", "medium", "low")) and (."security-severity" | tonumber > 0))'
    lint_reporting 1 a.c <report
    [[ $output != *note* ]]
}

# The hashes were computed apart, by the rolling hash of src/fingerprints.ts in github/codeql-action.
@test "primaryLocationLineHash is the one that GitHub computes" {
    {
        printf '\xef\xbb\xbffirst\t= 1;\r\n/* é 😀 \xe9 \xf0\x9f\x98 \xed\xa0\x80 */\r \n'
        printf 'a line that is repeated, and is long enough to fill the window thrice;\n%.0s' 1 2 3 4
        printf 'last'
    } >a.c
    local offset
    for offset in 3 15 43 114 185 327; do
        echo "{DiagnosticName: cubby-check-then-use,
            DiagnosticMessage: {Message: x, FilePath: a.c, FileOffset: $offset}},"
    done >report
    lint_reporting 1 --format sarif a.c <report
    holds '[.results[].partialFingerprints.primaryLocationLineHash] == [
        "b1f494df21def39b:1", "a45a059d2f63189:1", "1b3394e2195b0b07:1", "1b3394e2195b0b07:2",
        "1b3394e2195b0b07:3", "58429ecce5a8d0db:1"]'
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
