#!/usr/bin/env bats
# cubby fs, on both resolvers.
# shellcheck disable=SC2317 # each_resolver calls the bodies

load fs

@test "fs: a file's whole life" {
    body() {
        fs mkdir -p a/b c
        echo hello | fs write a/b/f
        [ "$(stat -c %a ws/a ws/a/b/f | xargs)" = "700 600" ]
        [ "$(fs read a/./x/../b/f)" = hello ]
        fs mv a/b/f c/g
        [ "$(fs ls)" = $'a\nc' ]
        [ "$(fs stat c/g)" = "file 0600 1 $(stat -c '%u %g %s %Y' ws/c/g) c/g" ]
        [ "$(fs ls -l c)" = "file 0600 1 $(stat -c '%u %g %s %Y' ws/c/g) g" ]
        fs rm c/g
        fs rmdir c
        fs rm -r a never-there
        [ -z "$(fs ls)" ]
    }
    each_resolver body
}

@test "fs: escapes, symlinks and special files are 65" {
    body() {
        ln -s ../outside ws/link
        mkfifo ws/fifo
        for operation in read ls stat readlink mkdir rm rmdir write; do
            fails 65 "is absolute" fs "$operation" "$PWD/outside/secret" </dev/null
            fails 65 "leaves ws" fs "$operation" ../outside/secret </dev/null
            fails 65 symlink fs "$operation" link/secret </dev/null
            fails 65 symlink fs "$operation" link/ </dev/null
        done
        fails 65 FIFO fs read fifo
        fails 65 FIFO fs write fifo </dev/null
        fails 65 beneath fs rm -r .
        fails 65 symlink fs mv fifo link/fifo
        [ "$(fs readlink link)" = ../outside ]
    }
    each_resolver body
}

@test "fs: other failures have their own status" {
    body() {
        mkdir ws/d
        touch ws/f
        fails 66 ws/none fs read none
        fails 66 ws/none fs rm none f
        [ ! -e ws/f ]
        fails 66 nowhere fs --root nowhere ls
        fails 74 EISDIR fs read d
        fails 74 EISDIR fs rm d
        fails 74 EEXIST fs mkdir d
        echo x >ws/f
        fails 74 EEXIST fs write -n f </dev/null
        fails 74 EEXIST fs mv -n d f
        fails 74 "standard input" fs write f <ws/d
        full() { "$@" >/dev/full; }
        fails 74 "standard output" full fs read f
        fails 74 "standard output" full fs ls
        [ "$(cat ws/f)" = x ]
    }
    each_resolver body
}

@test "fs: no permission is 77" {
    needs_root "another uid"
    body() {
        mkdir -m 700 ws/private
        fails 77 EACCES with_resolver "$RESOLVER" setpriv --reuid=1234 cubby fs --root ws ls private
    }
    each_resolver body
}

@test "fs: wrong usage is 2 and changes nothing" {
    mkdir ws
    fails 2 "--root DIR is needed" cubby fs ls
    fails 2 "no operation" fs
    fails 2 "unknown operation" fs cat f
    fails 2 "takes SRC and DST" fs mv f
    fails 2 "does not take --sha256" fs write f --sha256 00
    fails 2 "64 hex digits" fs read f --sha256 00
    fails 2 empty fs read ""
    for size in "" -1 1.5 5X 99999999999999999999 16777216T; do
        fails 2 "bad --max-bytes" fs write f --max-bytes "$size"
    done
    for mode in "" 0 8 u+x 17777; do
        fails 2 "bad --mode" fs mkdir d -m "$mode"
    done
    [ -z "$(ls ws)" ]
}

@test "fs write: replaces a link, keeps a mode, and obeys limits" {
    body() {
        ln -s ../outside/secret ws/f
        echo old | fs write f -m 664
        echo new | fs write f --no-sync
        [ "$(stat -c '%F %a' ws/f)" = "regular file 664" ]
        head -c 1025 /dev/zero >big
        fails 65 "limit of 1024" fs write f --max-bytes 1K <big
        small_files() { (ulimit -f 1 && "$@" <big); }
        fails 74 EFBIG small_files fs write f
        [ "$(cat ws/f)" = new ]
        fs write f --max-bytes 1025 <big
        fs read f | cmp - big
    }
    each_resolver body
}

