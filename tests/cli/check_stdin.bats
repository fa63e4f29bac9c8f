#!/usr/bin/env bats
# cubby check --stdin: splitting, streaming and limits.
# shellcheck disable=SC2154  # run sets stderr

load common

# feed BYTES [OPTION...]: BYTES has printf's escapes.
feed() {
    printf '%b' "$1" | cubby check --allow /w --stdin "${@:2}"
}

allowed() {
    printf '{"input":"%s","decision":"allow","path":"/w/%s","root":"/w","rel":"%s"}\n' "$1" "$1" "$1"
}

# repeat TEXT COUNT
repeat() {
    yes "$1" 2>/dev/null | head -n "$2" | tr -d '\n'
}

letters() {
    head -c "$1" /dev/zero | tr '\0' a
}

@test "lines follow the arguments, and the last needs no newline" {
    run -0 feed 'b\nc' -- a
    [ "$output" = "$(allowed a && allowed b && allowed c)" ]
    run -0 feed 'b\n'
    [ "$output" = "$(allowed b)" ]
}

@test "empty lines, NUL and bad UTF-8 are rejected, and the rest goes on" {
    run -1 feed '\na\0b\nx\xffy\n\0\xff\na\n'
    [ "$output" = '{"input":"","decision":"reject","reason":"empty"}
{"input":"a\u0000b","decision":"reject","reason":"nul"}
{"input":"x\ufffdy","input_hex":"78ff79","decision":"reject","reason":"encoding"}
{"input":"\u0000\ufffd","input_hex":"00ff","decision":"reject","reason":"encoding"}
'"$(allowed a)" ]
}

@test "overlong forms, surrogates and cut characters are not UTF-8" {
    for bytes in '\xc0\xaf' '\xe0\x80\xae' '\xed\xa0\x80' '\xf4\x90\x80\x80' '\xe2\x82' '\x80'; do
        run -1 feed "$bytes"
        contains "$output" '"reason":"encoding"'
    done
}

@test "-0 splits on NUL alone, and needs no --stdin" {
    run -0 bash -c "printf 'a\nb\0c\r\0d' | cubby check --allow /w -0"
    [ "$output" = "$(allowed 'a\nb' && allowed 'c\r' && allowed d)" ]
}

@test "CR and a BOM stay in the name, with one warning for each" {
    run -0 --separate-stderr feed '\xef\xbb\xbfa\nb\r\nc\r\n\xef\xbb\xbfd\n'
    [ "$output" = "$(allowed '\ufeffa' && allowed 'b\r' && allowed 'c\r' && allowed '\ufeffd')" ]
    [ "${#stderr_lines[@]}" -eq 2 ]
    contains "${stderr_lines[0]}" "warning" "line 1 " "byte order mark"
    contains "${stderr_lines[1]}" "warning" "line 2 " "carriage return"
    run -0 --separate-stderr feed 'a\r\n' -q
    [ -z "$stderr" ]
}

@test "UTF-16 is named" {
    run -1 --separate-stderr feed '\xff\xfea\0\n\0'
    contains "$stderr" UTF-16
}

@test "--strict stops at a CR, keeping the answers before it" {
    run -77 --separate-stderr feed 'a\nb\r\nc\n' --strict
    [ "$output" = "$(allowed a)" ]
    contains "$stderr" "line 2 " "carriage return"
}

@test "a co-process gets each answer before it asks again, even with half a line sent" {
    mkfifo questions answers
    start bash -c 'exec cubby check --allow /w --stdin -- first <questions >answers'
    exec 7>questions 8<answers
    read -r -t 60 answer <&8
    [ "$answer" = "$(allowed first)" ]
    printf 'a\nb' >&7
    read -r -t 60 answer <&8
    [ "$answer" = "$(allowed a)" ]
    printf 'c\n' >&7
    read -r -t 60 answer <&8
    [ "$answer" = "$(allowed bc)" ]
    exec 7>&-
    wait "${STARTED[0]}"
}

@test "non-blocking pipes lose nothing" {
    dd iflag=nonblock count=0 </dev/null 2>/dev/null || skip "skipped: needs GNU dd"
    mkfifo questions answers
    start bash -c 'exec <questions >answers
        dd iflag=nonblock oflag=nonblock count=0 status=none
        exec cubby check --allow /w --stdin'
    exec 7>questions 8<answers
    # cubby waits first on an empty pipe, and then on a full one: only the questions fit in a pipe.
    eventually is_waiting $!
    seq 8000 >&7
    exec 7>&-
    eventually is_waiting $!
    cut -d '"' -f 4 <&8 >inputs
    wait $!
    seq 8000 | cmp - inputs
}

@test "lines and escapes survive the edges of the buffers" {
    seq -f $'\xf0\x9f\x98\x80%g' 30000 | cubby check --allow /w --stdin >got
    seq 30000 | sed 's/^/\\ud83d\\ude00/
        s|.*|{"input":"&","decision":"allow","path":"/w/&","root":"/w","rel":"&"}|' | cmp - got
}

@test "a path 200,000 levels down and back is answered" {
    { repeat a/ 200000 && repeat ../ 200000; } >deep
    { cat deep && echo x && cat deep && echo ..; } >paths
    run -1 bash -c 'set -o pipefail; cubby check --allow /w --stdin <paths | cut -d , -f 2-'
    [ "${lines[0]}" = '"decision":"allow","path":"/w/x","root":"/w","rel":"x"}' ]
    [ "${lines[1]}" = '"decision":"reject","reason":"escapes"}' ]
}

@test "a line of 16 MiB is answered" {
    { letters $((16 << 20)) && echo; } | cubby check --allow /w --stdin >got
    [ "$(wc -c <got)" -eq $((3 * (16 << 20) + $(allowed '' | wc -c))) ]
}

@test "a longer line gets one rejection, and none of it is taken for a path" {
    { echo a && letters $((16 << 20)) && echo b && echo c && letters $((40 << 20)); } >paths
    run -1 --separate-stderr cubby check --allow /w --stdin <paths
    rejection='{"decision":"reject","reason":"limit"}'
    [ "$output" = "$(allowed a && echo "$rejection" && allowed c && echo "$rejection")" ]
    contains "$stderr" "line 2 " "16 MiB"
}
