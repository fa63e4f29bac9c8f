# Loaded by the tests of the packages. $TARBALL is made once for each file, outside the checkout.

load ../install/helpers

make_tarball() {
    export TARBALL="$BATS_FILE_TMPDIR/cubby-$VERSION.tar.gz"
    (cd "$TOP" && packaging/dist "$BATS_FILE_TMPDIR" >/dev/null)
}

# make_in DIRECTORY ARGUMENT...: as a user would, so with none of this build's settings.
make_in() {
    (
        unset BUILD SANITIZE
        TOP=$1 plain_make "${@:2}"
    )
}

# sandboxed FUNCTION: runs it where what it installs on the machine is forgotten afterwards.
sandboxed() {
    mkdir "$SCRATCH/layers"
    PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin TOP=$TOP \
        "$BATS_TEST_DIRNAME/sandbox" "$SCRATCH/layers" \
        bash -exc "$(declare -f "$1" takes_locks contains); $1"
}

# takes_locks PREFIX: the command there, and a program built on the library there, each take one.
takes_locks() {
    local cubby=$1/bin/cubby status=0
    [ "$("$cubby" lock job -- ls "$ROOT")" = job.lock ]
    "$cubby" lock job -- env -u CUBBY_HELD "$cubby" lock job --nowait -- true || status=$?
    [ "$status" -eq 75 ]
    pkg-config --cflags --libs cubby | xargs "$CC" -o program "$TOP/tests/install/take_lock.c"
    [ "$(./program)" = "$VERSION $ROOT" ]
    contains "$(ldd program)" "${1#/usr}/lib/"
}

# needs WHAT COMMAND...: skips the test unless the command succeeds.
needs() {
    ! "${@:2}" >/dev/null || return 0
    echo "needs $1"
    [ -z "${CUBBY_TEST_NO_SKIP:-}" ] || return 1
    skip "skipped: needs $1"
}
