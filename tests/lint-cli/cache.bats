#!/usr/bin/env bats
# The cache of summaries: when a file is parsed again, and that the answer is never a stale one.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own environment; run sets output

load helpers

# needs_header DIRECTIVE: a.c has a finding, at line 6, if the directive leaves BAD true.
needs_header() {
    faulty_if BAD a.c
    sed -i "1i $1" a.c
}

# header FILE VALUE
header() {
    mkdir -p "$(dirname "$1")"
    echo "#define BAD $2" >"$1"
}

# cached ARGUMENT...: the files are clean, and a second run parses none.
cached() {
    lint_watched 0 "$@"
    lint_watched 0 "$@"
    parsed
}

entries() {
    find "$XDG_CACHE_HOME/cubby-lint" -type f
}

@test "a second run parses nothing and says the same, and an edit has only that file parsed" {
    two_files
    lint_watched 1 name.c use.c -- -fconserve-stack
    local first=$output$stderr
    said 'ignoring -fconserve-stack'
    touch name.c new.o
    lint_watched 1 name.c use.c -- -fconserve-stack
    parsed
    [[ $output$stderr == "$first" ]]
    lint_watched 1 name.c use.c
    sed -i 's|/tmp/||' name.c
    lint_watched 0 name.c use.c
    parsed name.c
}

@test "a header's edit is seen even if its size and time stay the same" {
    needs_header '#include <h.h>'
    header system/h.h 0
    clean b.c
    cached a.c b.c -- -isystem system
    touch -r system/h.h stamp
    header system/h.h 1
    touch -r stamp system/h.h
    lint_watched 1 a.c b.c -- -isystem system
    parsed a.c
}

@test "flags, options, the directory, CPATH, the plugin and clang-tidy are all in the key" {
    clean a.c
    again() {
        lint_watched 0 "$@"
        parsed a.c
    }
    cached a.c
    again a.c -- -DX
    again --strict a.c
    CPATH=$PWD again a.c
    mkdir sub
    (cd sub && again ../a.c)
    echo 'CheckOptions: {cubby.Builders: f}' >.clang-tidy
    again a.c
    echo '# another version' >>"${WATCHED[1]}"
    again a.c
    cp "${WATCHED[3]}" plugin.so
    WATCHED[3]=plugin.so
    cached a.c
    echo >>plugin.so
    again a.c
}

@test "a new header that shadows another is seen, wherever it appears" {
    local place flags=(-iquote quoted -Iabsent -Iearly -Ilate)
    mkdir early
    header late/sub/h.h 0
    for place in early absent quoted .; do
        needs_header '#include "sub/h.h"'
        cached a.c -- "${flags[@]}"
        header "$place/sub/h.h" 1
        lint_watched 1 a.c -- "${flags[@]}"
        rm "$place/sub/h.h"
    done
}

@test "a header that a macro or -include names can be shadowed too" {
    header late/h.h 0
    mkdir src
    needs_header '#include NAME'
    mv a.c src
    cached src/a.c -- -Ilate '-DNAME="h.h"'
    header src/h.h 1
    lint_watched 1 src/a.c -- -Ilate '-DNAME="h.h"'
    faulty_if BAD src/b.c
    cached src/b.c -- -Ilate -include h.h
    header h.h 1
    lint_watched 1 src/b.c -- -Ilate -include h.h
}

@test "a header that __has_include did not find is seen when it appears" {
    faulty_if '__has_include(<optional.h>)' a.c
    cached a.c -- -Iinclude
    header include/optional.h 1
    lint_watched 1 a.c -- -Iinclude
}

@test "a symlink that is pointed at another header or directory is seen" {
    needs_header '#include <h.h>'
    header good/h.h 0
    header bad/h.h 1
    ln -s good include
    cached a.c -- -Iinclude
    ln -sfn bad include
    lint_watched 1 a.c -- -Iinclude
    ln -s good/h.h h.h
    cached a.c -- -I.
    ln -sf bad/h.h h.h
    lint_watched 1 a.c -- -I.
}

