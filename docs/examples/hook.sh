#!/bin/sh
# A hook that any number of agent sessions may run at once. It adds EVENT to the project's journal
# and keeps a count beside it: two files that must agree, even if a hook is killed between them.
#
#   hook.sh PROJECT EVENT
set -eu

# A terminal, an editor and cron have different environments. With this scope they still meet.
export CUBBY_APP="${CUBBY_APP:-example}" CUBBY_SCOPE=boot

# Makes the two files exist and agree. Like all set-up and repair, it must be safe to repeat.
set_up() {
    mkdir -p "$1/.journal"
    touch "$1/.journal/events"
    wc -l <"$1/.journal/events" | cubby fs --root "$1" write .journal/count
}

record() {
    # Any exit counts as a clean release. Dying tells the next holder that the work is half done.
    trap 'kill $$' EXIT
    if [ -n "${CUBBY_OWNER_DIED:-}" ]; then
        echo "hook.sh: the last hook died; recounting" >&2
        set_up "$1"
    fi
    [ -e "$1/.journal/count" ] || set_up "$1"
    count=$(cat "$1/.journal/count")
    printf '%s\n' "$2" | paste -s -d ' ' - >>"$1/.journal/events"
    echo $((count + 1)) | cubby fs --root "$1" write .journal/count
    trap - EXIT
}

# cubby runs commands, not functions, so the script calls itself for each part.
case $#:${1:-} in
2:--set-up) set_up "$2" ;;
3:--record) record "$2" "$3" ;;
2:*)
    # Keys are compared as bytes, so every session must spell the project alike.
    project=$(CDPATH='' cd -- "$1" && pwd -P)
    # Once in each boot, since a reboot also ends the news of a death.
    cubby once set-up --key "$project" --timeout 1m -- sh "$0" --set-up "$project"
    cubby lock journal --key "$project" --timeout 1m -- sh "$0" --record "$project" "$2"
    ;;
*)
    echo "usage: hook.sh PROJECT EVENT" >&2
    exit 2
    ;;
esac
