#!/usr/bin/env bats
# Programs that were compiled and linked against the release, on today's shared library.

load helpers

# Prints the library's functions, each with its symbol version.
exports() {
    nm -D --defined-only "$1/lib/libcubby.so" | awk '$2 == "T" { sub("@@", "@"); print $3 }' | sort
}

# tours VERSION ITS_BUILD
tours() {
    run -0 "$1-client" tour
    [ "${lines[0]}" -ef "$2/lib/libcubby.so" ]
    diff - <(printf '%s\n' "${lines[@]:1}" | uniq) <<END
progress 1 7
stat 1 640 7 1 $(stat -c '%i %Y' file)
audit open ../file
report 1 1
escape 1
decision 1 /srv/b /srv b
item lock tour shared $ROOT/tour.lock 1 0
END
}

@test "a program gets the same structures and callbacks from either library" {
    [ ! "$OLD_BUILD/lib/libcubby.so" -ef "$BUILD/lib/libcubby.so" ]
    tours old "$OLD_BUILD"
    tours new "$BUILD"
}

@test "the release's example daemon serves on today's library, and has no other mapped" {
    serves server new
    [ "$(grep -o '/.*libcubby.*' "/proc/${PID[server]}/maps" | sort -u)" -ef "$BUILD/lib/libcubby.so" ]
    answers server new
    new-daemon ask stop
    wait "${PID[server]}"
}

@test "today's library has every function of the release, in the same symbol version" {
    exports "$OLD_BUILD" >old.txt
    grep -q '^cubby_root_open@' old.txt
    run -0 comm -23 old.txt <(exports "$BUILD")
    [ -z "$output" ]
}
