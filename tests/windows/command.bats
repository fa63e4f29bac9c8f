# cubby.exe itself: its arguments, its standard streams, the console, and what it lacks.
# shellcheck disable=SC2016,SC2030,SC2031

load command

# Every byte, and the sequences that text mode would change.
make_binary() {
    printf '%b' "$(printf '\\x%02x' {0..255})" 'a\r\nb\n\x1aafter' >binary
}

@test "output has no carriage returns, and exit statuses are those of Unix" {
    cubby --help >help
    run -1 grep -c $'\r' help
    run -1 cubby flag test f
    run -0 cubby flag set f
    run -1 cubby flag set f
    run -2 cubby nonsense
    run -75 cubby flag wait other --timeout 50ms
    run -9 cubby flag wait other --timeout 0 --busy-exit 9
}

@test "arguments are UTF-8, and wildcards stay as they are" {
    touch a.txt
    run -2 cubby 'é日本😀'
    [[ $output == *"unknown command 'é日本😀'"* ]]
    run -2 cubby '*.txt'
    [[ $output == *"unknown command '*.txt'"* ]]
}

@test "an argument with half a surrogate pair is refused" {
    run -2 actor ill-formed -- "$INNER" flag set f --key 'a?'
    [ "$output" = "cubby: argument 5 is not valid Unicode" ]
}

@test "the environment is UTF-8, for cubby and for CMD" {
    mkdir 'é日本😀'
    CUBBY_PARENT+='\é日本😀'
    run -0 cubby path
    [[ $output == "$CUBBY_PARENT\\cubby-"* ]]
    run -0 cubby lock a -- "$ACTOR" variable CUBBY_PARENT
    [ "$output" = "$CUBBY_PARENT" ]
    # A code page would turn this full-width letter into an "a".
    CUBBY_APP=ａ run -0 cubby path
    [[ $output == "$CUBBY_PARENT\\ａ-"* ]]
}

@test "status shows the root with slashes, and its JSON with backslashes" {
    root=$(cubby path)
    run -0 cubby status
    [ "${lines[0]}" = "root: ${root//\\//}" ]
    run -0 cubby status --json
    [[ $output == "{\"root\":\"${root//\\/\\\\}\""* ]]
}

@test "a wait ends when another process sets the flag" {
    start "$CUBBY" flag wait f --timeout 30
    cubby flag set f
    wait "$STARTED"
}

@test "a named spill keeps every byte" {
    make_binary
    run -0 cubby spill s <binary
    cmp binary "$(unix_path "$output")"
}

@test "CMD gets the standard streams, byte for byte" {
    make_binary
    cubby lock a -- "$ACTOR" cat <binary >copy
    cmp copy binary
}

@test "spill hands CMD a native path to a closed file, and removes it afterwards" {
    make_binary
    cubby spill -- "$ACTOR" cat {} <binary >copy
    cmp copy binary
    cubby spill -- "$ACTOR" words {} 'a={},{}' </dev/null >got
    mapfile -d '' WORDS <got
    [[ ${WORDS[0]} == "$(cubby path)\\"*'\spill' ]]
    [ "${WORDS[1]}" = "a=${WORDS[0]},${WORDS[0]}" ]
    run -7 cubby spill -- "$ACTOR" exit 7 {} </dev/null
    [ -z "$(find . -name spill)" ]
}

@test "clean removes the spill of a cubby that was killed" {
    start "$CUBBY" spill -- "$ACTOR" hold {}
    await_file started
    cubby clean
    [ -n "$(find . -name spill)" ]
    kill_started
    await_all
    cubby clean
    [ -z "$(find . -name spill)" ]
}

@test "output that cannot be written is a failure" {
    run -74 sh -c '"$@" >/dev/full' sh "$WINE" "$CUBBY" path
    [[ $output == 'cubby: standard output: '* ]]
    exec {unread}> >(:)
    wait $!
    run -74 bash -c '"$@" >&"$0"' "$unread" "$WINE" "$CUBBY" path
    [ "$output" = 'cubby: standard output: Broken pipe' ]
}

@test "a console shows text that its code page lacks, before and after CMD" {
    mkdir éЖλ
    CUBBY_PARENT+='\éЖλ'
    run -0 actor console -- "$ACTOR" screen -- "$INNER" path
    [ "$output" = "$(cubby path)" ]
    run -127 actor console -- "$ACTOR" screen -- "$INNER" lock a -- éЖλ
    [ "$output" = "cubby: cannot run 'éЖλ': No such file or directory" ]
    run -0 actor console -- "$ACTOR" screen -- "$INNER" lock a -- "$INNER" path
    [ "$output" = "$(cubby path)" ]
    echo text >Ж.exe
    run -126 actor console -- "$ACTOR" screen -- "$INNER" lock a -- ./Ж
    [[ $output == "cubby: cannot run './Ж'"* ]]
}

@test "every socket command says that Windows has none, and starts nothing" {
    for verb in path log stop; do
        run -74 cubby socket "$verb" s
        [[ $output == *'(ENOTSUP): cubby has no sockets or daemons on Windows' ]]
    done
    run -74 cubby socket ensure s -- "$ACTOR" touch ran
    [[ $output == *'(ENOTSUP): cubby has no sockets or daemons on Windows' ]]
    [ ! -e ran ]
}
