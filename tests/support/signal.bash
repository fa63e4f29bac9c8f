# The only kill that scripts use on another process. Bash reaps a child as soon as it ends, so even
# $! may name a stranger by the time that it is used.
#
# A process is ours if it is a running job of this shell, or if it was started after
# `own_descendants` and so has our mark in its environment.

# own_descendants MARK: MARK must be unique to the caller, as its scratch directory is.
# It also exports this file's path, for the shells among those descendants.
own_descendants() {
    SIGNAL_HELPER=$(realpath "${BASH_SOURCE[0]}")
    export SIGNAL_HELPER CUBBY_TEST_OWNER=$1
}

is_pid() {
    [[ $1 =~ ^[1-9][0-9]{0,8}$ && $1 != 1 ]]
}

# A zombie's environment is empty, so a process with the mark is also alive.
has_our_mark() {
    [ -n "${CUBBY_TEST_OWNER:-}" ] || return
    if [ -e /proc/self/environ ]; then
        grep -qszxF "CUBBY_TEST_OWNER=$CUBBY_TEST_OWNER" "/proc/$1/environ"
    else
        [[ "$(ps eww -o command= -p "$1") " == *" CUBBY_TEST_OWNER=$CUBBY_TEST_OWNER "* ]]
    fi
}

refuse_to_signal() {
    echo "refusing to signal '$1', which is not a running process of ours" >&2
    return 1
}

# signal_own SIGNAL PID: fails, having signalled nothing, unless PID is ours and running.
signal_own() {
    local job
    [ $# -eq 2 ] && is_pid "$2" || refuse_to_signal "${*:2}" || return
    job=$(jobs -lr | sed -n "s/^\[\([0-9]*\)\][-+ ] *$2 .*/\1/p")
    if [ -n "$job" ]; then
        # Given a job's number, bash itself skips a process that it has reaped since.
        kill -s "$1" "%$job"
    else
        has_our_mark "$2" || refuse_to_signal "$2" || return
        kill -s "$1" "$2"
    fi
}

# signal_own_group SIGNAL LEADER: the same for a process group, whose leader must have the mark.
signal_own_group() {
    [ $# -eq 2 ] && is_pid "$2" && has_our_mark "$2" || refuse_to_signal "${*:2}" || return
    kill -s "$1" -- "-$2"
}

# signal_survivors SIGNAL PID...: for cleaning up, when any of the processes may have ended.
signal_survivors() {
    local pid
    for pid in "${@:2}"; do
        signal_own "$1" "$pid" 2>/dev/null || true
    done
}
