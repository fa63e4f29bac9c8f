#!/bin/sh
# Moves files into and out of a directory that a sandbox can change, even while it runs.
# A plain cp would follow a link that the sandbox left there, and read or write the host's files.
#
#   transfer.sh stage BOX INPUTS       copies the directory INPUTS to BOX/in, and empties BOX/out
#   transfer.sh collect BOX RESULTS    copies BOX/out to the new directory RESULTS
set -eu

# stage BOX INPUTS
stage() {
    cubby fs --root "$1" rm -r ready in out
    cubby copy --from "$2" --to "$1" --no-replace . in
    cubby fs --root "$1" mkdir out
    # This appears last and whole, so the sandbox can wait for it.
    date -u | cubby fs --root "$1" write ready
}

# collect BOX RESULTS
collect() {
    # Links, special files and hard links are named and left behind. Too much output copies nothing.
    cubby copy --from "$1" --to "$(dirname -- "$2")" --no-replace --skip-unsafe \
        --max-bytes 100M --max-entries 10000 -- out "$(basename -- "$2")"
}

case $#:${1:-} in
3:stage) stage "$2" "$3" ;;
3:collect) collect "$2" "$3" ;;
*)
    echo "usage: transfer.sh stage BOX INPUTS | transfer.sh collect BOX RESULTS" >&2
    exit 2
    ;;
esac
