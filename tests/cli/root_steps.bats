#!/usr/bin/env bats
# The order of the steps, the scopes, and each reason to skip a base.
# shellcheck disable=SC2154 # bats sets stderr

load common
load root

@test "the steps come in order, and unset or empty ones are passed in silence" {
    own state "$ALICE" 700
    all=(XDG_RUNTIME_DIR="$SCRATCH/alice-run" TMPDIR="$SCRATCH/shared" XDG_STATE_HOME="$SCRATCH/state")
    alice "${all[@]}" cubby path
    chose_silently "$SCRATCH/alice-run/cubby"
    alice "${all[@]}" XDG_RUNTIME_DIR= cubby path
    chose_silently "$SCRATCH/shared/cubby-$ALICE"
    alice "${all[2]}" TMPDIR= cubby path
    chose_silently "$SCRATCH/state/cubby/run-$BOOT"
    alice cubby path
    chose_silently "$(home_root)"
    [ "$(stat -c %a alice/.local alice/.local/state alice/.local/state/cubby "$output" | sort -u)" = 700 ]
}

@test "scope boot ignores the variables, and scope persistent has no boot id" {
    own state "$ALICE" 700
    all=(XDG_RUNTIME_DIR="$SCRATCH/alice-run" TMPDIR=relative XDG_STATE_HOME="$SCRATCH/state")
    alice "${all[@]}" cubby --scope boot path
    chose_silently "$(home_root)"
    alice "${all[@]}" CUBBY_SCOPE=persistent cubby path
    chose_silently "$SCRATCH/state/cubby/keep"
    alice "${all[@]}" CUBBY_SCOPE=persistent cubby --scope auto path
    chose_silently "$SCRATCH/alice-run/cubby"
    alice CUBBY_SCOPE=forever cubby path
    refused 2 CUBBY_SCOPE forever
}

@test "a parent wins over any scope, and fails instead of being skipped" {
    alice CUBBY_PARENT="$SCRATCH/shared" cubby --scope persistent path
    chose_silently "$SCRATCH/shared/cubby-$ALICE"
    alice cubby --parent "$SCRATCH/missing" path
    refused 66 "$SCRATCH/missing" "it is missing"
    alice cubby --parent "$SCRATCH/bob" path
    refused 77 "uid $BOB"
    alice CUBBY_PARENT=relative cubby path
    refused 2 "relative path"
    [ ! -e alice/.local ]
}

@test "with no home and no passwd entry the root is in /tmp, with a warning" {
    for scope in auto boot; do
        alice HOME= cubby --scope "$scope" path
        chose "/tmp/cubby-$ALICE"
        warned "no usable home"
    done
    alice HOME= cubby --strict path
    refused 77 "no usable home"
    alice HOME= cubby --scope persistent path
    refused 66 "needs a usable home"
    chmod 777 tmp
    alice HOME= cubby path
    refused 77 "without the sticky bit"
}

@test "a HOME that is missing or another user's gives way to the passwd entry" {
    give_passwd_entry
    for home in "" relative "$SCRATCH/missing" "$SCRATCH/bob"; do
        alice HOME="$home" cubby path
        chose_silently "$(home_root)"
    done
    chown "$BOB" alice
    alice cubby path
    chose "/tmp/cubby-$ALICE"
}

@test "after su, root's runtime directory is skipped" {
    give_passwd_entry
    alice XDG_RUNTIME_DIR="$SCRATCH/run" HOME="$SCRATCH/home" cubby path
    chose "$(home_root)"
    warned XDG_RUNTIME_DIR "$SCRATCH/run" "owned by uid 0"
}

@test "under sudo -E, root makes nothing in the user's directories" {
    run --separate-stderr inside 0 XDG_RUNTIME_DIR="$SCRATCH/alice-run" HOME="$SCRATCH/alice" cubby path
    chose "$SCRATCH/home/.local/state/cubby/run-$BOOT"
    warned XDG_RUNTIME_DIR "uid $ALICE"
    [ -z "$(find alice alice-run -mindepth 1)" ]
}

# skips VARIABLE VALUE REASON
skips() {
    alice "$1=$2" cubby path
    chose "$(home_root)"
    warned "$1" "$2" "$3"
    alice "$1=$2" cubby -q path
    chose_silently "$(home_root)"
    alice "$1=$2" cubby -q --strict path
    refused 77 "$1" "$2" "$3"
}

@test "any step skips a base that is relative, no directory, or out of reach" {
    touch file
    own run/inner "$ALICE" 700
    ln -s run/inner link
    for variable in XDG_RUNTIME_DIR TMPDIR XDG_STATE_HOME; do
        skips "$variable" shared relative
        skips "$variable" "$SCRATCH/file" "not a directory"
        skips "$variable" "$SCRATCH/run/inner" "out of reach"
        skips "$variable" "$SCRATCH/link" "out of reach"
    done
}

@test "step 1 skips a base that is missing, another's, or writable by others" {
    skips XDG_RUNTIME_DIR "$SCRATCH/missing" missing
    skips XDG_RUNTIME_DIR "$SCRATCH/bob" "uid $BOB"
    for mode in 770 707 1777; do
        chmod "$mode" alice-run
        skips XDG_RUNTIME_DIR "$SCRATCH/alice-run" "writable by group or others"
    done
    [ ! -e missing ]
}

