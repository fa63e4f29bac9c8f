#!/usr/bin/env bats
# --baseline, and the hook and CI script that the manual builds on it.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own PATH; run sets output

load helpers

record() {
    lint 1 --format sarif "$@"
    echo "$output" >known.sarif
}

# The script in docs/lint.md whose second line starts with these words.
documented() {
    echo '#!/bin/sh'
    sed -n "/^# $1/,/^\`\`\`/p" "$TOP/docs/lint.md" | sed '$d'
}

@test "known findings stay hidden when lines move, are indented or change their endings" {
    faulty a.c one
    faulty_function two >>a.c
    record a.c
    lint 0 --baseline known.sarif a.c
    [[ -z $output ]]
    { printf '// new\n\n#include <fcntl.h>\n' && faulty_function two && faulty_function one; } |
        sed 's/^    /\t/; s/, /,/g; s/$/\r/' >a.c
    lint 0 --baseline known.sarif a.c
}

@test "a new finding is shown, even where a mended one stood" {
    faulty a.c old
    record a.c
    faulty a.c new
    lint 1 --baseline known.sarif a.c
    found a.c:4
}

@test "the same line in another file is new" {
    faulty a.c
    record a.c
    cp a.c b.c
    lint 1 --baseline known.sarif b.c
    found b.c:4
}

@test "of two identical lines, the copy is the one that is new" {
    faulty a.c
    record a.c
    sed -i '1a int copy(int skip) {\n    if (skip) return -1;\n'"$(sed -n 4p a.c)"'\n}' a.c
    lint 1 --baseline known.sarif a.c
    found a.c:4
}

# one_cause: a.c has one finding, at line 7, with another use at line 9.
one_cause() {
    cat >a.c <<'C'
#include <fcntl.h>
#include <stdio.h>
int f(int id, int append)
{
    char path[64]; sprintf(path, "/tmp/app-%d", id);
    if (append)
        return open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    puts("afresh");
    return creat(path, 0600);
}
C
}

@test "a finding stays known when the lines of its notes are edited, or move to another file" {
    two_files
    record name.c use.c
    holds '.results[0].relatedLocations | any(.physicalLocation.artifactLocation.uri == "name.c")'
    printf '%s\n' 'static const char *pick(void) { return "/tmp/other.log"; }' \
        'const char *log_name(void) { return pick(); }' >moved.c
    lint 1 moved.c use.c
    lint 0 --baseline known.sarif moved.c use.c
}

@test "a finding stays known when one of its uses is removed, but not when all are rewritten" {
    one_cause
    record a.c
    holds '.results | length == 1'
    sed -i '6,7d' a.c
    lint 1 a.c
    lint 0 --baseline known.sarif a.c
    sed -i 's/creat(path, 0600)/creat(path, 0400)/' a.c
    lint 1 --baseline known.sarif a.c
}

@test "a baseline holds in another checkout and from a subdirectory" {
    faulty first/src/a.c
    mkdir first/.git
    (cd first && record src/a.c)
    mv first second
    cd second/src
    lint 0 --baseline ../known.sarif a.c
}

@test "a baseline never hides a file that was not analysed" {
    echo 'int broken( {' >a.c
    lint 2 --format sarif a.c
    echo "$output" >known.sarif
    lint 2 --baseline known.sarif a.c
}

@test "a baseline that is missing, damaged or another tool's is exit 2" {
    faulty a.c
    lint 2 --baseline known.sarif a.c
    said 'known.sarif: No such file or directory'
    record a.c
    head -c 100 known.sarif >bad.sarif
    lint 2 --baseline bad.sarif a.c
    said 'not valid JSON'
    jq '.runs[0].tool.driver.name = "other"' known.sarif >bad.sarif
    lint 2 --baseline bad.sarif a.c
    said 'no SARIF run of cubby-lint'
    jq 'del(.runs[0].results[0].partialFingerprints)' known.sarif >bad.sarif
    lint 2 --baseline bad.sarif a.c
    said 'lacks its fingerprints'
}

install_hook() {
    export PATH=$BUILD/bin:$PATH GIT_CONFIG_GLOBAL=/dev/null
    git init -q .
    documented 'Refuse a commit' >.git/hooks/pre-commit
    chmod +x .git/hooks/pre-commit
    mkdir build
}

commit() {
    git add "$@" && git -c user.name=test -c user.email=test@localhost commit -qm test
}

@test "the manual's pre-commit hook stops a new finding, and only that" {
    need git
    install_hook
    faulty a.c
    database 'cc -c a.c'
    mv compile_commands.json build
    record -p build
    mv known.sarif cubby-lint.sarif
    commit cubby-lint.sarif
    commit a.c
    faulty 'new é.c'
    run -1 commit 'new é.c'
    found 'new é.c:4'
    clean 'new é.c'
    run -1 commit a.c
    [[ $output == *'unstaged changes'* ]]
    commit 'new é.c'
}

@test "the manual's pre-commit hook sees the whole program, as the baseline did" {
    need git
    install_hook
    two_files
    echo 'const char *log_name(void) { return "app.log"; }' >safe.c
    database 'cc -c name.c' 'cc -c use.c'
    mv compile_commands.json build
    mv name.c unsafe.c
    mv safe.c name.c
    "$LINT" -p build --format sarif >cubby-lint.sarif
    faulty unused.h
    commit name.c use.c unused.h cubby-lint.sarif
    mv unsafe.c name.c
    run -1 commit name.c
    found use.c:5
}

@test "the manual's CI script fails on a new finding, and leaves a report" {
    need cmake
    export PATH=$BUILD/bin:$PATH CFLAGS='' LDFLAGS=''
    documented 'Fail the job' >ci.sh
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(p C)' 'add_library(p a.c)' \
        >CMakeLists.txt
    faulty a.c
    record a.c
    mv known.sarif cubby-lint.sarif
    sh ci.sh
    faulty_function later >>a.c
    run -1 sh ci.sh
    output=$(<build/new.sarif) holds '(.results | length) == 1'
}
