# Loaded by the tests of a release, whose files tests/release/run has put in $DIST.

# shellcheck disable=SC2034 # the tests use PLATFORMS and BINARIES
load ../cli/common
load ../support/readme

: "${DIST:?run make check-release}"
HERE=$BATS_TEST_DIRNAME
mapfile -t PLATFORMS < <(awk '!/^#/ { print $1 }' "$HERE/../../packaging/platforms")

wheel_of() {
    local tag
    tag=$(awk -v name="$1" '$1 == name { print $3 }' "$HERE/../../packaging/platforms")
    echo "$DIST/libcubby-$VERSION-cp310-abi3-$tag.whl"
}

archive_of() {
    case $1 in
    win32-*) echo "$DIST/cubby-$VERSION-$1.zip" ;;
    *) echo "$DIST/cubby-$VERSION-$1.tar.gz" ;;
    esac
}

# unpack PLATFORM: puts its command in command/, its wheel in site/ and the Node package in
# node_modules/. BINARIES lists the command, the addon and the extension.
unpack() {
    local addon=node_modules/libcubby/prebuilds/$1/cubby.node
    rm -rf command site node_modules
    mkdir -p command node_modules/libcubby
    tar -xzf "$DIST/libcubby-$VERSION.tgz" -C node_modules/libcubby --strip-components=1
    unzip -q -d site "$(wheel_of "$1")"
    if [[ $1 == win32-* ]]; then
        unzip -q -d command "$(archive_of "$1")"
        mv "command/cubby-$VERSION-$1"/* command
        BINARIES=(command/cubby.exe "$addon" site/cubby/_native.pyd)
    else
        tar -xzf "$(archive_of "$1")" -C command --strip-components=1
        BINARIES=(command/cubby "$addon" site/cubby/_native.abi3.so)
    fi
}

# meets_the_command PROGRAM...: while this machine's own cubby holds a lock, the program must find
# it busy, make the file `waiting`, and wait. The holder is then killed, and the program must write
# died=1 to the file `result`. The key and the write use libmd and libbsd.
meets_the_command() {
    local holder program
    rm -f holder waiting result
    hold holder lock job --key 'a key'
    holder=$!
    start "$@"
    program=$!
    # On a busy machine, a runtime under qemu can take more than one `eventually` to start.
    for _ in 1 2 3 4 5; do
        if eventually waits_or_has_ended "$program"; then break; fi
    done
    [ -e waiting ] && [ ! -e result ] || return
    signal_own KILL "$holder"
    signal_own KILL "$(cat holder)"
    wait "$program"
    [ "$(cat result)" = died=1 ]
}

waits_or_has_ended() {
    [ -e waiting ] || is_gone "$1"
}

# Puts failing stand-ins for the build tools first on the PATH.
hide_compilers() {
    local tool
    for tool in cc gcc clang c++ g++ make pkg-config node-gyp; do
        ln -s /bin/false "$SCRATCH/bin/$tool"
    done
}
