#!/usr/bin/env bats
# The command line, and the pages and completions that describe it.
# shellcheck disable=SC2154 # bats' run sets output

load helpers

option_names() {
    "$LINT" --help | sed -n '/^Names for --option/{n;p;}'
}

@test "--help and --version answer on stdout" {
    lint 0 --help
    [[ $output == "usage: cubby-lint "* ]]
    said_nothing
    lint 0 --version
    [[ $output =~ ^cubby-lint\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "wrong usage is exit 2 with the reason" {
    refused() {
        lint 2 "${@:2}"
        said "$1"
        [[ -z $output ]]
    }
    clean a.c
    refused 'name some files'
    refused 'name some files' -- a.c
    refused "unknown option '--frob'" --frob a.c
    refused "unknown option '-Iinclude'; compiler flags go after --" a.c -Iinclude
    refused '-p needs a value' a.c -p
    refused '-p may be given only once' -p one -p two
    refused 'the value of --baseline is empty' --baseline '' a.c
    refused 'a file name is empty' ''
    refused "from 1 to 256, not '0'" -j0 a.c
    refused "from 1 to 256, not '257'" -j 257 a.c
    refused "from 1 to 256, not 'a.c'" -j a.c
    refused "text or sarif, not 'xml'" --format xml a.c
    refused "no check 'cubby-nothing'" --disable cubby-nothing a.c
    refused "no option 'Resolver'" --option Resolver=f a.c
    refused 'name a models file with --models' --option Models=m.yaml a.c
    refused 'the value of --models is empty' --models '' a.c
    refused 'takes NAME=VALUE' --option Resolvers a.c
    refused "true or false, not 'maybe'" --option Strict=maybe a.c
    refused 'b.c is among the compiler flags' a.c -- b.c
    refused '-I needs a value' a.c -- -I
}

@test "the abbreviations that 0.1 accepted keep their meaning" {
    clean a.c
    lint 0 --f sarif a.c
    holds '.results == []'
    lint 2 --p absent.so a.c
    said 'cannot read the plugin absent.so'
}

@test "a failed write to stdout is exit 2" {
    faulty a.c
    to_full() { "$LINT" "$@" >/dev/full; }
    run -2 to_full --version
    run -2 to_full a.c
    [[ $output == *'cannot write to standard output: No space left on device'* ]]
}

@test "the pages and completions name every option and check that --help does" {
    lint 0 --help
    local word file
    for word in $(grep -oE -- ' --[a-z][a-z-]+' <<<"$output" | tr -d ' ' | cut -c3-) \
        $(grep -oE '^  cubby-[a-z-]+' <<<"$output") \
        $(option_names); do
        for file in docs/lint.md docs/man/cubby-lint.1 \
            completions/{cubby-lint.bash,_cubby-lint,cubby-lint.fish}; do
            grep -q -- "$word" "$TOP/$file" || fail "$file lacks $word"
        done
    done
}

@test "--help lists exactly the plugin's checks, and only options that it has" {
    local major plugin name
    major=$(majors | tail -n 1)
    plugin=$BUILD/lib/cubby/cubby-tidy-$major.so
    lint 0 --help
    diff <(grep -oE '^  cubby-[a-z-]+' <<<"$output" | tr -d ' ') \
        <("clang-tidy-$major" "--load=$plugin" "--config={Checks: '-*,cubby-*'}" --list-checks |
            grep -oE 'cubby-[a-z-]+' | sort)
    for name in $(option_names); do
        grep -q "$name" "$plugin" || fail "the plugin has no option $name"
    done
}

@test "bash completes options and their values" {
    # shellcheck source=/dev/null
    source "$TOP/completions/cubby-lint.bash"
    completes() {
        COMP_WORDS=(cubby-lint "${@:2}")
        COMP_CWORD=$(($# - 1))
        _cubby_lint || :
        [[ ${COMPREPLY[*]} == "$1" ]] || fail "got: ${COMPREPLY[*]}"
    }
    completes --strict --str
    completes sarif --format s
    completes 'text sarif' --format =
    completes cubby-fixed-tmp-path --disable = cubby-f
    completes '' a.c -- --str
}
