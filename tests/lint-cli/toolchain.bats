#!/usr/bin/env bats
# Finding clang-tidy and the plugin, and never calling a run clean when either lets us down.
# shellcheck disable=SC2016,SC2154 # stand-ins expand their own variables; run sets output

load helpers

# install_with MAJOR...: a copy of cubby-lint under ./prefix, with empty files for plugins.
install_with() {
    local major
    mkdir -p prefix/bin prefix/lib/cubby path
    cp "$LINT" prefix/bin
    LINT=$PWD/prefix/bin/cubby-lint
    for major; do
        : >"prefix/lib/cubby/cubby-tidy-$major.so"
    done
    clean a.c
}

# on_path NAME MAJOR: a clang-tidy that records how it was run.
on_path() {
    stand_in "path/$1" <<SH
[ "\$1" != --version ] || { echo 'Vendor LLVM version $2.0.1'; exit; }
echo "\$0 \$*" >ran
confirm
SH
}

# lint_on_path STATUS ARGUMENT...: as lint, with only ./path to search.
lint_on_path() {
    local command=$LINT
    LINT="env" lint "$1" PATH="$PWD/path" "$command" --no-cache "${@:2}"
}

@test "the plugin is found beside the real executable, through a symlink, from anywhere" {
    install_with
    cp "$BUILD/lib/cubby/cubby-tidy-$(majors | tail -n 1).so" prefix/lib/cubby
    ln -s "$LINT" path/linked
    faulty elsewhere/a.c
    cd elsewhere
    LINT=../path/linked lint 1 a.c
    found a.c:4
}

@test "the newest plugin that has a clang-tidy is chosen" {
    install_with 9 14 19 22
    on_path clang-tidy-9 9
    on_path clang-tidy-14 14
    lint_on_path 0 a.c
    grep -q '/clang-tidy-14 .*/cubby-tidy-14.so' ran
    on_path clang-tidy 19
    lint_on_path 0 a.c
    grep -q '/clang-tidy .*/cubby-tidy-19.so' ran
    lint_on_path 0 --clang-tidy clang-tidy-9 a.c
    grep -q '/clang-tidy-9 .*/cubby-tidy-9.so' ran
    lint_on_path 0 --plugin prefix/lib/cubby/cubby-tidy-14.so a.c
    grep -q '/clang-tidy-14 .*/cubby-tidy-14.so' ran
}

@test "a missing plugin is exit 2" {
    install_with
    lint 2 a.c
    said "no plugin in $PWD/prefix/lib/cubby"
    lint 2 --plugin absent.so a.c
    said 'cannot read the plugin absent.so'
}

@test "a missing clang-tidy, or one of another version, is exit 2" {
    install_with 19
    lint_on_path 2 a.c
    said 'install clang-tidy-19'
    on_path clang-tidy 15
    lint_on_path 2 a.c
    said 'is version 15, but'
    lint 2 --clang-tidy ./absent a.c
    said 'no such program'
    lint 2 --clang-tidy true a.c
    said 'names no LLVM version'
}

@test "a plugin that does not load is exit 2" {
    install_with "$(majors | tail -n 1)"
    lint 2 a.c
    said 'a.c: not fully analysed'
    said 'cubby-tidy-'
}

@test "a real plugin in another LLVM is exit 2" {
    local major other=14
    major=$(majors | tail -n 1)
    ((major != 14)) || other=19
    need "clang-tidy-$other"
    clean a.c
    lint 2 --clang-tidy "clang-tidy-$other" --plugin "$BUILD/lib/cubby/cubby-tidy-$major.so" a.c
    said 'a.c: not fully analysed'
}

@test "exit 0 from clang-tidy is not enough: the plugin must confirm each file" {
    clean a.c
    clean b.c
    lint_with_stand_in 2 a.c b.c <<<'case $* in */a.c*) confirm ;; esac'
    said 'b.c: not fully analysed: the plugin'
    [[ $stderr != *a.c:* ]]
}

