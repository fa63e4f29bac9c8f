# What the cubby-lint tests share. Each test runs in an empty directory of its own.
# shellcheck disable=SC2154 # bats' run sets status, output and stderr

bats_require_minimum_version 1.5.0

# shellcheck source=tests/support/signal.bash
source "${BASH_SOURCE[0]%/*}/../support/signal.bash"

setup() {
    TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    BUILD=${BUILD:-$TOP/build}
    LINT=$BUILD/bin/cubby-lint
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

# stand_in FILE <SCRIPT: writes a stand-in for clang-tidy. In SCRIPT, $report is the file to
# export diagnostics to, and "confirm" does what the plugin does when it has analysed a file.
stand_in() {
    mkdir -p "$(dirname "$1")"
    cat - /dev/fd/4 4<&0 >"$1" <<'SCRIPT'
#!/bin/sh
for word; do
    case $word in --export-fixes=*) report=${word#*=} ;; esac
done
confirm() { echo 'cubby-lint: analysed' >&2; }
SCRIPT
    chmod +x "$1"
}

# lint_with_stand_in STATUS ARGUMENT... <SCRIPT
lint_with_stand_in() {
    stand_in stand-in
    : >any.so
    lint "$1" --clang-tidy ./stand-in --plugin any.so "${@:2}"
}
