# Paths as Windows spells them, in a session of tools/wine.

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
