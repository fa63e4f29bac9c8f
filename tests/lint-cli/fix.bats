#!/usr/bin/env bats
# --fix, and fixes in SARIF.
# shellcheck disable=SC2154 # bats' run sets output and stderr

load helpers

# fixable FILE [FUNCTION]: a finding at line 8, whose fix replaces the mode 0666.
fixable() {
    cat >"$1" <<C
#include <stdlib.h>
#include <sys/stat.h>
int ${2:-dump}(void)
{
    char path[] = "/tmp/dump-XXXXXX";
    int fd = mkstemp(path);
    if (fd >= 0)
        fchmod(fd, 0666); /* ${2:-dump} */
    return fd;
}
C
}

# with_fix FILE OLD NEW [FILE OLD NEW]...: a diagnostic at the first OLD, with this fix.
with_fix() {
    echo "{DiagnosticName: cubby-loose-permissions,
        DiagnosticMessage: {$(remark "$1" "$2" "for $3"), Replacements: ["
    while (($# > 0)); do
        echo "{FilePath: \"$PWD/$1\", Offset: $(offset_of "$1" "$2"), Length: ${#2},
            ReplacementText: \"$3\"},"
        shift 3
    done
    echo ']}},'
}

@test "--fix mends the code, says so, and leaves it clean, in every version" {
    local major
    for major in $(majors); do
        fixable a.c
        sed s/0666/0600/ a.c >expected
        lint 0 --clang-tidy "clang-tidy-$major" --fix a.c
        [[ $stderr == "cubby-lint: a.c:8:20: fixed: '0666' is now '0600' [cubby-loose-permissions]" ]]
        cmp a.c expected
        lint 0 --clang-tidy "clang-tidy-$major" --fix a.c
        said_nothing
    done
}

@test "what has no fix is still reported, and without --fix nothing is changed" {
    fixable a.c
    faulty b.c
    lint 1 a.c b.c
    found a.c:8 b.c:4
    grep -q 0666 a.c
    lint 1 --fix a.c b.c
    found b.c:4
}

@test "a finding in the baseline, or of a disabled check, is not fixed" {
    fixable a.c
    "$LINT" --format sarif a.c >known.sarif || :
    fixable b.c other
    lint 0 --fix --disable cubby-loose-permissions a.c b.c
    grep -q 0666 b.c
    lint 0 --fix --baseline known.sarif a.c b.c
    [[ $(grep -l 0666 a.c b.c) == a.c ]]
}

@test "a header that several files include is fixed once, through a symlink too" {
    local mode
    echo '#include "link.h"' >a.c
    echo '#include "real.h"' >b.c
    ln -s real.h link.h
    for mode in --no-cache --per-file; do
        fixable real.h
        lint 0 --fix "$mode" a.c b.c
        [[ $stderr == 'cubby-lint: real.h:8:20: fixed: '* && $stderr != *$'\n'* && -L link.h ]]
    done
}

@test "a file whose name is not UTF-8 is fixed" {
    fixable $'caf\xe9.c'
    lint 0 --fix $'caf\xe9.c'
    grep -q 0600 $'caf\xe9.c'
}

@test "the mode, a BOM, line endings and other bytes are kept" {
    local ending
    fixable plain.c
    for ending in '\r\n' '\r'; do
        { printf '\xef\xbb\xbf/* \xe9 */' && sed -z "s/\n/$ending/g" plain.c && printf '// end'; } >a.c
        LC_ALL=C sed s/0666/0600/ a.c >expected
        chmod 751 a.c
        lint 0 --fix a.c
        said 'a.c:8:20: fixed'
        cmp a.c expected
        [[ $(stat -c %a a.c) == 751 ]]
    done
}

@test "the owner and the ACL are kept" {
    need setfacl
    ((EUID == 0)) || skip 'only root can give a file away'
    echo old | tee a.c >b.c
    chown 1:2 a.c
    setfacl -m u:3:rw a.c || skip 'this file system has no ACLs'
    setfacl -d -m u:4:rw .
    getfacl a.c b.c >before
    lint_reporting 0 --fix a.c b.c < <(with_fix a.c old new && with_fix b.c old new)
    [[ $(cat a.c b.c) == $'new\nnew' ]]
    getfacl a.c b.c | cmp - before
}

@test "a replacement that two fixes share is made once, and of two that overlap one is left whole" {
    echo 'top one two three four' >a.c
    {
        with_fix a.c one 1 a.c top TOP
        with_fix a.c 'two three' 23 a.c top TOP
        with_fix a.c four 4 a.c three 3
    } >report
    lint_reporting 0 --fix a.c <report
    [[ $(<a.c) == 'TOP 1 23 four' ]]
    said 'a.c:1:19: not fixed: its fix overlaps another'
}

@test "a fix that spans files, that lost bytes or that two readers dispute is not offered" {
    echo 'one two three' | tee a.c >b.c
    {
        with_fix a.c one 1 b.c one 1
        with_fix a.c two 'caf\uFFFD'
        with_fix a.c three 3
        with_fix a.c three 3 | sed 's/Text: "3"/Text: "III"/'
    } >report
    lint_reporting 1 --fix a.c b.c <report
    [[ $(cat a.c b.c) == $'one two three\none two three' ]]
}

@test "a file that changed after its parse, or does not compile, is left alone" {
    fixable a.c
    echo 'echo "// edited" >>a.c' >after-program
    lint_watched 2 --fix a.c
    said 'a.c changed during the run'
    grep -q 0666 a.c
    fixable b.c
    echo 'int x = absent;' >>b.c
    lint 2 --fix b.c
    grep -q 0666 b.c
}

@test "a file that cannot be replaced is exit 2, loses nothing, and the others are fixed" {
    echo old | tee a.c b.c >c.c
    ln a.c twin
    chmod 444 b.c
    lint_reporting 2 --fix ./*.c < <(for name in a b c; do with_fix $name.c old new; done)
    said 'a.c: not fixed: it has other hard links'
    said 'b.c: not fixed: it is read-only'
    [[ $(cat a.c b.c c.c | xargs) == 'old old new' ]]
}

@test "a write that fails leaves the file whole, and nothing beside it" {
    { echo old && seq 9000; } >a.c
    cp a.c before
    trap '' XFSZ
    ulimit -f 16
    lint_reporting 2 --fix a.c < <(with_fix a.c old new)
    said 'a.c: not fixed: File too large'
    cmp a.c before
    [[ -z $(find . -name '.cubby*') ]]
}

@test "SARIF has a finding's fix, in UTF-16 columns" {
    printf '/* 😀 */ old;\r\nother;\r\n' >a.c
    lint_reporting 1 --format sarif a.c < <(with_fix a.c old '{new}')
    holds '.results[0].fixes == [{artifactChanges: [{
        artifactLocation: {uri: "a.c", uriBaseId: "SRCROOT"},
        replacements: [{
            deletedRegion: {startLine: 1, startColumn: 10, endLine: 1, endColumn: 13},
            insertedContent: {text: "{new}"}}]}]}]'
    fixable b.c
    lint 1 --format sarif b.c
    holds '[.results[].fixes[].artifactChanges[].replacements[].insertedContent.text] == ["0600"]'
}
