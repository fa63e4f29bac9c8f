#!/usr/bin/env bats
# The two phases: which files are checked together, and what passes from one phase to the other.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # stand-ins expand their own variables

load helpers

@test "files are checked as one program, and with --per-file each on its own" {
    two_files
    faulty own.c
    lint 1 use.c own.c name.c
    found own.c:4 use.c:5
    [[ $output == *$'\nname.c:1:'*': note: '* ]]
    lint 1 --per-file use.c own.c name.c
    found own.c:4
    lint 0 use.c
}

@test "a file that does not compile is exit 2, and the others are still checked together" {
    two_files
    echo 'int broken( {' >other.c
    lint 2 name.c other.c use.c
    found use.c:5
    said 'other.c: not fully analysed: it does not compile'
    [[ $stderr != *use.c* ]]
}

@test "files that are built twice, as libtool does, still make one program with one finding" {
    two_files
    database 'cc -fPIC -DPIC -c '{name,use}.c 'cc -c '{name,use}.c
    lint 1 -p .
    found use.c:5
}

@test "NOLINT on a finding's line holds when its cause is in another file" {
    two_files
    sed -i '5s|$| // NOLINT(cubby-fixed-tmp-path)|' use.c
    lint 0 name.c use.c
}

@test "with --per-file too, a header's finding is printed once" {
    faulty shared.h
    echo '#include "shared.h"' | tee a.c >b.c
    lint 1 --per-file a.c b.c
    found shared.h:4
}

@test "summaries are handed over in the order of their files, however the jobs end" {
    touch c.c a.c b.c
    PHASE=PROGRAM lint_with_stand_in 0 -j 3 c.c a.c b.c <<'SH'
cut -z -c2- "$CUBBY_LINT_PROGRAM" | xargs -0 cat | tr -s '\0' '\n' >order && confirm
SH
    [[ $(xargs -n 1 basename <order | xargs) == 'a.c b.c c.c' ]]
}

@test "more files than descriptors make one program" {
    touch {1..80}.c
    ulimit -n 40
    PHASE=PROGRAM lint_with_stand_in 0 -j 2 ./*.c <<'SH'
[ "$(grep -zc '^S' "$CUBBY_LINT_PROGRAM")" = 80 ] && confirm
SH
}

@test "the phases' variables are not inherited from the caller" {
    faulty a.c
    CUBBY_LINT_SUMMARY=$PWD/summary CUBBY_LINT_PROGRAM=$PWD/absent lint 1 a.c
    found a.c:4
    [[ ! -e summary ]]
}

@test "a file that is edited between the phases, or after them, is exit 2 with no misplaced finding" {
    local phase
    for phase in summary program; do
        faulty a.h header
        echo '#include "a.h"' >a.c
        faulty b.c
        echo 'sed -i "1i // new" a.h' >"after-$phase"
        lint_watched 2 a.c b.c
        said 'a.c: not fully analysed: a.h changed during the run; run again'
        found b.c:4
        rm "after-$phase"
    done
}

@test "the temporary directory is private, and goes when the run ends or is interrupted" {
    clean a.c
    mkdir temp
    export TMPDIR=$PWD/temp
    lint_with_stand_in 0 a.c <<<'[ "$(stat -c %a temp/*)" = 700 ] && confirm'
    [[ -z $(ls -A temp) ]]
    own_descendants "$BATS_TEST_TMPDIR"
    PHASE=PROGRAM lint_with_stand_in 143 a.c <<<"$(signal_parent TERM); exec sleep 120"
    [[ -z $(ls -A temp) ]]
}

@test "an unusable TMPDIR is said, and the run goes on" {
    faulty a.c
    with_tmpdir() { TMPDIR=$PWD/absent "$LINT" a.c; }
    run -1 --separate-stderr with_tmpdir
    found a.c:4
    said "cannot make a temporary directory in $PWD/absent"
}
