# What differs in a session of tools/wine, where the builds for Windows play. run, play and
# driver.sh each read this after their own functions, and it replaces some of those.
# shellcheck disable=SC2034,SC2154 # the variables are theirs

# shellcheck source=tests/windows/paths.bash
source "$WINDOWS_TESTS/paths.bash"

# ---- run ----

DRIVERS=(command python node)

# wrap NAME WORD...: makes a command that runs a Windows program on the driver that it is given last.
wrap() {
    # shellcheck disable=SC2016 # for that command
    printf '#!/usr/bin/env bash\nexec "$WINE"%s "${@/#\\//Z:/}"\n' "$(printf ' %q' "${@:2}")" \
        >"$PROGRAMS/$1"
    chmod +x "$PROGRAMS/$1"
}

prebuilt() {
    echo "${PREBUILT:?tests/windows/run builds the bindings}"
}

prepare_python() {
    cp -R bindings/python/cubby "$PROGRAMS"
    cp "$(prebuilt)/_native.pyd" "$PROGRAMS/cubby"
    wrap python "$(tools/runtime python3.10.exe)" -X utf8
    PYTHON=$PROGRAMS/python
}

prepare_node() {
    local package=$PROGRAMS/node_modules/libcubby

    mkdir -p "$package/prebuilds"
    cp -R bindings/node/. "$package"
    cp -R "$(prebuilt)" "$package/prebuilds"
    wrap node "$(tool stagehand)" relay -- "$(windows_path "$(tools/runtime node.exe)")"
}

prepare() {
    case $1 in
    command) ;;
    python | node) [ -e "$PROGRAMS/$1" ] || "prepare_$1" ;;
    mixed) prepare python && prepare node ;;
    *) die "'$1' is not one of: ${DRIVERS[*]} mixed" ;;
    esac
    if [ -z "${ROOT_NAME:-}" ]; then
        ROOT_NAME=$(CUBBY_PARENT=$(windows_path "$PROGRAMS") cubby --app app path)
        export ROOT_NAME=${ROOT_NAME##*\\} PATH=$PROGRAMS:$PATH
    fi
}

# reason_to_skip TITLE: fails unless tests/windows/skipped lists it.
reason_to_skip() {
    local test reason

    while IFS='|' read -r _ test reason; do
        # shellcheck disable=SC2053 # a pattern
        [[ " table:${1// /_} " != $test ]] || { echo "${reason# }" && return; }
    done <"$WINDOWS_TESTS/skipped"
    return 1
}

# ---- play ----

SCRATCH_PARENT=$WINEPREFIX/drive_c

in_new_session() { exec setsid "$@"; }

# A lock's FIFOs are empty files, and a root always holds the file that its locks are taken on.
until_there() { eventually test -e "$1"; }
ls() { command ls --ignore=.cubby-locks "$@"; }

choose_root() {
    CUBBY_PARENT=$(windows_path run)
    export CUBBY_PARENT ROOT=$scratch/run/$ROOT_NAME
}

# Any call to Wine's server looks like sleep, so a waiter is given time to answer wrongly.
let_settle() { sleep 0.5; }

# ---- driver.sh ----

cubby() { "$WINE" "$BUILD/windows/bin/cubby.exe" "$@"; }
here() { windows_path .; }

run_holder() {
    local status=0

    : >"order.$$"
    cubby "${@:2}" -- "$(tool stagehand)" hold "$1" "order.$$" >&4 || status=$?
    cat "order.$$"
    return "$status"
}

add_one() { cubby lock "$1" -- "$(tool stagehand)" add-one; }