@test "step 2 skips a base that is missing, a third user's, unwritable, or open without being sticky" {
    skips TMPDIR "$SCRATCH/missing" missing
    own theirs "$BOB" 1777
    skips TMPDIR "$SCRATCH/theirs" "uid $BOB"
    skips TMPDIR "$SCRATCH/bin" "cannot write"
    own open "$ALICE" 775
    skips TMPDIR "$SCRATCH/open" "sticky"
    chmod 0777 shared
    skips TMPDIR "$SCRATCH/shared" "sticky"
}

@test "step 3 skips a base that is, or would be made in, another's or a world-writable directory" {
    skips XDG_STATE_HOME "$SCRATCH/bob" "uid $BOB"
    skips XDG_STATE_HOME "$SCRATCH/bob/a/b" "nearest existing ancestor"
    own open "$ALICE" 777
    skips XDG_STATE_HOME "$SCRATCH/open" world-writable
    skips XDG_STATE_HOME "$SCRATCH/open/new" world-writable
    chmod 775 open
    alice XDG_STATE_HOME="$SCRATCH/open/a//b/" cubby path
    chose_silently "$SCRATCH/open/a//b/cubby/run-$BOOT"
}

@test "a base may be 0755, behind a symlink and end in slashes, and is left as it is" {
    chmod 755 alice-run
    ln -s alice-run link
    alice XDG_RUNTIME_DIR="$SCRATCH/link//" cubby path
    chose_silently "$SCRATCH/link/cubby"
    [ "$(stat -c %a alice-run)" = 755 ]
}

@test "a read-only base is skipped, unless the root is already there" {
    echo 'mount --bind -o ro alice alice' >mounts
    alice cubby path
    chose "/tmp/cubby-$ALICE"
    contains "$stderr" "read-only" "no usable home"
    as_user "$ALICE" env HOME="$SCRATCH/alice" cubby path
    alice cubby path
    chose_silently "$(home_root)"
    alice cubby lock x -- true
    refused 74 EROFS "$(home_root)"
}

@test "a file system that ignores modes is skipped, and one like it that keeps them is not" {
    own backing "$ALICE" 700
    own mounted "$ALICE" 700
    for options in --create-with-perms=a+rwx --chmod-normal; do
        # The PID namespace ends bindfs.
        # shellcheck disable=SC2016 # for the inner shell
        run --separate-stderr unshare -mpf --mount-proc sh -ec 'bindfs "$1" backing mounted; umask 0777
            setpriv --reuid="$2" --regid="$2" --clear-groups \
                env HOME="$PWD/alice" XDG_RUNTIME_DIR="$PWD/mounted" \
                cubby -q lock x -- sh -c "! cubby -q lock x --nowait -- true && cubby path"' sh "$options" "$ALICE"
        if [ "$options" = --chmod-normal ]; then
            chose_silently "$SCRATCH/mounted/cubby"
        else
            chose "$(home_root)"
            warned XDG_RUNTIME_DIR "ignores modes"
            [ -z "$(ls -A backing)" ]
        fi
    done
}

@test "nothing else skips: a full disk, no descriptors, no boot id, or one's own closed door" {
    echo "mount -t tmpfs -o nr_inodes=1,uid=$ALICE,mode=700 full alice-run" >mounts
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby path
    refused 74 ENOSPC
    echo 'mount --bind /dev/null /proc/sys/kernel/random/boot_id' >mounts
    alice cubby path
    refused 74 "boot id"
    : >mounts
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" sh -c 'exec 3>&-; ulimit -n 4; exec cubby path'
    refused 74 EMFILE
    chmod 500 alice-run
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby path
    refused 77 EACCES "$SCRATCH/alice-run/cubby"
    chmod 0 alice-run
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run/inner" cubby path
    refused 77 EACCES
    [ ! -e alice/.local ]
}

@test "root in a user namespace meets the user outside, in a sticky directory of an unmapped owner" {
    alice TMPDIR="$SCRATCH/shared" unshare -Ur cubby path
    chose_silently "$SCRATCH/shared/cubby-$ALICE"
    alice TMPDIR="$SCRATCH/shared" cubby lock x -- unshare -Ur cubby lock x --nowait -- true
    [ "$status" -eq 75 ]
    give_passwd_entry
    alice HOME= unshare -Ur cubby path
    chose_silently "$(home_root)"
}

@test "a set-uid process ignores the environment" {
    give_passwd_entry
    install -o "$ALICE" -m 4755 bin/cubby bin/as-alice
    echo 'mount --bind -o suid bin bin' >mounts
    # LeakSanitizer cannot trace a set-uid process, so only the output counts.
    run --separate-stderr inside "$BOB" XDG_RUNTIME_DIR="$SCRATCH/alice-run" HOME="$SCRATCH/alice-run" \
        CUBBY_PARENT="$SCRATCH/shared" CUBBY_SCOPE=persistent as-alice path
    [ "$output" = "$(home_root)" ]
}
