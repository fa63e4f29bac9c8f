#!/usr/bin/env bats
# cubby fs find, and a directory that was removed, on both resolvers.
# shellcheck disable=SC2317 # each_resolver calls the bodies

load fs

found() { fs find "$@" | LC_ALL=C sort | xargs; }

@test "find: lists what find(1) does, and follows no link" {
    body() {
        mkdir -p ws/src/deep/empty
        touch ws/.hidden ws/src/a.c ws/src/deep/b.c
        mkfifo ws/fifo
        ln -s ../outside ws/out
        ln -s src ws/in
        [ "$(found)" = "$(find ws -mindepth 1 -printf '%P\n' | LC_ALL=C sort | xargs)" ]
        [ "$(found --follow-symlinks)" = "$(found)" ]
        [ "$(found ./src//deep/)" = "src/deep/b.c src/deep/empty" ]
        [ "$(found --follow-symlinks in --glob a.c)" = in/a.c ]
        [ "$(fs find -l --glob a.c)" = "$(fs stat src/a.c)" ]
        [ "$(fs find --json --glob out)" = "$(fs stat --json out)" ]
        [ "$(found --deny "$PWD/ws/src/deep" src)" = src/a.c ]
        fails 65 symlink fs find out
        fails 65 leaves fs find ..
        fails 74 ENOTDIR fs find src/a.c
        touch ws/src/deep/empty/$'a\nb'
        [ "$(fs find src/deep/empty)" = 'src/deep/empty/a\nb' ]
    }
    each_resolver body
}

@test "find --glob: matches the entry itself, from PATH" {
    mkdir -p ws/src/lib ws/chart.js
    touch ws/top.js ws/src/{a.js,b.c} ws/src/lib/c.js ws/chart.js/{index.js,README}
    [ "$(found --glob '*.js')" = "chart.js chart.js/index.js src/a.js src/lib/c.js top.js" ]
    [ "$(found --glob '*.js/')" = chart.js ]
    [ "$(found --glob '/*.js')" = "chart.js top.js" ]
    [ "$(found --glob 'src/*')" = "src/a.js src/b.c src/lib" ]
    [ "$(found --glob 'src/**')" = "src/a.js src/b.c src/lib src/lib/c.js" ]
    [ "$(found --glob 'src/**/*.js')" = "src/a.js src/lib/c.js" ]
    [ "$(found src --glob 'lib/?.js')" = src/lib/c.js ]
    fails 2 negation fs find --glob '!a'
    fails 2 "one --glob" fs find --glob a --glob b
}

@test "find: warns of a directory that it cannot enter, and carries on" {
    needs_root "mounts and other users"
    body() {
        mkdir -p ws/{mount,shut,open}
        chmod 700 ws/shut
        mount -t tmpfs none ws/mount
        touch ws/open/f ws/mount/g
        [ "$(user found 2>stderr)" = "mount open open/f shut" ]
        contains "$(cat stderr)" "ws/mount: skipped: the path crosses" "ws/shut: skipped: permission"
        fails 65 "crosses a mount" fs --strict find --glob none
        [ "$(found --cross-mounts mount)" = mount/g ]
    }
    with_own_mounts each_resolver body
}

@test "find: stops 256 levels down, and says so" {
    mkdir -p "ws/$(printf 'd/%.0s' {1..260})"
    [ "$(fs find 2>stderr | wc -l)" -eq 257 ]
    contains "$(cat stderr)" "skipped: it lies over 256 levels down"
}

remove_and_list() {
    cd "$1" || return
    rmdir "$PWD"
    fails 66 "was removed" fs --root . ls
    fails 66 "was removed" fs --root . find
    fails 66 "was removed" copy --from . --to "$SCRATCH" . copied
}

@test "a directory that was removed says so" {
    mkdir gone
    remove_and_list gone
    fails 66 "was removed" fs --root . stat .
    fails 66 "was removed" fs --root . read f
    fails 66 "was removed" fs --root . write f </dev/null
    fails 66 "was removed" fs --root . mkdir -p a/b
}

@test "a directory that was removed from an overlay says so" {
    needs_root "mounts"
    body() {
        mkdir layers merged
        mount -t tmpfs none layers
        mkdir -p layers/{lower/gone,upper,work}
        mount -t overlay -o lowerdir=layers/lower,upperdir=layers/upper,workdir=layers/work none merged
        remove_and_list merged/gone
    }
    with_own_mounts body
}

@test "find, edits, chmod and kept links obey patterns and read-only rules" {
    local rules=(--deny-glob .env --read-only-glob hooks/)
    body() {
        mkdir -p ws/a/hooks ws/t
        touch ws/a/{.env,f,hooks/run}
        ln -s a/hooks/run ws/link
        ln -s none ws/t/.env
        [ "$(found "${rules[@]}" a)" = "a/f a/hooks a/hooks/run" ]
        [ -z "$(found "${rules[@]}" --glob .env)" ]
        fails 65 read-only fs "${rules[@]}" chmod 777 a/hooks/run
        fails 65 read-only fs "${rules[@]}" write --in-place a/hooks/run </dev/null
        fails 65 read-only fs "${rules[@]}" --follow-symlinks write --edit link </dev/null
        fails 65 denied copy "${rules[@]}" --keep-links t u
    }
    each_resolver body
}
