# bash completion for cubby. It never runs cubby, which would make a root.

# Prints what may follow the option $1: "files", "directories", "scope" or "text". Fails for a switch.
_cubby_value_of() {
    case $1 in
    --audit | --deny | --read-only | --file) echo files ;;
    --parent | --root | --from | --to | --allow | --base | --cwd) echo directories ;;
    --scope) echo scope ;;
    -a | --app | --key | --timeout | --sha256 | -m | --mode | --*-glob | --max-*) echo text ;;
    --server-version | --env | --grace | --glob | --owner | --slots | --busy-exit) echo text ;;
    *) return 1 ;;
    esac
}

# _cubby_options COMMAND OPERATION
_cubby_options() {
    local rules='--allow --deny --deny-glob --read-only --read-only-glob --follow-allowed'
    local confined="$rules --audit --cross-mounts --portable-names"

    echo -a --app --scope --parent --strict -q --quiet -h --help -V --version
    case $1 in
    lock) echo --key --timeout --busy-exit --nowait --shared --slots --file ;;
    once) echo --key --timeout --busy-exit --reset ;;
    flag | socket) echo --key ;;
    spill) echo --key --remove ;;
    status | doctor) echo --json ;;
    clean) echo --json --dry-run --force ;;
    fs) echo "$confined" --root --follow-symlinks ;;
    copy)
        echo "$confined" --from --to --skip-unsafe -n --no-replace --no-sync
        echo --max-bytes --max-entries --max-depth
        echo --skip-unreadable --keep-links --allow-hardlinks --keep-times --owner
        ;;
    check) echo "$rules" --allow-all --write --on-disk --base --verify-roots --stdin -0 --null ;;
    esac
    case "$1 $2" in
    'flag wait') echo --timeout --busy-exit ;;
    'socket ensure')
        echo --timeout --busy-exit --activate --server-version --cwd --env --clear-env
        ;;
    'socket stop') echo --timeout --busy-exit --grace ;;
    'fs read') echo --sha256 --max-bytes ;;
    'fs write') echo -m --mode -n --no-replace --no-sync --max-bytes --edit --in-place ;;
    'fs find') echo -l --long --json --glob ;;
    'fs ls') echo -l --long --json ;;
    'fs stat' | 'fs readlink') echo --json ;;
    'fs mkdir') echo -p --parents -m --mode ;;
    'fs rm') echo -r --recursive ;;
    'fs mv') echo -n --no-replace ;;
    esac
}

# Offers what compgen makes of its arguments, for the word $current.
_cubby_offer() {
    local match
    while IFS= read -r match; do
        COMPREPLY+=("$match")
    done < <(compgen "$@" -- "$current")
}

# compopt fails outside a completion, and bash 3 lacks it.
_cubby_offer_files() {
    compopt -o filenames 2>/dev/null
    _cubby_offer "$1"
}

# _cubby_after_dashes COMMAND INDEX, where INDEX is that of the word after "--".
_cubby_after_dashes() {
    case $1 in
    lock | once | socket | spill)
        if declare -F _command_offset >/dev/null; then
            _command_offset "$2"
        elif ((COMP_CWORD == $2)); then
            _cubby_offer_files -c
        else
            _cubby_offer_files -f
        fi
        ;;
    check) _cubby_offer_files -f ;;
    esac
}

_cubby() {
    local current=${COMP_WORDS[COMP_CWORD]} command='' operation='' value='' word i
    COMPREPLY=()

    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ -n $value ]]; then
            # bash splits --scope=boot into three words.
            [[ $word == = ]] || value=
        elif [[ $word == [:=] ]]; then
            # It splits the value a:b too.
            value=text
        elif [[ $word == -- && -n $command ]]; then
            _cubby_after_dashes "$command" $((i + 1))
            return
        elif [[ $word == -* ]]; then
            value=$(_cubby_value_of "$word")
        elif [[ -z $command ]]; then
            command=$word
        else
            operation=${operation:-$word}
        fi
    done
    [[ $current != = ]] || current=

    case $value in
    files) _cubby_offer_files -f ;;
    directories) _cubby_offer_files -d ;;
    scope) _cubby_offer -W 'auto boot persistent' ;;
    esac
    [[ -z $value ]] || return 0

    case $command:$operation:$current in
    *:*:-*) _cubby_offer -W "$(_cubby_options "$command" "$operation")" ;;
    ::*) _cubby_offer -W 'path lock flag socket once spill status doctor clean fs copy check' ;;
    flag::*) _cubby_offer -W 'set test clear wait' ;;
    socket::*) _cubby_offer -W 'path ensure stop log' ;;
    fs::*) _cubby_offer -W 'read write ls find stat readlink mkdir chmod rm rmdir mv' ;;
    esac
}

complete -F _cubby cubby
