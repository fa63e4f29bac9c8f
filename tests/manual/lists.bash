# What the header, the library, --help and the manual each say, one item to a line.
# Paths are relative to the top of a checkout.

uncomment() {
    tr '\n' '\r' | sed -E 's,/\*([^*]|\*+[^*/])*\*+/,,g' | tr '\r' '\n'
}

# Joins C text into one line, without comments or directives.
flatten() {
    uncomment | awk '!continued && !/^#/; { continued = /\\$/ }' | tr '\n\t' '  '
    echo
}

# Leaves only the spaces that C needs.
squeeze() {
    sed -E 's/ +/ /g; s/ ?([^[:alnum:]_ ]) ?/\1/g; s/^ //'
}

function_names() {
    sed -E 's/\(.*//; s/.*[ *]//'
}

header_prototypes() {
    flatten <include/cubby.h | tr ';' '\n' |
        grep -v typedef | grep 'cubby_[a-z0-9_]*(' | sed 's/CUBBY_CHECKED//' | squeeze
}

page_prototypes() {
    awk -F '"' '
        function finish() { print type " " name "(" (arguments == "" ? "void" : arguments) ")" }
        function add(argument) { arguments = arguments (arguments == "" ? "" : ",") argument }
        /^\.Sh/ { inside = /SYNOPSIS/ }
        !inside { next }
        /^\.Ft/ { type = substr($0, 5) }
        /^\.F[no]/ { split($0, words, " "); name = words[2]; arguments = "" }
        /^\.F[na]/ { for (i = 2; i < NF; i += 2) add($i) }
        /^\.F[nc]/ { finish() }' "$@" | squeeze
}

# The structures and callbacks that standard input defines.
types() {
    flatten | grep -oE 'typedef (struct \w+ \{[^}]*\} \w+|\w+ \**\w+\([^)]*\));' | squeeze
}

header_constants() {
    uncomment <include/cubby.h | grep -oE '\bCUBBY_\w+' | grep -vx CUBBY_H
}

exported_names() {
    nm -D --defined-only "$BUILD/lib/libcubby.so" | awk '$2 != "A" { sub(/@.*/, ""); print $3 }'
}

# The header's functions stand in for a pattern that matches them all.
mapped_names() {
    ! grep -qF 'cubby_*;' lib/libcubby.map || header_prototypes | function_names
    flatten <lib/libcubby.map | grep -oE '\bcubby_\w+;' | tr -d ';'
}

# Prints NAME(SECTION) for each name under which a page is installed.
page_names() {
    awk '$1 == ".Sh" { inside = $2 == "NAME" }
        inside && $1 == ".Nm" { print $2 "(" substr(FILENAME, length(FILENAME)) ")" }' "$@"
}

# macro_arguments MACRO PAGE...
macro_arguments() {
    awk -v macro="$1" '/^\./ {
        sub(/^\./, "")
        wanted = 0
        for (i = 1; i <= NF; i++)
            if ($i ~ /^[A-Z][a-z]$/) wanted = $i == macro
            else if (wanted && $i ~ /[[:alnum:]]/) print $i
    }' "${@:2}"
}

page_options() {
    macro_arguments Fl "$1" | sed 's/^/-/'
}

own_references() {
    grep -ohE '\bXr (lib)?cubby[a-z0-9_-]* [0-9]' docs/man/* | awk '{ print $2 "(" $3 ")" }'
}

# The strings of one word in the code that makes reports are its kinds and states.
report_words() {
    grep -ohE '"[a-z][a-z-]*"' lib/inspect/{scan,status,diagnose,clean}.c | tr -d '"'
}

# help_options [COMMAND]
help_options() {
    cubby "$@" --help | tr -cs 'a-zA-Z0-9-' '\n' | grep -E '^--?[a-zA-Z0-9]'
}

# help_words [COMMAND]: the commands, or the operations of one.
help_words() {
    cubby "$@" --help |
        sed -nE "s/^  ([a-z]+) .*/\\1/p; s/^(usage:)? +cubby ${1:--} ([a-z|]+) .*/\\2/p" |
        tr '|' '\n' | sort -u
}
