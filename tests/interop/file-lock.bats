#!/usr/bin/env bats
# One lock file across cubby's languages, flock(1) and Python's filelock.

load helpers

TOOLS=(flock filelock command python node)

# words_under TOOL SECONDS: leaves in WORDS what runs a command under the lock, or exits with 75.
words_under() {
    case $1 in
    flock) WORDS=(flock -E 75 -w "$2" data) ;;
    command) WORDS=(cubby lock --file data --timeout "$2" --) ;;
    node) words_for under mjs && WORDS+=("$2") ;;
    *) words_for under py && WORDS+=("$1" "$2") ;;
    esac
}

@test "each tool keeps every other out, and then lets it in" {
    local holder other outer

    for holder in "${TOOLS[@]}"; do
        words_under "$holder" 0
        outer=("${WORDS[@]}")
        for other in "${TOOLS[@]}"; do
            echo "$other under $holder"
            words_under "$other" 0
            # shellcheck disable=SC2016 # for the inner shell
            run -0 "${outer[@]}" sh -c '"$@" 2>/dev/null; echo $?' sh "${WORDS[@]}" true
            [ "$output" = 75 ]
        done
    done
}

@test "together they lose no update" {
    local tool pid lanes=()

    echo 0 >counter
    for tool in "${TOOLS[@]}"; do
        words_under "$tool" 120
        for _ in 1 2 3 4; do
            # shellcheck disable=SC2016 # for the inner shell
            "${WORDS[@]}" sh -c 'read -r n <counter; sleep 0.05; echo $((n + 1)) >counter' 3>&- &
            lanes+=($!)
        done
    done
    for pid in "${lanes[@]}"; do
        wait "$pid"
    done
    [ "$(<counter)" -eq 20 ]
}
