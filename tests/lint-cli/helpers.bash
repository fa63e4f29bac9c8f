# What the cubby-lint tests share. Each test runs in an empty directory of its own.
# shellcheck disable=SC2154 # bats' run sets status, output and stderr

bats_require_minimum_version 1.5.0

# shellcheck source=tests/support/signal.bash
source "${BASH_SOURCE[0]%/*}/../support/signal.bash"

setup() {
    TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    BUILD=${BUILD:-$TOP/build}
    LINT=$BUILD/bin/cubby-lint
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache HOME=$BATS_TEST_TMPDIR/home
    mkdir "$BATS_TEST_TMPDIR/work"
    cd -P "$BATS_TEST_TMPDIR/work" || return
}

# need PROGRAM...: skips the test without them, or fails it where nothing may be skipped.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null && continue
        [[ ${CUBBY_TEST_NO_SKIP:-} != 1 ]] || fail "$program is not installed"
        skip "$program is not installed"
    done
}

fail() {
    printf '%s\n--- stdout\n%s\n--- stderr\n%s\n' "$1" "${output:-}" "${stderr:-}" >&2
    return 1
}

# lint STATUS ARGUMENT...: runs cubby-lint, which must exit with STATUS.
lint() {
    local expected=$1
    shift
    run --separate-stderr "$LINT" "$@"
    ((status == expected)) || fail "cubby-lint $* exited $status, not $expected"
}

said() {
    [[ $stderr == *"$1"* ]] || fail "stderr lacks: $1"
}

said_nothing() {
    [[ -z $stderr ]] || fail "stderr is not empty"
}

# found FILE:LINE...: exactly these findings were printed, in this order.
found() {
    local actual
    actual=$(sed -n 's/^\([^ ].*:[0-9]*\):[0-9]*: warning: .* \[cubby-[a-z-]*\]$/\1/p' <<<"$output")
    [[ $actual == "$(printf '%s\n' "$@")" ]] || fail "expected findings at: $*"
}

# holds FILTER: the jq filter is true of the run in the SARIF log that was printed.
holds() {
    jq -e ".runs[0] | $1" <<<"$output" >/dev/null || fail "not true: $1"
}

# faulty_function NAME: four lines, with a finding on the third at column 12.
faulty_function() {
    printf 'int %s(void)\n{\n    return open("/tmp/%s.log", O_WRONLY | O_CREAT, 0600);\n}\n' "$1" "$1"
}

# faulty FILE [FUNCTION]: writes a file with one finding, at line 4.
faulty() {
    mkdir -p -- "$(dirname -- "$1")"
    { echo '#include <fcntl.h>' && faulty_function "${2:-app}"; } >"$1"
}

# faulty_if CONDITION FILE: the finding, at line 5, is there only under a preprocessor condition.
faulty_if() {
    { printf '#include <fcntl.h>\n#if %s\n' "$1" && faulty_function app && echo '#endif'; } >"$2"
}

clean() {
    echo 'int answer(void) { return 42; }' >"$1"
}

# database COMMAND...: writes compile_commands.json. The file is each command's last word.
database() {
    jq -n --arg here "$PWD" \
        '$ARGS.positional | map({directory: $here, command: ., file: (split(" ") | last)})' \
        --args "$@" >compile_commands.json
}

