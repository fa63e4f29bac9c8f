# Shared by the .bats files here, which run in a session of tools/wine. Each test works in a scratch
# directory on C:, which is also its CUBBY_PARENT.

bats_require_minimum_version 1.5.0

: "${WINE:?run make check-windows}" "${BUILD:?run make check-windows}"
# shellcheck source=tests/support/signal.bash
source "$(dirname "${BASH_SOURCE[0]}")/../support/signal.bash"
# shellcheck source=tests/windows/paths.bash
source "$(dirname "${BASH_SOURCE[0]}")/paths.bash"

CUBBY=$BUILD/windows/bin/cubby.exe

cubby() {
    "$WINE" "$CUBBY" "$@"
}

# A file that has a setup of its own calls this first.
enter_scratch() {
    SCRATCH=$(mktemp -d "$WINEPREFIX/drive_c/test.XXXXXX")
    cd "$SCRATCH" || return
    own_descendants "$SCRATCH"
    unset CUBBY_SCOPE CUBBY_HELD
    CUBBY_PARENT=$(windows_path "$SCRATCH")
    export CUBBY_PARENT
}

setup() {
    enter_scratch
}
