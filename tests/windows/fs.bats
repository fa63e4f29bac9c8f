#!/usr/bin/env bats
# cubby fs, cubby copy and cubby check, as they are typed on Windows.

load helpers

setup() {
    enter_scratch
    mkdir w to
    W=$(windows_path w)
}

fs() {
    cubby fs --root "$W" "$@"
}

@test "each verb takes either slash, and content stays binary" {
    fs mkdir -p 'a\b/c'
    printf 'one\r\ntwo\n\032' >content
    fs write 'a\b\café.txt' <content
    fs read 'a/b\CAFÉ.TXT' | cmp - content
    echo edited | fs write --edit 'a\b\café.txt'
    echo again | fs write --in-place 'a\b\café.txt'
    fs mv 'a\b\café.txt' 'a\b\c\moved.txt'
    [ "$(fs read a/b/c/moved.txt)" = again ]
    [ "$(fs ls 'a\b')" = c ]
    [ "$(fs find 'a\b' --glob '*.txt')" = a/b/c/moved.txt ]
    fs chmod 400 'a\b\c\moved.txt'
    [[ $(fs stat 'a\b\c\moved.txt') == 'file 0400 1 '* ]]
    fs rm -r a
    [ -z "$(ls -A w)" ]
}

@test "a refusal has status 65, and is audited" {
    run -65 fs --audit 'audit é.log' read '..\x'
    [[ $output == *"the path leaves ${W//\\//}" ]]
    run -65 fs --audit 'audit é.log' read 'nul.txt'
    [[ $output == *"the name 'nul.txt' is a device on Windows" ]]
    [ "$(jq -r .reason 'audit é.log' | xargs)" = 'escape unportable' ]
}

@test "rules take Windows's paths in any case" {
    mkdir w/Keys
    echo key >w/Keys/a
    run -65 cubby fs --root w --strict --deny "${W^^}\\keys" read 'KEYS\a'
    [[ $output == *'denied by the policy'* ]]
    run -65 fs --read-only-glob keys/ rm 'Keys\a'
    run -2 fs --deny-glob 'Keys\a' read 'Keys\a'
    run -2 fs --deny Keys read 'Keys\a'
    [[ $output == *"such as ${W//\\//}/Keys"* ]]
    run -77 fs --strict --deny 'C:\elsewhere' ls
    [ "$(cubby fs --root "C:\\" --strict --deny "$W\\Keys" ls "${W:3}")" = '' ]
}

@test "a tree is copied, merged and copied again over read-only files" {
    mkdir -p w/tree/sub
    for i in {1..12}; do echo "$i" >"w/tree/sub/$i"; done
    touch -d 2001-02-03 w/tree/sub/1
    fs chmod 444 tree/sub/1
    cubby copy --strict --from "$W" --to to --keep-times tree copy
    echo changed >w/tree/sub/2
    cubby copy --strict --from "$W" --to to --keep-times 'tree\sub' 'copy\sub'
    diff -r w/tree to/copy
    [[ $(cubby fs --root to stat copy/sub/1) == "file 0444 "*" $(date -d 2001-02-03 +%s) copy/sub/1" ]]
    run ! cubby copy --from "$W" --to to --owner 1:1 tree other
    [[ $output == *'(ENOTSUP)'*'cannot be given an owner on Windows'* ]]
}

@test "check answers in Windows's paths, and reads lines that end in CRLF" {
    run -1 cubby check --strict --allow 'C:\w' --deny 'c:/W/.git' --stdin < <(printf '%s\r\n' \
        'a\b' '.GIT\config' 'C:a')
    [ "${lines[0]}" = '{"input":"a\\b","decision":"allow","path":"C:\\w\\a\\b","root":"C:\\w","rel":"a/b"}' ]
    [ "${lines[1]}" = '{"input":".GIT\\config","decision":"deny","path":"C:\\w\\.GIT\\config"}' ]
    [ "${lines[2]}" = '{"input":"C:a","decision":"reject","reason":"escapes"}' ]
    [ "$(cubby check --allow C:/w -- a | jq -r .path)" = 'C:\w\a' ]
}

@test "check spares an honest name with a tilde once it may ask the disk" {
    run -1 cubby check --allow "$W" --deny-glob .git -- 'a~1.txt'
    cubby check --allow "$W" --deny-glob .git --on-disk --verify-roots --strict -- 'a~1.txt'
    cubby check --allow-all --deny-glob .git --on-disk -- "$W\\a~1.txt"
    run -1 cubby check --allow-all --deny "$W" --on-disk -- "$W\\a~1.txt"
}
