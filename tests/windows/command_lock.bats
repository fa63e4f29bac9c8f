# CMD's life under a lock: its end, Ctrl-C, and a cubby that is killed.

load command

@test "a held lock is busy, and free once CMD has ended" {
    start "$CUBBY" lock a -- "$ACTOR" hold
    await_file started
    run -75 cubby lock a --nowait -- "$ACTOR" touch ran
    [ ! -e ran ]
    touch go
    wait "$STARTED"
    [ "$(CUBBY_OWNER_DIED=1 news a)" = unset ]
}

@test "all 32 bits of the exit code are passed on, and only a crash is a death" {
    for case in 0x0=unset 0x100=unset 0x103=unset 0x80070005=unset 0xFFFFFFFF=unset \
        0xC0000005=1 0xC0000409=1 0x80000003=1 0xE06D7363=1; do
        run -0 actor status -- "$INNER" lock a -- "$ACTOR" exit "${case%=*}"
        [ "$output=$(news a)" = "$case" ]
    done
}

@test "a CMD that never ran leaves the news of a death for the next" {
    run -5 cubby lock a -- "$ACTOR" exit 0xC0000005
    run -127 cubby lock a -- no-such-program
    [ "$(news a)" = 1 ]
    [ "$(news a)" = unset ]
}

@test "once tries again after a failure or a crash, and never after a success" {
    run -0 actor status -- "$INNER" once o -- "$ACTOR" exit 0x100
    run -5 cubby once o -- "$ACTOR" exit 0xC0000005
    run -0 cubby once o -- "$ACTOR" variable CUBBY_OWNER_DIED
    [ "$output" = 1 ]
    run -0 cubby once o -- "$ACTOR" exit 1
}

@test "locks nest, and taking one's own again is refused" {
    run -6 cubby lock a -- "$INNER" lock b -- "$ACTOR" exit 6
    run -74 cubby lock a -- "$INNER" lock b -- "$INNER" lock a --timeout 20 -- "$ACTOR" touch ran
    [[ $output == *EDEADLK* ]]
    [ ! -e ran ]
}

@test "what CMD leaves in the background lives on, and holds no lock" {
    start "$CUBBY" lock a -- "$ACTOR" behind -- "$ACTOR" hold
    wait "$STARTED"
    await_file started
    [ "$(news a)" = unset ]
    touch go
    await_all
    [ "$(cat printed)" = finished ]
}

# killed_under OPTION...: CMD must not see the file that the next holder makes.
killed_under() {
    await_file started
    kill_started
    cubby lock "$@" --timeout 10 -- "$ACTOR" touch go
    await_all
    [ ! -s printed ]
}

@test "killing cubby ends CMD, and the next holder hears of it" {
    start "$CUBBY" lock a -- "$ACTOR" hold
    await_file started
    kill_started
    [ "$(news a)" = 1 ]
    touch go
    await_all
    [ ! -s printed ]
}

@test "killing cubby ends CMD under a lock on a file" {
    start "$CUBBY" lock --file the.lock -- "$ACTOR" hold
    await_file started
    run -75 cubby lock --file the.lock --nowait -- "$ACTOR" exit 0
    killed_under --file the.lock
}

@test "killing cubby ends a batch file's programs, and those under an inner lock" {
    printf '@"%s" lock b -- "%s" hold\r\n' "$INNER" "$ACTOR" >tool.cmd
    start "$CUBBY" lock a -- ./tool
    killed_under a
    [ "$(news b)" = 1 ]
}

@test "a kill while CMD is being started leaves no process with the lock" {
    root=$(unix_path "$(cubby path)")
    RANDOM=1
    for _ in {1..15}; do
        rm -rf "$root"
        start "$CUBBY" lock a -- "$ACTOR" hold
        await_file "$root"
        sleep "0.0$((RANDOM % 6))$((RANDOM % 10))"
        kill_started
        cubby lock a --timeout 10 -- "$ACTOR" touch go
        await_all
        run -1 grep finished printed
    done
}

@test "Ctrl-C ends CMD, which is a death" {
    run -0 actor status -- "$ACTOR" console -- "$ACTOR" interrupt c -- \
        "$INNER" lock a -- "$ACTOR" hold
    [ "$output" = 0xC000013A ]
    [ "$(news a)" = 1 ]
}
