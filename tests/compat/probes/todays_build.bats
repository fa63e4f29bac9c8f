#!/usr/bin/env bats
# Joins a release's command-line tests, to show which command their helpers put on PATH.

load common

@test "the suite runs todays build" {
    cmp "$(command -v cubby)" "$CUBBY_TEST_BUILD/bin/cubby"
}
