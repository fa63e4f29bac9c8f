# Compares clang-tidy's output (the second file) with the comments of a test (the first).
# The comments are described in tests/lint/run.

function fail(line, problem) {
    printf "line %d: %s\n", line, problem
    status = 1
}

FILENAME == ARGV[1] {
    if (match($0, /; *\/\/ warn(: |$)|[{)] *\/\/ warn(: |$)/))
        warnings[FNR] = substr($0, RSTART + RLENGTH)
    else if (/\/\/ strict$/ && strict == "true")
        warnings[FNR] = ""
    else if (match($0, /\/\/ note: /))
        notes[FNR] = substr($0, RSTART + RLENGTH)
    next
}

/:[0-9]+:[0-9]+: (warning|note): / {
    match($0, /:[0-9]+:[0-9]+: /)
    line = substr($0, RSTART + 1) + 0
    message = substr($0, RSTART + RLENGTH)
    if (message ~ /^note/) {
        if (line in notes && index(message, notes[line]))
            noted[line] = 1
    } else if (line in warnings && (warnings[line] == "" || index(message, warnings[line]))) {
        warned[line] = 1
    } else {
        fail(line, "unexpected " message)
    }
}

END {
    for (line in warnings)
        if (!(line in warned))
            fail(line, "no warning " warnings[line])
    for (line in notes)
        if (!(line in noted))
            fail(line, "no note " notes[line])
    exit status
}
