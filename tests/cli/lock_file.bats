#!/usr/bin/env bats
# cubby lock --file
# shellcheck disable=SC2016 # for the inner shells
# shellcheck disable=SC2154 # bats sets stderr

load common

@test "it makes the file 0666 less the umask, leaves it, and opens no root" {
    for mask in 0 022 077; do
        (umask "$mask" && cubby lock --file "$mask" -- true)
    done
    [ "$(stat -c %a 0 022 077 | xargs)" = "666 644 600" ]
    run -7 cubby lock --file 0 -- sh -c 'exit 7'
    [ -z "$(find run home -mindepth 1)" ]
}

@test "it changes nothing in a file, and locks a directory too" {
    echo data >f
    touch -d 2001-01-01 f
    before=$(stat -c %i:%a:%Y f)
    [ "$(cubby lock --file f -- cat f)" = data ]
    [ "$(stat -c %i:%a:%Y f)" = "$before" ]
    run -75 cubby lock --file home -- cubby lock --file home --nowait -- true
}

@test "it and flock(1) exclude each other, and share with each other" {
    run -1 cubby lock --file f -- flock -sn f true
    run -1 cubby lock --file f --shared -- flock -n f true
    run -0 cubby lock --file f --shared -- flock -sn f true
    run -75 flock -s f cubby lock --file f --nowait -- true
    run -75 flock f cubby lock --file f --shared --timeout 50ms -- true
    run -0 flock -s f cubby lock --file f --shared --nowait -- true
}

@test "it and flock(1) lose no update in a crowd" {
    echo 0 >count
    echo 'n=$(cat count); echo $((n + 1)) >count' >increment
    for locker in "flock f" "cubby lock --file f --" "cubby lock --file f --timeout 60 --"; do
        # shellcheck disable=SC2086 # a command and its arguments
        start sh -c 'seq 30 | xargs -P 3 -n 1 "$@" sh increment' sh $locker
    done
    wait "${STARTED[@]}"
    [ "$(<count)" -eq 90 ]
}

@test "a symlink or a FIFO is refused, and a missing directory is 66" {
    touch target
    ln -s target link
    ln -s nowhere dangling
    mkfifo fifo
    for path in link dangling fifo; do
        run -65 cubby lock --file "$path" -- touch ran
        contains "$output" "$path"
    done
    run -66 cubby lock --file $'missing\e/f' -- touch ran
    [[ $output != *$'\e'* ]]
    [ ! -e ran ]
    [ ! -e nowhere ]
}

@test "a waiter locks the file that has replaced the one it waited for" {
    for limit in -q --timeout=60; do
        hold first -q lock --file f
        start cubby lock --file f "$limit" -- touch ran
        waiter=$!
        eventually is_waiting "$waiter"
        hold second -q lock --file new
        mv new f
        let_go first
        wait "${STARTED[-3]}"
        run -75 cubby lock --file f --timeout 0.2 -- true
        [ ! -e ran ]
        let_go second
        wait "$waiter"
        rm ran
    done
}

@test "commands that each replace the file lose no update, and are warned" {
    echo 0 >count
    seq 40 | xargs -P 8 -n 1 cubby -q lock --file count -- \
        sh -c 'echo $(($(cat count) + 1)) >count.$$; mv count.$$ count'
    [ "$(<count)" -eq 40 ]
    run -0 cubby lock --file count -- rm count
    contains "$output" "warning: count was removed or replaced"
    run -77 cubby --strict lock --file count -- rm count
    run -3 cubby --strict lock --file count -- sh -c 'rm count; exit 3'
}

@test "it excludes another user through a file that is only readable, and EACCES is loud" {
    needs_root "a second uid"
    mkdir -m 1777 sticky
    install -o 61002 -m 644 /dev/null sticky/f
    run -75 cubby lock --file sticky/f -- setpriv --reuid=61001 cubby lock --file sticky/f --nowait -- true
    as_user 61001 cubby lock --file sticky/f -- true
    chmod 600 sticky/f
    run -77 as_user 61001 cubby -q lock --file sticky/f --nowait --busy-exit 0 -- true
    contains "$output" EACCES sticky/f "uid 61002"
    run -77 as_user 61001 cubby -q lock --file bin/f -- true
    contains "$output" EACCES bin/f
}

@test "the lock outlives a killed wrapper, but not CMD's end with children left" {
    hold first lock --file f
    signal_own KILL $!
    eventually is_gone $!
    run -75 cubby lock --file f --nowait -- true
    let_go first
    touch child
    CUBBY_OWNER_DIED=1 cubby lock --file f -- sh -c '[ -z "$CUBBY_OWNER_DIED" ] || exit
        (while [ -e child ]; do sleep 0.02; done) >/dev/null 2>&1 3>&- &'
    cubby lock --file f --nowait -- rm child
}

@test "an enclosing lock is still known through it" {
    run -74 cubby lock x -- cubby lock --file f -- cubby lock x --timeout 60 -- true
    contains "$output" EDEADLK
}

@test "a long wait for a file says so on a terminal, and goes on" {
    hold first lock --file f
    start script -qfc 'cubby lock --file f -- touch ran' terminal </dev/null >/dev/null
    eventually grep -q "waiting for the lock on 'f'" terminal
    let_go first
    eventually test -e ran
}
