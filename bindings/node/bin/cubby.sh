#!/bin/sh
# Read by bin/cubby, to replace the shell with this platform's `cubby`. Node would stay in between: it
# would close the descriptors above 2, reset ignored signals, and leave cubby running when killed.

# Without glibc's loader at its usual path, the musl command is the one that runs: it is static.
platform() {
    case $(uname -sm) in
    'Darwin arm64') echo darwin-arm64 ;;
    'Darwin x86_64') echo darwin-x64 ;;
    'Linux aarch64') echo "linux-arm64-$(libc /lib/ld-linux-aarch64.so.1)" ;;
    'Linux x86_64') echo "linux-x64-$(libc /lib64/ld-linux-x86-64.so.2)" ;;
    MINGW*' x86_64' | MSYS*' x86_64') echo win32-x64 ;; # Git's shell, which adds .exe to a name
    *) uname -sm ;;
    esac
}

libc() {
    if [ -e "$1" ] && getconf GNU_LIBC_VERSION >/dev/null 2>&1; then echo glibc; else echo musl; fi
}

# Prints the path of an executable copy of $1, for a package that this user cannot change.
cached_copy() {
    sum=$(cksum <"$1") || return
    folder=${XDG_CACHE_HOME:-${HOME:?}/.cache}/cubby/command-${sum% *}
    if [ ! -x "$folder/cubby" ] || ! cmp -s "$1" "$folder/cubby"; then
        umask 077
        mkdir -p "$folder" && copy=$(mktemp "$folder/XXXXXX") && cat "$1" >"$copy" &&
            chmod 700 "$copy" && mv -f "$copy" "$folder/cubby" || return
    fi
    echo "$folder/cubby"
}

find_command() {
    package=$(readlink -f -- "$0") || return
    package=${package%/bin/cubby}
    command=$package/build/cubby
    [ -f "$command" ] || command=$package/prebuilds/$(platform)/cubby
    if [ ! -f "$command" ]; then
        echo "cubby: there is no prebuilt command for $(platform); to build it from source, with a" \
            "C compiler, run \"node $package/build.js\"" >&2
        return 1
    fi
    # Some package managers and archives drop the executable bit.
    if [ -x "$command" ] || { chmod a+x "$command" 2>/dev/null && [ -x "$command" ]; }; then
        printf '%s\n' "$command"
    elif ! cached_copy "$command"; then
        echo "cubby: $command is not executable, and no executable copy of it can be made" >&2
        return 1
    fi
}

# Variables are set only in the subshell, so that none replaces one of the environment.
set -- "$(find_command)" "$@"
[ -n "$1" ] || exit 74
exec "$@"
