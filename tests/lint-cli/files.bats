#!/usr/bin/env bats
# Named files: what is printed, and how files that cannot be analysed are told of.
# shellcheck disable=SC2154 # bats' run sets output and lines

load helpers

@test "a clean or empty file is exit 0 in silence" {
    clean a.c
    : >empty.c
    lint 0 a.c empty.c
    [[ -z $output ]]
    said_nothing
}

@test "a finding is exit 1, in clang's form, with its line quoted" {
    faulty a.c
    lint 1 a.c
    [[ ${lines[0]} == 'a.c:4:12: warning: '*' [cubby-fixed-tmp-path]' ]]
    [[ ${lines[1]} == '    4 |     return open("/tmp/app.log", O_WRONLY | O_CREAT, 0600);' ]]
    [[ ${lines[2]} == '      |            ^' ]]
    said_nothing
}

@test "warnings and notes are where clang-tidy itself puts them, in every version" {
    cat >a.c <<'C'
#include <fcntl.h>
#include <stdio.h>
#define CREATE(path) open(path, O_WRONLY | O_CREAT, 0600)
int f(int id)
{
	char path[64];
	snprintf(path, sizeof(path), "/tmp/app-%d", id);
	return CREATE(path);
}
C
    local major
    for major in $(majors); do
        lint 1 --clang-tidy "clang-tidy-$major" "$PWD/a.c"
        [[ $output == *"a.c:7:"*": note: "* ]]
        diff <(grep '^/' <<<"$output") <("clang-tidy-$major" "--config={Checks: '-*,cubby-*'}" \
            "--load=$BUILD/lib/cubby/cubby-tidy-$major.so" "$PWD/a.c" -- | grep '^/')
    done
}

@test "compiler flags follow --, and options may follow files" {
    faulty_if 'LEVEL == 2' a.c
    lint 0 a.c
    lint 1 a.c -j 1 -- -D LEVEL=2 -Wall -Werror
    found a.c:5
}

@test "C++ files and headers are analysed" {
    faulty a.cpp
    faulty b.h
    lint 1 b.h a.cpp
    found a.cpp:4 b.h:4
}

@test "a file that does not parse is named, and the others are still reported" {
    faulty a.c
    echo 'int broken( {' >b.c
    echo '#include "absent.h" // NOLINT' >c.c
    faulty d.c
    lint 2 a.c b.c c.c d.c
    found a.c:4 d.c:4
    said 'b.c: not fully analysed: it does not compile'
    said 'b.c:1:13: error: '
    said "c.c:1:10: error: 'absent.h' file not found"
}

@test "a missing file, a directory, a FIFO and a file of another kind are exit 2" {
    faulty a.c
    faulty b.inc
    mkdir directory
    mkfifo fifo.c
    lint 2 absent.c directory fifo.c b.inc a.c
    found a.c:4
    said 'absent.c: not fully analysed: No such file or directory'
    said 'directory: not fully analysed: it is a directory'
    said 'fifo.c: not fully analysed: it is not a regular file'
    said 'b.inc: not fully analysed: its name is not that of a C or C++ file'
    lint 1 b.inc -- -x c
}

@test "a header's finding is printed once, in the same order for any -j or order of files" {
    faulty include/shared.h shared
    ln -s include link
    mkdir sub
    { echo '#include "include/shared.h"' && faulty_function a; } >a.c
    { echo '#include "../include/shared.h"' && faulty_function b; } >sub/b.c
    { echo '#include "link/shared.h"' && faulty_function z; } >z.c
    lint 1 -j 1 a.c sub/b.c z.c
    found a.c:4 include/shared.h:4 sub/b.c:4 z.c:4
    local first=$output
    lint 1 -j 4 z.c ./a.c sub/b.c a.c
    [[ $output == "$first" ]]
}

@test "a BOM, CRLF, lone CRs and Latin-1 comments leave lines and columns right" {
    faulty plain.c
    sed 's/$/\r/' plain.c >crlf.c
    tr '\n' '\r' <plain.c >cr.c
    LC_ALL=C sed 's|$| /* d\xe9j\xe0 */|' plain.c >latin.c
    { printf '\xef\xbb\xbf' && faulty_function app | tr -d '\n'; } >bom.c
    lint 1 bom.c cr.c crlf.c latin.c -- -include fcntl.h
    [[ $(grep ': warning: ' <<<"$output" | cut -d' ' -f1 | xargs) == \
        'bom.c:1:26: cr.c:4:12: crlf.c:4:12: latin.c:4:12:' ]]
    [[ $output == *'/* d\xe9j\xe0 */'* && $output != *$'\r'* ]]
}

@test "names with spaces, accents, quotes or a leading dash work" {
    # shellcheck disable=SC2016 # no shell may expand this name
    local names=('-dash.c' '@at.c' 'a b/é "x" $(y).c' "it's: #1.c") name
    for name in "${names[@]}"; do
        faulty "./$name"
    done
    lint 1 "${names[@]/#/./}"
    found "${names[@]/%/:4}"
}

@test "control characters and bytes that are not UTF-8 in names are escaped" {
    faulty $'caf\xe9/h.h' header
    { echo '#include "h.h"' && echo && faulty_function a; } >$'caf\xe9/a.c'
    faulty $'esc\e[2J.c'
    lint 1 $'caf\xe9/a.c' $'esc\e[2J.c'
    found 'caf\xe9/a.c:5' 'caf\xe9/h.h:4' 'esc\x1b[2J.c:4'
}

@test "NOLINT and --disable hide a finding" {
    faulty a.c
    lint 0 --disable cubby-fixed-tmp-path a.c
    lint 1 --disable cubby-check-then-use a.c
    sed -i '4s|$| // NOLINT(cubby-fixed-tmp-path)|' a.c
    lint 0 a.c
}

@test "progress and totals appear on a terminal" {
    need script
    clean a.c
    faulty b.c
    # shellcheck disable=SC2016 # for the shell that script starts
    run -1 env TERM=xterm LINT="$LINT" script -qec '"$LINT" -j 1 a.c b.c' /dev/null </dev/null
    [[ $output == *$'\rcubby-lint: 0/2 files\rcubby-lint: 1/2 files\r\e[K'*$'checked\r\e[Kb.c:4:12: '* ]]
    [[ $output == *'analysed 2 of 2 files: 1 finding'* ]]
}

@test "-j runs that many at once" {
    clean a.c
    clean b.c
    mkfifo meeting
    lint_with_stand_in 0 -j 2 a.c b.c <<'SH'
case $* in
*/a.c*) timeout 60 sh -c 'echo >meeting' ;;
*) timeout 60 cat meeting ;;
esac && confirm
SH
    lint_with_stand_in 0 -j 1 a.c b.c <<'SH'
# Once cubby-lint sleeps, it has started all the jobs that it is going to run at once.
until ps -o stat= -p $PPID | grep -q '^S'; do sleep 0.01; done
[ "$(pgrep -c -P $PPID)" -eq 1 ] && confirm
SH
}
