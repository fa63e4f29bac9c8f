#!/usr/bin/env bats
# The rules for exceptions, on made-up results, and the refusals of the scripts.

bats_require_minimum_version 1.5.0

setup() {
    HERE=$BATS_TEST_DIRNAME
    cd "$BATS_TEST_TMPDIR" || return
    : >exceptions
}

except() {
    printf '%s\t%s\t%s\t%s\n' "$@" >exceptions
}

# verdict RUNNER_STATUS [RESULT NAME]...
verdict() {
    printf '%s\t%s\n' "${@:2}" |
        awk -v release=0.1 -v suite=cli -v status="$1" -f "$HERE/verdict.awk" exceptions -
}

GOOD=(pass 'the suite runs todays build' pass one)

@test "a failure needs an exception for its release, suite and name" {
    run -0 verdict 0 "${GOOD[@]}"
    run -1 verdict 1 "${GOOD[@]}" fail two
    except 0.1 node two 'it was wrong'
    run -1 verdict 1 "${GOOD[@]}" fail two
    except 0.10 cli two 'it was wrong'
    run -1 verdict 1 "${GOOD[@]}" fail two
    except 0.1 cli two 'it was wrong'
    run -0 verdict 1 "${GOOD[@]}" fail two
    [[ $output == *'excepted: two: it was wrong'* ]]
    run -1 verdict 1 "${GOOD[@]}" fail two fail three
}

@test "an exception fails if its test is missing or passes" {
    except 0.1 cli two 'it was wrong'
    run -1 verdict 0 "${GOOD[@]}"
    [[ $output == *'matches no failing test: two'* ]]
    run -1 verdict 0 "${GOOD[@]}" pass two
}

@test "an exception fails without a listed release, a suite and the wrong result" {
    check() { awk -v releases='0.1 0.2' -f "$HERE/exceptions.awk" exceptions; }
    except 0.2 cli two 'it was wrong'
    run -0 check
    except 0.3 cli two 'it was wrong'
    run -1 check
    except 0.1 perl two 'it was wrong'
    run -1 check
    except 0.1 cli two ''
    run -1 check
}

@test "a suite fails without its probe, without tests, or when its runner breaks" {
    run -1 verdict 0 pass one pass two
    run -1 verdict 0 "${GOOD[@]:0:2}"
    run -1 verdict 124 "${GOOD[@]}"
}

@test "a release's tests do not start outside a PID namespace of their own" {
    OUTER_NAMESPACE=$(readlink /proc/self/ns/pid)
    export OUTER_NAMESPACE WORK=$PWD
    CUBBY_TEST_NO_SKIP='' run -0 "$HERE/own-suite" 0.1 cli
    [[ $output == 'skipped: '*'PID namespace'* ]]
    CUBBY_TEST_NO_SKIP=1 run -1 "$HERE/own-suite" 0.1 cli
    [[ $output == *'PID namespace'* ]]
}

@test "a tarball and a shallow clone are told what they lack" {
    export BUILD=$PWD/build GIT_CONFIG_GLOBAL=/dev/null
    mkdir -p tree/tests/compat
    cp "$HERE/releases" tree/tests/compat
    cd tree
    run -1 "$HERE/run"
    [[ $output == *'no git checkout'* ]]
    git init -q .
    git add .
    for message in first second; do
        git -c user.name=test -c user.email=test@localhost commit -q --allow-empty -m "$message"
    done
    git clone -q --depth 1 "file://$PWD" ../shallow
    cd ../shallow
    run -1 "$HERE/run"
    [[ $output == *'git fetch --unshallow'* ]]
}
