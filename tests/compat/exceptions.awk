# Checks the form of the file of exceptions. verdict.awk reads only the lines of one release and
# suite, so it would pass over a line that misspells either.
BEGIN { FS = "\t" }

/^(#|$)/ { next }

NF != 4 || !index(" " releases " ", " " $1 " ") || $2 !~ /^(cli|python|node)$/ || $4 !~ /[^ ]/ {
    print FILENAME ":" FNR ": wants a listed release, a suite, a test and the wrong result, between tabs"
    failed = 1
}

END { exit failed }
