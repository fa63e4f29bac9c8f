# Shared by command*.bats.
# shellcheck disable=SC2034

load helpers

setup() {
    enter_scratch
    ACTOR=$(tool actor)
    INNER=$(windows_path "$CUBBY")
}

# Lets go of whatever a failed test has left holding.
teardown() {
    touch "$SCRATCH/go"
}

actor() {
    "$WINE" "$ACTOR" "$@"
}

await_file() {
    local tries
    for ((tries = 0; tries < 1500; tries++)); do
        [ ! -e "$1" ] || return 0
        sleep 0.01
    done
    echo "$1 never came" >&2
    return 1
}

# start PROGRAM ARG...: sets STARTED. What it and its descendants print goes to the file "printed".
start() {
    rm -f started go pipe
    mkfifo pipe
    timeout 40 cat pipe >printed 3>&- &
    READER=$!
    "$WINE" "$@" </dev/null >pipe 2>&1 3>&- &
    STARTED=$!
}

# Returns when the started program and all its descendants have ended.
await_all() {
    wait "$READER"
}

kill_started() {
    signal_own KILL "$STARTED"
    wait "$STARTED" || true
}

# news NAME: prints the CUBBY_OWNER_DIED that the next holder of the lock gets.
news() {
    cubby lock "$1" --timeout 20 -- "$ACTOR" variable CUBBY_OWNER_DIED
}

# same_words COMMAND...: COMMAND, given WORDS, must print them as `actor words` does.
same_words() {
    "$@" "${WORDS[@]}" >got
    printf '%s\0' "${WORDS[@]}" | cmp - got
}

# Bats's trap on every command would make this loop slow.
print_random_words() {
    local pieces=("${@:3}") count length
    trap - DEBUG
    RANDOM=$1
    for ((count = 0; count < $2; count++)); do
        for ((length = RANDOM % 8; length > 0; length--)); do
            printf %s "${pieces[RANDOM % ${#pieces[@]}]}"
        done
        printf '\0'
    done
}

# random_words SEED COUNT PIECE...: sets WORDS, each of up to seven pieces.
random_words() {
    mapfile -d '' WORDS < <(print_random_words "$@")
    [ ${#WORDS[@]} -eq "$2" ]
}
