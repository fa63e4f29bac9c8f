# Shared by the .bats files here, which run in a session of tools/wine. Each test works in a scratch
# directory on C:, which is also its CUBBY_PARENT.

bats_require_minimum_version 1.5.0

: "${WINE:?run make check-windows}" "${BUILD:?run make check-windows}"
# shellcheck source=tests/support/signal.bash
source "$(dirname "${BASH_SOURCE[0]}")/../support/signal.bash"

CUBBY=$BUILD/windows/bin/cubby.exe

cubby() {
    "$WINE" "$CUBBY" "$@"
}

# windows_path PATH: the same place as Windows spells it.
windows_path() {
    local path
    path=$(realpath -ms "$1")
    case $path in
    "$WINEPREFIX"/drive_c/*) path=C:${path#"$WINEPREFIX"/drive_c} ;;
    *) path=Z:$path ;;
    esac
    printf '%s\n' "${path//\//\\}"
}

# unix_path PATH: the reverse, for a path with a drive.
unix_path() {
    local path=${1//\\//}
    case $path in
    [Cc]:*) printf '%s\n' "$WINEPREFIX/drive_c${path:2}" ;;
    *) printf '%s\n' "${path:2}" ;;
    esac
}

# tool NAME: the Windows path of the program that is built from tools/NAME.c.
tool() {
    windows_path "$BUILD/windows/tests/windows/tools/$1.exe"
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
