#!/bin/sh
# worker.c in shell. It must lead a process group, all of which dies with it.
set -eu

# update GROUP_TO_KILL
if [ "$1" = update ]; then
    if [ -n "${CUBBY_OWNER_DIED:-}" ]; then number=$(wc -l <ledger); else read -r number <counter; fi
    sleep 0.001
    echo "$((number + 1)) sh" >>ledger
    [ -z "$2" ] || bash -c 'source "$SIGNAL_HELPER"; signal_own_group KILL "$0"' "$2"
    echo "$((number + 1))" 1<>counter
    exit
fi

turn=1
while :; do
    group=
    [ "$turn" -ne "$2" ] || group=$$
    if [ "$1" = locked ]; then
        cubby lock ledger -- "$0" update "$group"
    else
        CUBBY_OWNER_DIED=1 "$0" update "$group"
    fi
    [ "$turn" -ne 1 ] || echo $$
    turn=$((turn + 1))
    sleep 0.005
done