@test "a file that is edited or shadowed just after its parse leaves no stale entry" {
    needs_header '#include <h.h>'
    header late/h.h 0
    mkdir early
    echo 'echo "#define BAD 1" >late/h.h' >after-summary
    lint_watched 2 a.c -- -Iearly -Ilate
    rm after-summary
    lint_watched 1 a.c -- -Iearly -Ilate
    header late/h.h 0
    echo 'echo "#define BAD 1" >early/h.h' >after-summary
    lint_watched 0 a.c -- -Iearly -Ilate
    rm after-summary
    lint_watched 1 a.c -- -Iearly -Ilate
}

@test "a file that does not compile is never cached" {
    echo 'int broken( {' >a.c
    lint_watched 2 a.c
    lint_watched 2 a.c
    parsed a.c
}

@test "an entry that is cut short, altered or another file's is said, and is replaced" {
    clean b.c
    lint_watched 0 b.c
    mv "$(entries)" other
    faulty a.c
    lint_watched 1 a.c
    local damage
    for damage in 'truncate -s 0' 'truncate -s -9' 'sed -i s/a\.c/b.c/' 'cp other'; do
        $damage "$(entries)"
        lint_watched 1 a.c
        found a.c:4
        said 'it is damaged'
        lint_watched 1 a.c
        parsed
        said_nothing
    done
}

@test "the cache is private, under XDG_CACHE_HOME or else ~/.cache, and --no-cache leaves it alone" {
    clean a.c
    lint 0 --no-cache a.c
    [[ ! -e $XDG_CACHE_HOME ]]
    umask 0
    cached a.c
    [[ $(stat -c %a "$XDG_CACHE_HOME/cubby-lint" "$(entries)" | xargs) == '700 600' ]]
    lint_watched 0 --no-cache a.c
    parsed a.c
    [[ ! -e $HOME/.cache ]]
    XDG_CACHE_HOME=relative lint 0 a.c
    [[ -d $HOME/.cache/cubby-lint && ! -e relative ]]
}

@test "an unusable cache is said, and the run goes on" {
    faulty a.c
    XDG_CACHE_HOME=$PWD/a.c lint 1 a.c
    said "running without a cache: $PWD/a.c/cubby-lint: Not a directory"
    XDG_CACHE_HOME='' HOME='' lint 1 a.c
    said 'running without a cache: neither'
    lint_watched 1 a.c
    local entry
    entry=$(entries)
    chmod g+w "$XDG_CACHE_HOME/cubby-lint"
    lint_watched 1 a.c
    said 'other users have access to it'
    parsed a.c
    chmod g-w "$XDG_CACHE_HOME/cubby-lint"
    rm "$entry"
    mkdir "$entry"
    lint_watched 1 a.c
    said 'Is a directory'
    [[ -z $(entries) ]]
}

@test "a cache that another user owns is not used" {
    ((EUID == 0)) || skip 'only root can give a directory away'
    clean a.c
    cached a.c
    chown 1 "$XDG_CACHE_HOME/cubby-lint"
    lint_watched 0 a.c
    said 'it belongs to another user'
    parsed a.c
}

@test "above 1 GiB, the entries used longest ago are removed, and nothing else" {
    clean a.c
    clean b.c
    cached a.c
    local cache=$XDG_CACHE_HOME/cubby-lint zeros
    zeros=$(printf '%063d' 0)
    touch -d '9 days ago' "$(entries)"
    truncate -s 600M "$cache"/{"$zeros"{1,2},notes}
    touch -d '3 days ago' "$cache"/{"${zeros}1",notes}
    touch -d '2 days ago' "$cache/${zeros}2"
    lint_watched 0 a.c b.c
    [[ ! -e $cache/${zeros}1 && -e $cache/${zeros}2 && -e $cache/notes ]]
    lint_watched 0 a.c b.c
    parsed
}

@test "a run is not disturbed by another that replaces its entries, or by their removal" {
    two_files
    lint_watched 1 name.c use.c
    echo >>use.c
    echo "rm after-summary; '$LINT' ${WATCHED[*]} name.c use.c >inner 2>&1
        rm '$XDG_CACHE_HOME'/cubby-lint/*" >after-summary
    lint_watched 1 name.c use.c
    found use.c:5
    said_nothing
    [[ $(<inner) == "$output" ]]
}
