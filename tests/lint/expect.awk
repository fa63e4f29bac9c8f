# Compares clang-tidy's output (the last file) with the comments of a test (the files before it).
# The comments are described in tests/lint/run.

function fail(place, problem) {
    printf "%s: %s\n", place, problem
    status = 1
}

function base(path) {
    sub(/.*\//, "", path)
    return path
}

function is_wanted(place, message) {
    return place in warnings && (warnings[place] == "" || index(message, warnings[place]))
}

FILENAME != ARGV[ARGC - 1] {
    place = base(FILENAME) ":" FNR
    if (match($0, /[;{})] *\/\/ warn(: |$)/))
        warnings[place] = substr($0, RSTART + RLENGTH)
    else if (/\/\/ strict$/ && strict == "true")
        warnings[place] = extra[place] = ""
    else if (/[;{})] *\/\/ also$/)
        notes[place] = "also used by "
    else if (match($0, /\/\/ note: /))
        notes[place] = substr($0, RSTART + RLENGTH)
    next
}

/:[0-9]+:[0-9]+: (warning|note): / {
    match($0, /:[0-9]+:[0-9]+: /)
    place = base(substr($0, 1, RSTART - 1)) ":" (substr($0, RSTART + 1) + 0)
    message = substr($0, RSTART + RLENGTH)
    if (place in notes && message ~ /^note/ && index(message, notes[place]))
        noted[place] = 1
    else if (message ~ /^note/ && message !~ /^note: also used by /)
        next
    else if (place in extra || (message ~ /^warning/ && is_wanted(place, message)))
        warned[place] = 1
    else
        fail(place, "unexpected " message)
}

END {
    for (place in warnings)
        if (!(place in warned))
            fail(place, "no warning " warnings[place])
    for (place in notes)
        if (!(place in noted))
            fail(place, "no note " notes[place])
    exit status
}
