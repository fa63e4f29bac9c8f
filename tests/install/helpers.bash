# Loaded by the tests of `make install`. They install what is already built in $BUILD.

load ../cli/common

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
: "${BUILD:?run make check-install}"
export XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache # cubby-lint would write to the user's own

# Runs make as a user would, with none of the settings of the make that runs the tests.
plain_make() {
    env -u MAKEFLAGS -u MAKELEVEL -u DESTDIR -u PREFIX -u LIBDIR -u INCLUDEDIR -u DATADIR \
        make -s --no-print-directory -C "$TOP" "$@"
}

# The same, on the finished build.
run_make() {
    plain_make -o all BUILD="$BUILD" LLVM="$LLVM" "$@"
}

# Lists what is beneath a directory, other than directories.
files_in() {
    find "$1" ! -type d -printf '%P\n' | LC_ALL=C sort
}

needs_lint() {
    [ -z "$LLVM" ] || return 0
    [ -z "${CUBBY_TEST_NO_SKIP:-}" ] || return 1
    skip "skipped: cubby-lint is not built"
}
