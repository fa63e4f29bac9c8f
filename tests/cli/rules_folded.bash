#!/usr/bin/env bash
# Run by rules.bats in a mount namespace, in a directory that holds an NTFS image and an empty ws.
set -euxo pipefail
export LC_ALL=C.UTF-8

lowntfs-3g -o ignore_case image ws
trap 'umount ws' EXIT
mkdir -p ws/keys ws/sub/hooks
echo secret | tee ws/.env ws/keys/a ws/café ws/ключ.pem >ws/open

refused() {
    local status=0
    with_resolver "$resolver" cubby fs --root "${root:-ws}" "$@" </dev/null || status=$?
    [ "$status" -eq 65 ]
}

# The volume does fold: without a rule, each of these reaches the file.
for name in .ENV KEYS/A CAFÉ КЛЮЧ.PEM; do
    [ "$(cubby fs --root ws read "$name")" = secret ]
done
for resolver in kernel enosys; do
    refused --deny "$PWD/ws/.env" read .ENV
    refused --deny "$PWD/ws/Keys/A" mv KEYS moved
    refused --deny-glob café read CAFÉ
    refused --deny-glob 'caf??' read CAFÉ
    refused --deny-glob $'cafe\xcc\x81' read CAFÉ
    refused --deny-glob straße write STRASSE
    refused --deny-glob .git write $'.g\xe2\x80\x8cit'
    refused --deny-glob 'ключ.*' read КЛЮЧ.PEM
    refused --deny-glob '*.[P]EM' read ключ.pem
    refused --deny-glob '*.key' write NEW.KEY
    refused --deny-glob 'Keys/' ls KEYS
    refused --read-only "$PWD/ws/keys" write KEYS/new
    refused --read-only-glob '**/.git/hooks' mv sub .GIT
    refused --read-only-glob A rm -r keys
    root=ws/KEYS refused -q --deny "$PWD/ws/keys/a" read a
    root=. refused --cross-mounts --deny-glob .env read ws/.ENV
done
[ "$(cubby fs --root ws --deny-glob .ENV --deny-glob 'КЛЮЧ*' --deny-glob CAFÉ ls | xargs)" = 'keys open sub' ]
[ "$(cubby fs --root ws --deny-glob .env read OPEN)" = secret ]
[[ $(cubby check --allow "$PWD/ws" --deny-glob .env --on-disk -- .ENV) == *'"deny"'* ]]
