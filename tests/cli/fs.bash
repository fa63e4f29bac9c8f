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
    done
}

fs() { with_resolver "$RESOLVER" cubby fs --root ws "$@"; }
copy() { with_resolver "$RESOLVER" cubby copy --from ws --to out "$@"; }

# fails STATUS TEXT COMMAND...: it prints nothing, and a message that holds TEXT.
fails() {
    local status=0 output
    output=$("${@:3}" 2>"$SCRATCH/stderr") || status=$?
    echo "${*:3}: $status: $(cat "$SCRATCH/stderr")"
    [ "$status" -eq "$1" ] && [ -z "$output" ] && contains "$(cat "$SCRATCH/stderr")" "$2"
}
