# Loaded by every test of the command. Each test gets a scratch directory, $SCRATCH, as its working
# directory, with its own runtime directory and home inside. $ROOT is where cubby's root will be.

bats_require_minimum_version 1.5.0

# shellcheck source=tests/support/signal.bash
source "${BASH_SOURCE[0]%/*}/../support/signal.bash"

# Skips the test if tests/bsd-rules/skipped lists it for this system.
skip_unless_it_applies() {
    local systems tests reason name=${BATS_TEST_FILENAME##*/}:$BATS_TEST_DESCRIPTION
    [ -n "${CUBBY_TEST_SYSTEM:-}" ] || return 0
    while read -r systems _ tests _ reason; do
        # shellcheck disable=SC2053 # patterns
        [[ $CUBBY_TEST_SYSTEM != $systems || ${name// /_} != $tests ]] || skip "$reason"
    done <"$CUBBY_TEST_SKIPPED"
}

common_setup() {
    : "${BUILD:=$BATS_TEST_DIRNAME/../../build}"
    SCRATCH=$(mktemp -d /tmp/cubby-test.XXXXXX)
    umask 022
    chmod 755 "$SCRATCH"
    # On macOS, /tmp is a link.
    cd -P "$SCRATCH" || return
    SCRATCH=$PWD
    mkdir -m 700 run home
    # A copy, because other uids may be unable to reach the build directory.
    mkdir bin
    cp "$BUILD/bin/cubby" bin/
    unset TMPDIR XDG_STATE_HOME CUBBY_APP CUBBY_SCOPE CUBBY_PARENT CUBBY_HELD
    export PATH="$SCRATCH/bin:$BUILD/tests/tools:$PATH" XDG_RUNTIME_DIR="$SCRATCH/run"
    export HOME="$SCRATCH/home" ROOT="$SCRATCH/run/cubby"
    own_descendants "$SCRATCH"
    STARTED=()
    DETACHED=() # live servers that are not this shell's children
    skip_unless_it_applies
}

# Prints these process ids and those of all their descendants.
families() {
    local pid
    for pid; do
        is_pid "$pid" || continue
        echo "$pid"
        # shellcheck disable=SC2046 # process ids
        families $(pgrep -P "$pid")
    done
}

common_teardown() {
    # shellcheck disable=SC2046 # process ids
    signal_survivors KILL $(families "${DETACHED[@]}" "${STARTED[@]}")
    cd / || return
    chmod -R u+rwX "$SCRATCH" 2>/dev/null || true
    # A process that is dying, or that has detached, may still make an entry.
    eventually rm -rf "$SCRATCH"
}

setup() { common_setup; }
teardown() { common_teardown; }

# needs_root WHAT
needs_root() {
    [ "$(id -u)" -ne 0 ] || return 0
    [ -z "${CUBBY_TEST_NO_SKIP:-}" ] || return 1
    skip "skipped: needs root for $1"
}

# as_user UID COMMAND...
as_user() {
    setpriv --reuid="$1" --regid="$1" --clear-groups "${@:2}"
}

# Runs a command in the background until the test ends at the latest. Its process id is in $!.
start() {
    "$@" 3>&- &
    STARTED+=($!)
}

# Retries a command until it succeeds. The limit only ends a test that hangs.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || return 1
        sleep 0.02
    done
}

# contains TEXT PART...
contains() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || {
            echo "'$1' lacks '$part'"
            return 1
        }
    done
}

# hold NAME CUBBY_ARGUMENTS...: starts `cubby ARGUMENTS -- CMD` and waits until CMD runs. The
# wrapper's process id is in $!, CMD's is in the file NAME, and CMD ends when `let_go NAME` is called.
hold() {
    # shellcheck disable=SC2016 # for the inner shell
    start cubby "${@:2}" -- sh -c 'echo $$ >"$0"; while [ -e "$0" ]; do sleep 0.02; done' "$1"
    eventually test -s "$1"
}

let_go() {
    rm "$1"
}

is_gone() {
    # "Zl" is a dead main thread whose other threads still have the descriptors.
    [[ ! $(ps -o stat= -p "$1") =~ ^[^Z]|l ]]
}

is_stopped() {
    [[ $(ps -o stat= -p "$1") == T* ]]
}

# Whether the process has become cubby and gone to sleep, with no CMD running.
is_waiting() {
    [[ $(ps -o stat=,comm= -p "$1") == S*[\ /]cubby && -z $(pgrep -P "$1") ]]
}

# state_of KIND NAME
state_of() {
    cubby status --json |
        jq -r --arg kind "$1" --arg name "$2" '.items[] | select(.kind == $kind and .name == $name).state'
}

# has_state KIND NAME STATE
has_state() {
    [ "$(state_of "$1" "$2")" = "$3" ]
}
