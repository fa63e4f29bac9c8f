# Adds a release to the command's test helpers. A VERSION is "old", the release, or "new", today's
# build. Each is a command on PATH, as are VERSION-client and VERSION-daemon: the programs that were
# linked against the release, on that version's shared library.

# shellcheck source=tests/cli/common.bash
source "$BATS_TEST_DIRNAME/../cli/common.bash"

# add_version VERSION ITS_BUILD
add_version() {
    local program
    cp "$2/bin/cubby" "bin/$1"
    for program in client daemon; do
        printf '#!/bin/bash\nLD_BIND_NOW=1 LD_LIBRARY_PATH=%q exec %q "$@"\n' \
            "$2/lib" "$PROGRAMS/$program" >"bin/$1-$program"
    done
    chmod +x "bin/$1"-*
}

add_versions() {
    add_version old "${OLD_BUILD:?run tests/compat/run}"
    add_version new "$BUILD"
    export CUBBY_APP=cubby
    declare -gA PID=()
}

setup() {
    common_setup
    add_versions
}

# in_both_directions FUNCTION: calls it with two versions, in both orders, each time on a new root.
in_both_directions() {
    local order
    for order in "old new" "new old"; do
        echo "$1 $order"
        XDG_RUNTIME_DIR=$(mktemp -d "$SCRATCH/run.XXXXXX")
        ROOT=$XDG_RUNTIME_DIR/cubby
        cd "$(mktemp -d "$SCRATCH/work.XXXXXX")" || return
        "$1" "${order% *}" "${order#* }"
    done
}

# asks WHO VERSION KIND NAME: starts a client, which writes the file WHO once it has what it wants.
asks() {
    start "$2-client" hold "$3" "$4" "$1"
    PID[$1]=$!
}

# gets WHO [NEWS]: NEWS is "died" or "clean", of the last holder, or "done", of run-once.
gets() {
    eventually test -s "$1"
    [ $# -eq 1 ] || [ "$(cat "$1")" = "$2" ]
}

# holds WHO VERSION KIND NAME
holds() {
    asks "$@"
    gets "$1"
}

# leaves WHO: fails unless what it held was still intact.
leaves() {
    let_go "$1" && wait "${PID[$1]}"
}

# is_killed WHO
is_killed() {
    local status=0
    signal_own KILL "${PID[$1]}"
    wait "${PID[$1]}" 2>/dev/null || status=$?
    [ "$status" -eq 137 ]
}

# is_waiting WHO FIFO: it sleeps, with this FIFO in the root open.
is_waiting() {
    [[ $(readlink /proc/"${PID[$1]}"/fd/*) == *"$ROOT/$2"* && ! -e $1 ]] &&
        [[ $(ps -o stat= -p "${PID[$1]}") == S* ]]
}

# serves WHO VERSION: starts the release's example daemon, whose socket is named "daemon".
serves() {
    start "$2-daemon" serve
    PID[$1]=$!
    eventually has_state socket daemon live
}

# answers WHO VERSION: a client of that version reaches this server.
answers() {
    [ "$("$2-daemon" ask hello 3>&-)" = "${PID[$1]} hello" ]
}

# items VERSION ARGUMENT...: prints the report of status or clean as KIND:NAME:STATE, sorted.
items() {
    local report
    report=$("$@" --json) || return
    jq -r '[.items[] | "\(.kind):\(.name):\(.state)"] | sort | join(" ")' <<<"$report"
}

# lane VERSION KIND: runs one churning client after another. Each must end by SIGKILL.
lane() {
    while [ -e churning ]; do
        "$1-client" churn "$2" "$1" >>turns 2>>errors
        echo $? >>ends
    done 2>/dev/null
}

# start_lanes VERSION KIND...
start_lanes() {
    local kind
    touch churning witness turns errors ends
    for kind in "${@:2}"; do
        # A shell of its own has neither bats' traps nor errexit, and the clients are meant to die.
        start bash -c "$(declare -f lane)"'; lane "$@"' lane "$1" "$kind"
        LANES+=($!)
    done
}

has_errors_or() {
    [ -s errors ] || "$@"
}

# churn_until COMMAND...
churn_until() {
    eventually has_errors_or "$@"
    rm churning
    wait "${LANES[@]}"
    cat errors
    [ ! -s errors ]
    [ "$(sort -u ends)" = 137 ]
    echo "# $(wc -l <turns) turns, $(wc -l <ends) kills, $(grep -c overlap turns) overlaps" >&3
}

has_kills() {
    [ "$(wc -l <ends)" -ge "$1" ]
}
