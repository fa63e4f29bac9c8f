#!/usr/bin/env bats
# Patterns, read-only rules and --follow-allowed, in cubby check, cubby fs and cubby copy.

load fs

# decisions OPTION... -- PATH...
decisions() {
    cubby check "$@" | jq -r .decision | xargs
}

# needs_linux WHAT
needs_linux() {
    [[ $(uname -s) == Linux && -z ${BSD_RULES_SYSTEM:-} ]] || skip "skipped: needs Linux for $1"
}

@test "check applies patterns, and read-only rules with --write" {
    local rules=(--allow /w --deny-glob .env --read-only /w/docs --read-only-glob '*.lock')
    [ "$(decisions "${rules[@]}" -- a/.env .env/x .ENV docs/a a.lock)" = 'deny deny allow allow allow' ]
    [ "$(decisions "${rules[@]}" --write -- a/.env docs/a a.lock docsx)" = 'deny deny deny allow' ]
    run -1 cubby check "${rules[@]}" --write -- docs/a
    [ "$output" = '{"input":"docs/a","decision":"deny","path":"/w/docs/a","reason":"read-only"}' ]
}

@test "a pattern that could match nothing is wrong usage" {
    local pattern
    for pattern in '' '!keep' '#x' '[ab' "a\\" './a' 'a//b' 'a/../b' / ' ' '[[:word:]]' $'a\nb' $'a\r' \
        "$(printf 'a/%.0s' {1..64})a"; do
        fails 2 pattern cubby check --allow /w --deny-glob "$pattern" -- a
    done
}

@test "a pattern in a plain rule, or a root in a pattern, draws a warning" {
    mkdir ws out
    ln -s ws alias
    echo text >ws/f
    fails 77 --deny-glob cubby --strict check --allow /w --deny '/w/**/.env' -- a
    fails 77 --read-only-glob cubby --strict check --allow /w --read-only '/w/a?' -- a
    fails 77 'leave out /w' cubby --strict check --allow /w --deny-glob '/w/**/.env' -- a
    fails 77 'changes nothing' cubby --strict check --allow /w --read-only /x -- a
    fails 77 --deny-glob fs --strict --deny "$PWD/ws/**/.env" read f
    fails 77 --deny-glob copy --strict --deny "$PWD/ws/*" f f
    fails 77 'changes nothing' fs --strict --read-only "$PWD/out" read f
    fails 77 'leave out' fs --strict --deny-glob "$PWD/ws/.env" read f
    fails 77 'leave out' cubby --strict fs --root "$PWD/alias" --deny-glob "$PWD/alias/.env" read f
    fails 2 --deny-glob fs --deny '*.pem' read f
    run -0 --separate-stderr fs --deny "$PWD/ws/*" read f
    [ "$output" = text ]
}

rules_hold() {
    mkdir -p ws/a ws/docs
    echo secret >ws/a/.env
    echo text | tee ws/a/f >ws/docs/f
    fails 65 "denied by the policy's pattern '.env'" fs --deny-glob .env read a/.env
    [ "$(fs --deny-glob .env ls a)" = f ]
    fails 65 a/.env fs --deny-glob .env rm -r a
    fails 65 read-only fs --read-only "$PWD/ws/docs" write docs/f </dev/null
    fails 65 read-only fs --read-only-glob 'doc?/' mv docs elsewhere
    [ "$(fs --read-only "$PWD/ws/docs" read docs/f)" = text ]
    fails 65 read-only copy --read-only-glob f docs docs
    copy -q --deny-glob .env --read-only "$PWD/ws" --skip-unsafe a a
    [ "$(find out -type f)" = out/a/f ]
    [ "$(fs --deny-glob .env --deny-glob docs/ find | sort | xargs)" = 'a a/f' ]
    fails 65 read-only fs --read-only-glob docs chmod 600 docs/f
    ln -s ../docs/f ws/a/link
    fails 65 read-only fs --follow-symlinks --read-only-glob docs write --edit a/link </dev/null
    fails 65 read-only fs --follow-symlinks --read-only-glob link write --in-place a/link </dev/null
    fails 65 'would change' copy --keep-links --read-only-glob '**/link/hooks' . all
    fails 77 "'~'" fs --strict mkdir -p \~/project
    [ ! -e ws/\~ ]
}

@test "fs and copy apply each kind of rule" {
    each_resolver rules_hold
}

