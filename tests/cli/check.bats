#!/usr/bin/env bats
# cubby check: its command line and its answers.
# shellcheck disable=SC2154  # run sets stderr

load common

@test "each path gets one line, in order" {
    run -1 --separate-stderr cubby check --allow /srv/w --deny /srv/w/.git -- a/../b /srv/wx ../x .git ''
    [ "$output" = '{"input":"a/../b","decision":"allow","path":"/srv/w/b","root":"/srv/w","rel":"b"}
{"input":"/srv/wx","decision":"deny","path":"/srv/wx"}
{"input":"../x","decision":"reject","reason":"escapes"}
{"input":".git","decision":"deny","path":"/srv/w/.git"}
{"input":"","decision":"reject","reason":"empty"}' ]
    [ -z "$stderr" ]
    [ ! -e "$ROOT" ]
}

@test "the status is 0 only when every path is allowed" {
    run -0 cubby check --allow /w -- a b
    run -1 cubby check --allow /w -- /x a
    run -1 cubby check --allow /w -- a ..
}

@test "no path at all is wrong usage, not a pass" {
    run -2 cubby check --allow /w
    run -2 cubby check --allow /w --
    run -2 cubby check --allow /w --stdin </dev/null
    contains "$output" "no paths"
}

@test "--allow-all comes after every other root, and --base moves the start" {
    run -0 cubby check --allow-all --allow /w -- . /etc
    [ "${lines[0]}" = '{"input":".","decision":"allow","path":"/w","root":"/w","rel":"."}' ]
    [ "${lines[1]}" = '{"input":"/etc","decision":"allow","path":"/etc","root":"/","rel":"etc"}' ]
    run -0 cubby check --allow /w --base /w/b -- a
    [ "$output" = '{"input":"a","decision":"allow","path":"/w/b/a","root":"/w","rel":"b/a"}' ]
}

@test "paths stand after --, where none is an option" {
    run -2 cubby check --allow /w a
    contains "$output" "put '--' before the path 'a'"
    run -2 cubby check --allow /w a -- b
    run -1 cubby check --allow /w -- --allow-all /etc
    contains "${lines[0]}" '"path":"/w/--allow-all"'
}

@test "a bad root is wrong usage, with the cure" {
    for option in --allow --deny --base; do
        run -2 cubby check --allow /w "$option" /w//a/ -- a
        contains "$output" "'/w/a'"
        run -2 cubby check --allow /w "$option" a -- a
        run -2 cubby check --allow /w "$option" '' -- a
        run -2 cubby check --allow /w "$option" $'/w/\xff' -- a
        contains "$output" '/w/\xff' UTF-8
    done
    run -2 cubby check --allow / -- a
    contains "$output" --allow-all
    run -2 cubby check --deny /w -- a
    contains "$output" --allow
}

@test "a mistake in the policy is a warning, hidden by -q and fatal with --strict" {
    run -0 --separate-stderr cubby check --allow /w --deny /wx -- a
    contains "$stderr" "cubby: warning: /wx: " "outside every allowed root"
    run -0 --separate-stderr cubby check -q --allow /w --deny /wx -- a
    [ -z "$stderr" ]
    run -77 --separate-stderr cubby check -q --strict --allow /w --deny /wx -- a
    contains "$stderr" /wx EACCES
    [ -z "$output" ]
}

@test "--verify-roots looks at the disk" {
    here=$(pwd -P)
    ln -s home link
    run -0 cubby check --strict --allow "$here/link" --allow "$here/gone" -- a
    run -0 cubby check --strict --verify-roots --allow "$here/home" -- a
    run -0 cubby check --verify-roots --allow "$here/link" --allow "$here/gone" -- a
    contains "$output" "real path is $here/home" "gone: this allowed root is missing"
}

@test "the output is printable ASCII" {
    run -1 cubby check --allow /w -- $'/"\\\n\r\t\b\x1f\x7f ~' $'/\xc3\xa9\xe2\x80\xa8\xf0\x9f\x98\x80'
    contains "${lines[0]}" '"path":"/\"\\\n\r\t\u0008\u001f\u007f ~"}'
    contains "${lines[1]}" '"path":"/\u00e9\u2028\ud83d\ude00"}'
    run -0 cubby check --allow '/w"' -- a
    [ "$output" = '{"input":"a","decision":"allow","path":"/w\"/a","root":"/w\"","rel":"a"}' ]
}

@test "an argument that is not UTF-8 is rejected, and a real U+FFFD is not" {
    run -1 cubby check --allow /w -- $'x\xffy'
    [ "$output" = '{"input":"x\ufffdy","input_hex":"78ff79","decision":"reject","reason":"encoding"}' ]
    run -0 cubby check --allow /w -- $'x\xef\xbf\xbdy'
}

@test "a failed write or read is an error" {
    run -74 bash -c 'cubby check --allow /w -- a >&-'
    [ "${#lines[@]}" -eq 1 ]
    contains "$output" "standard output"
    run -74 bash -c 'yes 2>/dev/null | cubby check --allow /w --stdin >&-'
    [ "${#lines[@]}" -eq 1 ]
    run -74 cubby check --allow /w --stdin <.
    contains "$output" "standard input"
}
