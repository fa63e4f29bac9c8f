# Loaded by the tests of cubby fs and cubby copy. A test's body is a function that each_resolver runs
# afresh on the kernel's resolver and on the walk, in a directory that holds ws/ and outside/.

load common

RESOLVER=kernel

each_resolver() {
    for RESOLVER in kernel enosys eperm old; do
        echo "resolver: $RESOLVER"
        mkdir -p "$SCRATCH/$RESOLVER"/{ws,outside,out}
        cd "$SCRATCH/$RESOLVER" || return
        echo secret >outside/secret
        "$1"
        [ "$(ls -A outside)" = secret ]
        [ "$(cat outside/secret)" = secret ]
        [ -z "$(find . -name '.cubby-*')" ]
        # macOS and FreeBSD walk under any filter.
        [ -z "${CUBBY_TEST_SYSTEM:-}" ] || break
    done
}

AS=()
fs() { with_resolver "$RESOLVER" "${AS[@]}" cubby fs --root ws "$@"; }
copy() { with_resolver "$RESOLVER" "${AS[@]}" cubby copy --from ws --to out "$@"; }

# user COMMAND...: within it, fs and copy run as uid 61001, which is also in $GROUPS_OF_USER.
user() {
    local AS=(setpriv --reuid=61001 --regid=61001 --groups="${GROUPS_OF_USER:-61001}")
    "$@"
}

# with_own_mounts FUNCTION...: runs it in a shell that has our functions and a mount namespace.
with_own_mounts() {
    SCRATCH=$SCRATCH RESOLVER=$RESOLVER unshare --mount bash -ec "$(declare -f)"'; "$@"' bash "$@"
}

# fails STATUS TEXT COMMAND...: it prints nothing, and a message that holds TEXT.
fails() {
    local status=0 output
    output=$("${@:3}" 2>"$SCRATCH/stderr") || status=$?
    echo "${*:3}: $status: $(cat "$SCRATCH/stderr")"
    [ "$status" -eq "$1" ] && [ -z "$output" ] && contains "$(cat "$SCRATCH/stderr")" "$2"
}
