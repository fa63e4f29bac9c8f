# Judges one suite of one release, given the file of exceptions and then a line for each test:
# "pass", "fail" or "skip", a tab, and its name. The variable status is the test runner's.
function complain(text) {
    print release " " suite ": " text
    failed = 1
}

BEGIN { FS = "\t" }

FILENAME == ARGV[1] {
    if ($1 "" == release "" && $2 == suite)
        wrong_result[$3] = $4
    next
}

{
    count[$1]++
    had[$2, $1] = 1
    if ($1 == "pass" && $2 ~ /runs.todays.build/)
        probed = 1
    else if ($1 == "skip")
        print release " " suite ": skipped: " $2
    else if ($1 == "fail" && $2 in wrong_result)
        print release " " suite ": excepted: " $2 ": " wrong_result[$2]
    else if ($1 == "fail")
        complain("failed: " $2)
}

END {
    for (name in wrong_result) {
        if (!((name, "fail") in had) && !((name, "skip") in had))
            complain("the exception matches no failing test: " name)
    }
    if (!probed)
        complain("no probe showed that the tests ran today's build")
    else if (count["pass"] < 2)
        complain("no test of the release passed")
    if (status != (count["fail"] > 0))
        complain("the test runner exited " status)
    printf "%s %s: %d passed, %d failed, %d skipped\n", release, suite, count["pass"] - probed,
        count["fail"], count["skip"]
    exit failed
}