# The major versions for which there are both a plugin and a clang-tidy, oldest first.
majors() {
    local plugin major
    for plugin in "$BUILD"/lib/cubby/cubby-tidy-*.so; do
        major=${plugin##*-}
        if command -v "clang-tidy-${major%.so}" >/dev/null; then
            echo "${major%.so}"
        fi
    done
}

# stand_in FILE [PHASE] <SCRIPT: writes a stand-in for clang-tidy that runs SCRIPT in one phase,
# SUMMARY (the default) or PROGRAM, and succeeds in the other. In SCRIPT, $report is the file to
# export diagnostics to, and "confirm" does what the plugin does when it has done its work.
stand_in() {
    mkdir -p "$(dirname "$1")"
    cat - /dev/fd/4 4<&0 >"$1" <<SCRIPT
#!/bin/sh
for word; do
    case \$word in
    --export-fixes=*) report=\${word#*=} ;;
    /*) source=\$word ;;
    esac
done
confirm() {
    [ -z "\$CUBBY_LINT_SUMMARY" ] || printf '%s\\0\\0' "\$source" >"\$CUBBY_LINT_SUMMARY"
    printf '%s\\n' 'clang Invocation:' ' /usr/include' 'End of search list.' >&2
    echo 'cubby-lint: analysed' >&2
}
[ "\$1" = --version ] || [ -n "\$CUBBY_LINT_${2:-SUMMARY}" ] || { confirm; exit; }
SCRIPT
    chmod +x "$1"
}

# signal_parent SIGNAL: prints the line with which a script does that, after own_descendants.
signal_parent() {
    # shellcheck disable=SC2016 # the script expands them
    printf 'bash -c %s %s "$PPID"\n' \''source "$SIGNAL_HELPER"; signal_own "$0" "$1"'\' "$1"
}

# lint_with_stand_in STATUS ARGUMENT... <SCRIPT. PHASE in the environment is as for stand_in.
lint_with_stand_in() {
    stand_in stand-in "${PHASE:-}"
    : >any.so
    lint "$1" --no-cache --clang-tidy ./stand-in --plugin any.so "${@:2}"
}

# Has lint_watched run the real clang-tidy through a script that lists the files that it parses, and
# afterwards runs ./after-summary or ./after-program, if there is one.
watch_tidy() {
    local major
    major=$(majors | tail -n 1)
    WATCHED=(--clang-tidy "$BATS_TEST_TMPDIR/watched")
    WATCHED+=(--plugin "$BUILD/lib/cubby/cubby-tidy-$major.so")
    cat >"$BATS_TEST_TMPDIR/watched" <<SCRIPT
#!/bin/sh
phase=program
for word; do
    case \${CUBBY_LINT_SUMMARY:+\$word} in
    /*) phase=summary && echo "\${word##*/}" >>'$BATS_TEST_TMPDIR/parsed' ;;
    esac
done
clang-tidy-$major "\$@"
status=\$?
[ ! -e "after-\$phase" ] || sh "after-\$phase"
exit \$status
SCRIPT
    chmod +x "$BATS_TEST_TMPDIR/watched"
}

lint_watched() {
    [[ -e $BATS_TEST_TMPDIR/watched ]] || watch_tidy
    : >"$BATS_TEST_TMPDIR/parsed"
    lint "$1" "${WATCHED[@]}" "${@:2}"
}

# parsed NAME...: the last lint_watched parsed exactly these files.
parsed() {
    local actual
    actual=$(sort "$BATS_TEST_TMPDIR/parsed" | xargs)
    [[ $actual == "$*" ]] || fail "parsed '$actual', not '$*'"
}

# two_files: use.c has a finding at line 5, but only together with name.c.
two_files() {
    echo 'const char *log_name(void) { return "/tmp/app.log"; }' >name.c
    printf '%s\n' '#include <fcntl.h>' 'const char *log_name(void);' 'int start(void)' '{' \
        '    return open(log_name(), O_WRONLY | O_CREAT, 0600);' '}' >use.c
}

# offset_of FILE TEXT: the byte at which TEXT first occurs.
offset_of() {
    LC_ALL=C grep -aboF -m 1 -- "$2" "$1" | sed -n '1s/:.*//p'
}

# remark FILE TEXT MESSAGE: the members of a message in clang-tidy's report, at TEXT in FILE.
remark() {
    echo "Message: \"$3\", FilePath: \"$PWD/$1\", FileOffset: $(offset_of "$1" "$2")"
}

# lint_reporting STATUS ARGUMENT... <DIAGNOSTICS: the first check reports these, in YAML, and any
# later one nothing.
lint_reporting() {
    echo "Diagnostics: [$(cat)]" >"$BATS_TEST_TMPDIR/report"
    PHASE=PROGRAM lint_with_stand_in "$@" <<SH
cat '$BATS_TEST_TMPDIR/report' >"\$report" && : >'$BATS_TEST_TMPDIR/report' && confirm
SH
}
