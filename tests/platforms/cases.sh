#!/bin/sh
# What the *.cases scripts share. They are POSIX sh, so that busybox runs them in a small guest.
#
# A case is a function named case_NAME. It runs under set -e, in an empty working directory on a
# plain file system, with $place, an empty directory on the file system under test.
#
#   PLATFORM  the name under which `limits` lists this platform
#   DIR       where each $place is made
#   WORK      where each working directory is made
#   CASE      patterns that choose cases; all by default
#   V         1 traces the cases, and shows the output of those that pass too

# shellcheck source=tests/platforms/signal.sh
. "${0%/*}/signal.sh"

fail() {
    echo "$*" >&2
    exit 1
}

# exits STATUS COMMAND...
exits() {
    wanted=$1 got=0
    shift
    "$@" || got=$?
    [ "$got" = "$wanted" ] || fail "exit $got, not $wanted: $*"
}

ok() { exits 0 "$@"; }

# prints TEXT COMMAND...
prints() {
    text=$1
    shift
    ok "$@" >printed
    [ "$(cat printed)" = "$text" ] || fail "printed '$(cat printed)', not '$text': $*"
}

# has PATTERN FILE
has() { grep -Eq "$1" "$2" || fail "no line matches '$1' in: $(cat "$2")"; }

# refuses STATUS PATTERN COMMAND...: the command fails, and its message gives this reason.
refuses() {
    status=$1 reason=$2 got=0
    shift 2
    "$@" 2>said || got=$?
    cat said >&2
    [ "$got" = "$status" ] || fail "exit $got, not $status: $*"
    grep -Eq "$reason" said || fail "the message does not match '$reason': $*"
}

is_empty() { [ -z "$(ls -A "$1")" ] || fail "left in $1: $(ls -AR "$1")"; }

await() {
    tries=0
    until "$@"; do
        [ $((tries += 1)) -lt 100 ] || fail "never true: $*"
        sleep 0.1
    done
}

# hold COMMAND...: starts `COMMAND -- CMD`, and returns once CMD runs. CMD talks through its standard
# input and output, since those reach into any sandbox.
hold() {
    rm -f to-holder from-holder
    mkfifo to-holder from-holder
    # shellcheck disable=SC2016 # expanded by that shell
    "$@" -- sh -c 'echo $$; read -r _' <to-holder >from-holder &
    holder=$!
    exec 8>to-holder
    read -r holder_child <from-holder || {
        wait "$holder" || fail "exit $? before it ran its command: $*"
        fail "exit 0 without running its command: $*"
    }
}

release() {
    echo >&8
    wait "$holder" || fail "the holder's release gave exit $?"
}

kill_holder() {
    kill_own "$holder" "$holder_child" || fail "the holder is not running"
    wait "$holder" 2>/dev/null || :
}

# plain_server adds its pid to the file `servers`.
kill_servers() {
    [ -s servers ] || return 0
    while read -r pid; do kill_own "$pid" 2>/dev/null || :; done <servers
    : >servers
}

run_case() {
    place=$DIR/$1
    mkdir -m 700 "$place" "$WORK/$1"
    cd "$WORK/$1"
    unset TMPDIR XDG_STATE_HOME XDG_RUNTIME_DIR CUBBY_PARENT CUBBY_SCOPE CUBBY_HELD
    export HOME="$place" CUBBY_APP=app CUBBY_TEST_OWNER="$place"
    # Network file systems hold homes; the others hold runtime directories.
    case $PLATFORM in nfs* | 9p*) ;; *) export XDG_RUNTIME_DIR="$place" ;; esac
    trap kill_servers EXIT
    [ "${V:-}" != 1 ] || set -x
    "case_$1"
}

# shellcheck disable=SC2254 # the patterns are meant as such
is_chosen() {
    for pattern in ${CASE:-*}; do
        case $1 in $pattern) return 0 ;; esac
    done
    return 1
}

# Sets $refusal to what `limits` expects of this case here, or to nothing.
# shellcheck disable=SC2254
find_limit() {
    while read -r platforms cases refusal; do
        case $PLATFORM in $platforms) case $1 in $cases) return ;; esac ;; esac
    done <"${0%/*}/limits"
    refusal=
}

# judge CASE STATUS LOG: prints the verdict, and succeeds if it is a pass.
judge() {
    find_limit "$1"
    if [ "$2" = 137 ]; then
        echo "FAIL $PLATFORM $1: killed, or still running after $seconds s"
    elif [ -z "$refusal" ]; then
        [ "$2" != 0 ] || return 0
        echo "FAIL $PLATFORM $1"
    elif [ "$2" = 0 ]; then
        echo "FAIL $PLATFORM $1: it works, yet tests/platforms/limits expects a refusal"
    elif line=$(grep -E -m 1 "$refusal" "$3"); then
        echo "refused as expected, $PLATFORM $1: $line"
        return 0
    else
        echo "FAIL $PLATFORM $1: tests/platforms/limits expects a refusal that matches '$refusal'"
    fi
    return 1
}

# Each case is a process of its own, so that set -e holds in it and a hang ends only that case.
main() {
    if [ $# -eq 1 ]; then
        set -e
        run_case "$1"
        exit
    fi
    set -f
    passed=0 failed=0 seconds=90
    names=$(sed -n 's/^case_\([a-z0-9_]*\)().*/\1/p' "$0")
    for name in $names; do
        is_chosen "$name" || continue
        log=$WORK/$name.log show=${V:-}
        timeout -s KILL "$seconds" sh "$0" "$name" </dev/null >>"$log" 2>&1
        if judge "$name" $? "$log"; then passed=$((passed + 1)); else failed=$((failed + 1)) show=1; fi
        [ "$show" != 1 ] || uniq "$log" | sed 's/^/    /'
    done
    [ $((passed + failed)) -gt 0 ] || fail "$PLATFORM: no case matches '${CASE:-}' among:
$names"
    echo "$PLATFORM: $passed passed, $failed failed"
    [ "$failed" -eq 0 ]
}
