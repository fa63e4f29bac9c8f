#!/usr/bin/env bats
# cubby copy, on both resolvers.
# shellcheck disable=SC2317 # each_resolver calls the bodies

load fs

make_tree() {
    mkdir -p ws/t/sub/empty
    echo one >ws/t/f
    head -c 300000 /dev/urandom >ws/t/sub/g
}

@test "copy: a file, a tree, and a merge" {
    body() {
        make_tree
        copy t/f f
        cmp ws/t/f out/f
        copy t u
        diff -r ws/t out/u
        echo two >ws/t/f
        touch out/u/kept
        copy --no-sync t/ u/
        [ "$(diff -r ws/t out/u)" = "Only in out/u: kept" ]
        copy . .
        diff -r ws/t out/t
        fails 74 EEXIST copy -n t u
        fails 74 "names the copy itself" copy t/f u
        fails 66 ws/none copy none x
        fails 66 out/none copy t none/x
    }
    each_resolver body
}

@test "copy: an unsafe entry is 65 and leaves nothing, or is named and skipped" {
    body() {
        make_tree
        ln -s ../../outside ws/t/link
        mkfifo ws/t/sub/fifo
        ln outside/secret ws/t/hard
        fails 65 symlink copy t/link x
        fails 65 FIFO copy t/sub x
        fails 65 "hard links" copy t/hard x
        fails 65 symlink copy --skip-unsafe t/link x
        fails 65 ws/t copy --skip-unsafe --strict t x
        fails 65 leaves copy t ../x
        [ -z "$(ls -A out)" ]
        fails 0 "warning: ws/t/link: skipped" copy --skip-unsafe --audit log t x
        contains "$(cat "$SCRATCH/stderr")" "ws/t/sub/fifo: skipped" "ws/t/hard: skipped"
        [ "$(grep -c '"operation":"copy"' log)" -eq 3 ]
        [ "$(find out/x | sort | xargs)" = "out/x out/x/f out/x/sub out/x/sub/empty out/x/sub/g" ]
    }
    each_resolver body
}

@test "copy: limits" {
    body() {
        make_tree
        fails 65 "300003 bytes" copy --skip-unsafe --max-bytes 300003 t x
        fails 65 "4 entries" copy --max-entries 4 t x
        fails 65 "1 levels" copy --max-depth 1 t x
        truncate -s 65G ws/huge
        fails 65 "68719476736 bytes" copy huge x
        [ -z "$(ls -A out)" ]
        copy --max-bytes 300004 --max-entries 5 --max-depth 2 t x
    }
    each_resolver body
}

@test "copy: --deny binds both sides" {
    body() {
        make_tree
        fails 65 denied copy --deny "$PWD/ws/t/sub" --strict t x
        fails 65 denied copy --deny "$PWD/out/x/sub/g" --strict t x
        fails 0 "ws/t/sub: skipped: denied" copy --deny "$PWD/ws/t/sub" --skip-unsafe t x
        [ "$(ls out/x)" = f ]
    }
    each_resolver body
}

@test "copy: wrong usage is 2" {
    mkdir -p ws/t out
    fails 2 "SRC and DST" copy t
    fails 2 "--to DIR is needed" cubby copy --from ws t u
    fails 2 "bad --max-depth" copy --max-depth 1K t u
    fails 2 "into itself" copy --to ws/t t u
}

@test "copy: shows progress on a terminal alone" {
    make_tree
    mkdir out
    contains "$(script -qec 'cubby copy --from ws --to out t a' /dev/null </dev/null)" "copying: entry 1"
    [ -z "$(script -qec 'cubby -q copy --from ws --to out t b' /dev/null </dev/null)" ]
    [ -z "$(cubby copy --from ws --to out t c 2>&1)" ]
}

@test "copy: TERM removes the unfinished tree" {
    body() {
        local status=0 reader
        make_tree
        # Warnings fill a pipe that nobody reads yet, which holds the copy up.
        (cd ws/t && seq -f '%0200g' 1000 | xargs mkfifo)
        mkfifo pipe
        with_resolver "$RESOLVER" cubby copy --from ws --to out --skip-unsafe t x 2>pipe 3>&- &
        STARTED+=($!)
        exec {reader}<pipe
        read -r -u "$reader"
        signal_own TERM $!
        contains "$(tail -1 <&"$reader")" cancelled
        exec {reader}<&-
        wait "${STARTED[-1]}" || status=$?
        [ "$status" -eq 143 ]
        [ -z "$(ls -A out)" ]
    }
    each_resolver body
}
