# Prints each preprocessor conditional in these C files, except for a header's include guard and
# the public header's tests for C++ and for GCC's attributes.

function report(where, text) {
    print where ": system conditional outside lib/os: " text
}

# An #ifndef is a guard only if the next line defines its name, as nothing.
function settle_guard(line) {
    if (guard != "" && line != "#define " guard)
        report(guard_at, "#ifndef " guard)
    guard = ""
}

FNR == 1 { settle_guard(""); directives = 0 }

{ settle_guard($0) }

/^[ \t]*#/ { directives++ }

!/^[ \t]*#[ \t]*(if|elif)/ { next }

FILENAME ~ /\.h$/ && directives == 1 && /^#ifndef [A-Z0-9_]+_H$/ {
    guard = $2
    guard_at = FILENAME ":" FNR
    next
}

FILENAME == "include/cubby.h" && /^#(ifdef __cplusplus|if defined\(__GNUC__\))$/ { next }

{ report(FILENAME ":" FNR, $0) }

END { settle_guard("") }
