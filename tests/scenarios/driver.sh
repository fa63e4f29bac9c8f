#!/usr/bin/env bash
# Carries out the table's orders with the command. README.md has the protocol.
set -u -o pipefail

# As CMD, under a lock or a turn: answers, and then takes the next order itself.
if [ $# -gt 0 ]; then
    echo "$1${CUBBY_OWNER_DIED:+ owner-died}" >&4
    read -r order
    echo . >&4
    echo "$order"
    case $order in
    finish) exit 0 ;;
    fail) exit 3 ;;
    *) kill $$ ;;
    esac
fi

here() { echo "$PWD"; }

# run_holder ANSWER ARGUMENT...: prints the order that CMD took.
run_holder() { cubby "${@:2}" -- "$0" "$1"; }

add_one() {
    # shellcheck disable=SC2016 # for the inner shell
    cubby lock "$1" -- sh -c 'read -r n <counter; sleep 0.001; echo $((n + 1)) >counter'
}

# hold ANSWER ARGUMENT...
hold() {
    local order status=0

    order=$(run_holder "$@") || status=$?
    case $order:$status in
    :0) echo 'done' ;;
    finish:0 | abandon:143) echo ok ;;
    fail:3) echo failed ;;
    *) return "$status" ;;
    esac
}

count() {
    local turn
    for ((turn = 0; turn < $2; turn++)); do
        add_one "$1" || return
    done
    echo ok
}

# report KIND ARGUMENT...
report() {
    cubby "${@:2}" --json |
        jq -r --arg kind "$1" '[.items[] | select($kind == "" or .kind == $kind) |
            "\(.kind):\(.name):\(.state)"] | join(" ")'
}

# obey_policy VERB DIRECTORY PATH RULE...
obey_policy() {
    local word answer options=()

    for word in "${@:4}"; do
        [[ $word == *-glob=* ]] || word=${word/=/="$(here)"/}
        options+=("--$word")
    done
    case $1 in
    check)
        answer=$(cubby check --allow "$(here)/$2" "${options[@]}" -- "$3") || [ $? -eq 1 ] || return 2
        jq -r '[.decision, .reason // empty] | join(" ")' <<<"$answer"
        ;;
    peek) cubby fs --root "$2" "${options[@]}" read -- "$3" ;;
    touch) cubby fs --root "$2" "${options[@]}" write -- "$3" </dev/null && echo ok ;;
    esac
}

obey() {
    local verb=$1 operands=() options=() command=()

    if [[ $verb =~ ^(check|peek|touch)$ ]]; then
        obey_policy "$@"
        return
    fi
    while shift && [ $# -gt 0 ]; do
        case $1 in
        --) command=("$@") && break ;;
        timeout=* | grace=*) options+=("--${1}ms") ;;
        env=*) options+=("--${1/:/=}") ;;
        key=* | slots=* | server-version=* | cwd=* | clear-env) options+=("--$1") ;;
        shared | activate | force | dry-run) options+=("--$1") ;;
        glob=* | edit | in-place | keep-* | allow-hardlinks | skip-unreadable)
            options+=("--$1")
            ;;
        *) operands+=("$1") ;;
        esac
    done
    case $verb in
    lock) hold held lock "${operands[@]}" "${options[@]}" ;;
    lock-file) hold held lock --file "${operands[@]}" "${options[@]}" ;;
    reset) cubby once --reset "${operands[@]}" "${options[@]}" && echo ok ;;
    once) hold turn once "${operands[@]}" "${options[@]}" ;;
    count) count "${operands[@]}" ;;
    await) cubby flag wait "${operands[@]}" "${options[@]}" && echo ok ;;
    ensure)
        cubby socket ensure "${operands[@]}" "${options[@]}" "${command[@]}" >/dev/null &&
            echo connected
        ;;
    stop) cubby socket stop "${operands[@]}" "${options[@]}" && echo stopped ;;
    log) cubby socket log "${operands[@]}" "${options[@]}" | sed 's,.*/,,' ;;
    runs)
        cubby status --json | jq -r '[.items[] | select(.run) | .kind as $kind | .run |
            "\($kind):\(.version):\(.key):\(.exit_status | select(. >= 0) // "")"] | join(" ")'
        ;;
    read) cubby fs --root "${operands[0]}" read -- "${operands[1]}" ;;
    write)
        printf %s "${operands[2]}" |
            cubby fs --root "${operands[0]}" write "${options[@]}" -- "${operands[1]}" && echo ok
        ;;
    chmod) cubby fs --root "${operands[0]}" chmod -- "${operands[2]}" "${operands[1]}" && echo ok ;;
    find) cubby fs --root "${operands[0]}" find "${options[@]}" -- "${operands[1]}" | sort | xargs ;;
    copy)
        cubby copy --from "${operands[0]}" --to "${operands[0]}" "${options[@]}" -- \
            "${operands[@]:1}" && echo ok
        ;;
    status | clean) report '' "$verb" "${options[@]}" ;;
    doctor) report "${operands[0]}" doctor ;;
    *) echo "no such order: $verb" ;;
    esac
}

# failure STATUS MESSAGE
failure() {
    local code=none path=${2#cubby: }

    [[ ! $2 =~ \((E[A-Z]+)\) ]] || code=${BASH_REMATCH[1]}
    path=${path%%: *}
    [[ $path != *"($code)" ]] || path=
    echo "${code/EWOULDBLOCK/EAGAIN} exit=$1 path=${path##*/}"
}

# shellcheck source=tests/scenarios/wine.bash
[ -z "${WINDOWS_TESTS:-}" ] || source "$WINDOWS_TESTS/../scenarios/wine.bash"

exec 4>&1
while read -r -a words; do
    echo .
    if answer=$(obey "${words[@]}" 2>"message.$$"); then
        cat "message.$$" >&2
        echo "$answer"
    else
        failure $? "$(<"message.$$")"
    fi
done
