#!/usr/bin/env bats
# Shows that kills_test can tell. mk/windows-tests.mk says what each mutant lacks.

load helpers

# caught PROGRAM PATTERN
caught() {
    run -1 "$WINE" "$BUILD/windows/tests/$1.exe"
    echo "$output"
    [[ $output =~ $2 ]]
}

@test "a LockFileEx that keeps nobody out is caught" {
    caught mutants/shared 'two holders|more holders|was invented|was not told|while it was held'
}

@test "a death that is not told is caught" {
    caught mutants/silent 'a death was not told'
}

@test "a death that is invented is caught" {
    caught mutants/alarmist 'a death was invented'
}

@test "one slot too many is caught" {
    caught mutants/roomy 'more holders than slots'
}

@test "a command that outlives its lock is caught" {
    KILLS_COMMAND=$(tool naive_lock) caught windows/kills_test 'a holder ran on after its lock'
}
