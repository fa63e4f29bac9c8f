# For tests of how the root is chosen, which need other users and mounts of their own.

# shellcheck disable=SC2154 # bats sets status, output and stderr
ALICE=61001
BOB=61002

setup() {
    common_setup
    needs_root "other uids and mounts"
    unset XDG_RUNTIME_DIR HOME
    BOOT=$(cut -c1-8 /proc/sys/kernel/random/boot_id)
    export BOOT
    mkdir -m 1777 shared tmp
    mkdir "tmp/${SCRATCH##*/}" slash-run
    own alice "$ALICE" 755
    own bob "$BOB" 755
    own alice-run "$ALICE" 700
    printf 'root:x:0:0::%s/home:/bin/sh\n' "$SCRATCH" >passwd
    : >mounts
}

# own DIRECTORY UID MODE
own() {
    mkdir -p "$1"
    chown "$2:$2" "$1"
    chmod "$3" "$1"
}

# half_made DIRECTORY MODE: alice's new directory has this mode for a while, as if its maker were slow
# to undo a umask. It is kept new, so that a busy machine cannot age it.
half_made() {
    install -d -o "$ALICE" -g "$ALICE" -m 700 "$1"
    chmod "$2" "$1"
    # shellcheck disable=SC2016 # for the inner shell
    start sh -c 'for i in 1 2 3; do touch "$1"; sleep 0.1; done; chmod 700 "$1"' sh "$1"
}

give_passwd_entry() {
    printf 'alice:x:%s:%s::%s/alice:/bin/sh\n' "$ALICE" "$ALICE" "$SCRATCH" >>passwd
}

# inside UID [VARIABLE=VALUE]... COMMAND...: runs as that user with the test's own /tmp, /run and
# /etc/passwd, after the commands in the file `mounts`.
inside() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare -m sh -ec '
        mount --bind passwd /etc/passwd
        mount --bind slash-run /run
        . ./mounts
        mount --rbind . "tmp/${PWD##*/}"
        mount --rbind tmp /tmp
        user=$1
        shift
        exec setpriv --reuid="$user" --regid="$user" --clear-groups env "$@"' sh "$@"
}

# alice [VARIABLE=VALUE]... COMMAND...: sets status, output and stderr.
alice() {
    run --separate-stderr inside "$ALICE" HOME="$SCRATCH/alice" "$@"
    echo "exit $status, stdout '$output', stderr '$stderr'"
}

# chose PATH: the last run printed this root.
chose() {
    [ "$status" -eq 0 ]
    [ "$output" = "$1" ]
}

chose_silently() {
    chose "$1"
    [ -z "$stderr" ]
}

# warned PART...: the last run gave exactly one warning, with these parts.
warned() {
    [ "$(wc -l <<<"$stderr")" -eq 1 ]
    contains "$stderr" "cubby: warning: " "$@"
}

# refused STATUS PART...
refused() {
    [ "$status" -eq "$1" ]
    [ -z "$output" ]
    contains "$stderr" "${@:2}"
}

home_root() {
    echo "$SCRATCH/alice/.local/state/cubby/run-$BOOT"
}