links_are_followed() {
    mkdir store
    echo shared >store/f
    echo own >ws/f
    ln -s "$PWD/ws/f" ws/own
    ln -s "$PWD/store" ws/store
    ln -s "$PWD/outside/secret" ws/leak
    ln -s ws alias
    local follow=(--follow-allowed --allow "$PWD/store")
    fails 65 absolute fs --follow-symlinks read own
    [ "$(fs --follow-allowed read own)" = own ]
    fails 65 'outside every allowed root' fs --follow-allowed read store/f
    [ "$(fs "${follow[@]}" read store/f)" = shared ]
    fails 65 'outside every allowed root' fs "${follow[@]}" read leak
    fails 65 read-only fs --strict "${follow[@]}" --read-only "$PWD/store" rm store/f
    fails 2 --follow-allowed fs --allow "$PWD/store" read f
    copy "${follow[@]}" store copied
    [ "$(cat out/copied/f)" = shared ]
    local paths=(-- own store/f leak "$PWD/ws/f" new/f)
    [ "$(decisions --allow "$PWD/alias" "${paths[@]}")" = 'allow allow allow deny allow' ]
    [ "$(decisions --allow "$PWD/alias" --on-disk "${paths[@]}")" = 'deny deny deny deny allow' ]
    [ "$(decisions --allow "$PWD/alias" "${follow[@]}" "${paths[@]}")" = 'allow allow deny allow allow' ]
}

@test "--follow-allowed follows links that end in an allowed root" {
    each_resolver links_are_followed
}

@test "other spellings are other files on a volume that does not fold them" {
    needs_linux "a volume that is known not to fold"
    mkdir ws
    echo other >ws/.ENV
    [ "$(fs --deny-glob .env --deny "$PWD/ws/.Env" read .ENV)" = other ]
}

# The mount ends with its namespace, and the driver with the mount.
@test "a rule holds for every spelling on a volume that folds case" {
    needs_linux lowntfs-3g
    needs_root "a FUSE mount"
    truncate -s 4M image
    mkntfs -FQq image 2>/dev/null
    mkdir ws
    unshare --mount bash "$BATS_TEST_DIRNAME/rules_folded.bash"
}

# Every pattern here is tried on every path of a tree, by git and by cubby.
@test "patterns match what git check-ignore does" {
    local pattern name count=0 names=(a b ab .a A 'a b' ']' '*' - 1 é)
    needs_linux "a volume that is known not to fold"
    git init -q ws
    mkdir -p ws/{a,b,ab}/{a,b}/{a,ab}
    for name in "${names[@]}"; do
        find ws -name .git -prune -o -type d -printf "%p/$name\0"
    done | xargs -0 touch
    touch 'ws/a ' 'ws/!a' 'ws/#a' "ws/\\"
    find ws -mindepth 1 -name .git -prune -o -printf '%P\0' >paths
    while IFS= read -r pattern; do
        printf '%s\n' "$pattern" >ws/.git/info/exclude
        { git -C ws -c core.ignoreCase=false check-ignore -z --stdin <paths || true; } | tr '\0' '\n' >expected
        { cubby check --allow "$PWD/ws" --on-disk --deny-glob "$pattern" -0 <paths || true; } >answers
        [ "$(wc -l <answers)" -eq "$(tr -cd '\0' <paths | wc -c)" ]
        sed -n 's/^{"input":"\(.*\)","decision":"deny".*/\1/p' answers | sed 's/\\u00e9/é/g; s/\\\\/\\/g' |
            diff expected - || { echo "under '$pattern'" && false; }
        [ ! -s expected ] || count=$((count + 1))
    done < <(
        printf '%s\n' {,/,'**/',a/,'*/','a/**/'}{a,'*b','?','a/b','**'}{,/} '***/b' 'a**' '**b' 'a/**/**/b' \
            '**/a/**/ab' '**/b/a/**' '*a*b*' '.*' '??' '[ab]' '[!a]' '[^a-b]' '[]]' '[!]]' '[a-]' '[]-a]' \
            '[b-a]' '[\]]' '[A-\]]' '[[:a]' '[--1]' '[[:digit:]-]' '[[:'{al{num,pha},upper,lower,punct}':]]' \
            'a[[:'{space,blank,print,graph,cntrl,xdigit}':]]b' '\*' '\a' 'a  ' 'a\ ' 'a b' '\!a' '\#a' "\\\\" é
    )
    [ "$count" -ge 85 ]
}