@test "a clang-tidy that crashes, fails or cannot start is exit 2, with what it said" {
    clean a.c
    lint_with_stand_in 2 a.c <<<'confirm; echo last words >&2; kill -KILL $$'
    said 'died of signal 9'
    said 'last words'
    lint_with_stand_in 2 a.c <<<'confirm; exit 3'
    said 'exited with status 3'
    echo '#!/absent/interpreter' >stand-in
    lint 2 --clang-tidy ./stand-in --plugin any.so a.c
    said 'stand-in: No such file or directory'
}

@test "a plugin that writes no summary, or a broken one, is exit 2" {
    clean a.c
    lint_with_stand_in 2 a.c <<<'confirm; rm "$CUBBY_LINT_SUMMARY"'
    said 'wrote no summary; is it from another release?'
    lint_with_stand_in 2 a.c <<<'confirm; truncate -s -1 "$CUBBY_LINT_SUMMARY"'
    said 'wrote no summary'
}

@test "a check that crashes or is not confirmed fails every file, and says so once" {
    clean a.c
    clean b.c
    clean c.c
    PHASE=PROGRAM lint_with_stand_in 2 ./*.c <<<'confirm; echo last words >&2; kill -KILL $$'
    [[ $stderr == 'cubby-lint: a.c and 2 more: not fully analysed: '*$'(Killed); '*$'\nlast words' ]]
    PHASE=PROGRAM lint_with_stand_in 2 --format sarif ./*.c </dev/null
    said 'did not run'
    holds '.invocations[0].toolExecutionNotifications | length == 3'
}

@test "after a check that crashes, each file's own findings are still reported" {
    clean a.c
    faulty own.c
    own_descendants "$BATS_TEST_TMPDIR"
    echo '[ "$(grep -zc ^S "$CUBBY_LINT_PROGRAM")" = 1 ] ||' "$(signal_parent KILL)" >after-program
    lint_watched 2 a.c own.c
    found own.c:4
    said '(Killed); each file was then checked on its own'
}

@test "a report that is garbled, lost or out of date is exit 2" {
    clean a.c
    lint_with_stand_in 2 a.c <<<'confirm; echo "Diagnostics: [" >"$report"'
    said 'not YAML'
    lint_with_stand_in 2 a.c <<<'confirm; echo "Diagnostics: [1]" >"$report"'
    said 'no name or message'
    lint_with_stand_in 2 a.c <<<'confirm; echo "a.c:1:1: warning: x [cubby-fixed-tmp-path]"'
    said 'lacks its diagnostics'
    lint_with_stand_in 2 a.c <<'SH'
confirm
echo 'Diagnostics: [{DiagnosticName: cubby-fixed-tmp-path,
  DiagnosticMessage: {Message: x, FilePath: a.c, FileOffset: 999}}]' >"$report"
SH
    said 'cannot find offset 999 in a.c'
}

@test "a limit of the analysis is said, and is exit 2 even if its check is disabled" {
    clean a.c
    clean b.c
    lint_reporting 2 --disable cubby-fixed-tmp-path a.c b.c <<YAML
{DiagnosticName: cubby-fixed-tmp-path,
  DiagnosticMessage: {$(remark b.c answer 'analysis limit: too big')}}
YAML
    said 'b.c: not fully analysed: the analysis reached a limit'
    said 'b.c:1:5: error: analysis limit: too big'
    [[ $stderr != *a.c* ]]
    found
}

@test "a caller that ignores SIGCHLD or has closed stdin and stderr gets the same answer" {
    faulty a.c
    awkwardly() { env --ignore-signal=CHLD "$LINT" a.c <&- 2>&-; }
    run -1 awkwardly
    found a.c:4
}

@test "clang-tidy ends when cubby-lint is killed" {
    clean a.c
    : >any.so
    mkfifo alive
    stand_in stand-in <<<'exec >alive; echo started; exec sleep 120'
    "$LINT" --clang-tidy ./stand-in --plugin any.so a.c 3>&- &
    {
        read -r
        signal_own KILL $!
        timeout 60 cat
    } <alive
}