@test "fs read: prints only what has the digest and fits the limit" {
    body() {
        local digest
        echo approved >ws/f
        digest=$(sha256sum <ws/f | cut -c1-64)
        [ "$(fs read f --sha256 "$digest")" = approved ]
        [ "$(fs read f --sha256 "${digest^^}" --max-bytes 9)" = approved ]
        fails 65 "limit of 8" fs read f --max-bytes 8
        echo swapped >ws/f
        fails 65 SHA-256 fs read f --sha256 "$digest"
        truncate -s 2G ws/f
        fails 65 limit fs read f --sha256 "$digest"
    }
    each_resolver body
}

@test "fs: odd names are escaped in listings, and exact in JSON" {
    body() {
        touch ws/$'a\nb\e' ws/$'\xff'
        ln -s $'x\ty' ws/l
        [ "$(fs ls | tr '\n' ' ')" = 'a\nb\x1b l \xff ' ]
        contains "$(fs ls --json)" '{"name":"a\nb\u001b","type":"file","mode":"0644"' '"name_hex":"ff"'
        [ "$(fs readlink --json l)" = '{"target":"x\ty"}' ]
        fails 66 'c\x1b' fs read $'c\e'
    }
    each_resolver body
}

@test "fs: the opt-ins" {
    body() {
        echo hello >ws/f
        ln -s f ws/in
        ln -s ../outside/secret ws/out
        [ "$(fs read in --follow-symlinks)" = hello ]
        fails 65 leaves fs read out --follow-symlinks
        fails 65 Windows fs mkdir --portable-names con.txt
        fs mkdir con.txt
        fails 65 mount fs --root / read proc/version
        contains "$(fs --root / --cross-mounts read proc/version)" Linux
    }
    each_resolver body
}

@test "fs --deny: binds every operation" {
    body() {
        local deny=(--deny "$PWD/ws/a/keys")
        mkdir -p ws/a/keys ws/a/keys2
        echo key >ws/a/keys/k
        ln -s a/keys ws/link
        fails 65 denied fs "${deny[@]}" read a/keys/k
        fails 65 denied fs "${deny[@]}" read link/k --follow-symlinks
        fails 65 denied fs "${deny[@]}" write a/keys/k </dev/null
        fails 65 denied fs "${deny[@]}" mv a b
        fails 65 denied fs "${deny[@]}" rm -r a
        [ "$(fs "${deny[@]}" ls a)" = keys2 ]
        [ "$(cat ws/a/keys/k)" = key ]
    }
    each_resolver body
}

@test "fs --deny: is never silently without effect" {
    body() {
        mkdir -p ws/real/keys
        echo key >ws/real/keys/k
        ln -s ws alias
        ln -s real ws/link
        for root in ws ./ws/ alias "$PWD/alias" outside/../ws; do
            for deny in ws/real/keys alias/real/keys alias/link/keys ws alias; do
                fails 65 denied fs --root "$root" --deny "$PWD/$deny" --strict read real/keys/k
            done
        done
        fails 65 denied fs --deny "$PWD/alias/link/new" mkdir real/new
        fails 65 denied fs --deny "$PWD/alias/link/keys" rm link
        fails 65 denied fs --root / --cross-mounts --deny "$PWD/alias/real" ls "${PWD#/}/ws/real"
        fails 2 "such as $PWD/ws/real" fs --deny real ls
        fails 2 "$PWD/ws/real" fs --deny "$PWD/ws/real/" ls
        fails 0 "changes nothing" fs --deny "$PWD/ws2" mkdir d
        fails 77 "changes nothing" fs --deny "$PWD/ws2" --strict ls
    }
    each_resolver body
}

@test "fs --audit: a line for each refusal and nothing else" {
    body() {
        ln -s ../outside ws/link
        fs --audit log mkdir d
        fails 66 none fs --audit log read none
        [ ! -s log ]
        fails 65 symlink fs --audit log rm $'link/"\n' ../x
        fails 65 limit fs --audit log write f --max-bytes 0 <<<x
        [ "$(stat -c %a log)" = 600 ]
        [ "$(wc -l <log)" -eq 3 ]
        grep -Eq '^\{"time":"[-0-9]{10}T[:0-9]{8}\.[0-9]{3}Z","pid":[0-9]+,"operation":"unlink",' log
        contains "$(cat log)" '"reason":"symlink","errno":40,"path":"ws/link/\"\n","message":"cubby: ' \
            '"reason":"escape"' '"operation":"write","reason":"limit"'
        fails 74 "audit log" fs --audit /dev/full read ../x
        fails 66 "audit log" fs --audit none/log mkdir e
        [ ! -e ws/e ]
    }
    each_resolver body
}
