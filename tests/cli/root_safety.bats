#!/usr/bin/env bats
# Roots that are wrong, modes that must come out right, and roots that have split.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck disable=SC2030,SC2031 # helpers run inside the test that calls them

load common
load root

@test "two users share one TMPDIR, and both work" {
    for user in "$ALICE" "$BOB" 0; do
        inside "$user" TMPDIR="$SCRATCH/shared" cubby lock x -- cubby flag set first
        [ "$(stat -c %u:%a "shared/cubby-$user")" = "$user:700" ]
    done
}

@test "a root that another user made first is EACCES, even for root, and nothing falls through" {
    for user in "$ALICE" 0; do
        for mode in 700 755 777; do
            own "shared/cubby-$user" "$BOB" "$mode"
            run --separate-stderr inside "$user" HOME="$SCRATCH/alice" TMPDIR="$SCRATCH/shared" cubby flag set x
            refused 77
            [ "$stderr" = "cubby: $SCRATCH/shared/cubby-$user: Permission denied (EACCES): owned by uid $BOB, not by you (uid $user); have its owner remove it, or pick another place with CUBBY_PARENT" ]
            [ "$(stat -c %a "shared/cubby-$user")" = "$mode" ]
        done
    done
    [ -z "$(find alice home shared/cubby-* -mindepth 1)" ]
}

@test "a symlink, a FIFO or a file in the root's place is EACCES" {
    for plant in "ln -s $SCRATCH/alice-run" "ln -s nowhere" mkfifo touch; do
        # shellcheck disable=SC2086 # a command and its arguments
        as_user "$BOB" $plant "shared/cubby-$ALICE"
        alice TMPDIR="$SCRATCH/shared" cubby flag set x
        refused 77 "$SCRATCH/shared/cubby-$ALICE" EACCES "uid $BOB" "uid $ALICE" CUBBY_PARENT
        rm "shared/cubby-$ALICE"
    done
    [ -z "$(find alice alice-run -mindepth 1)" ]
}

@test "an own root that others can write to is refused, and one that they can read is tightened" {
    for mode in 770 702 1777; do
        own alice-run/cubby "$ALICE" "$mode"
        alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby path
        refused 77 "writable by others"
    done
    own alice-run/cubby "$ALICE" 0755
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby --strict path
    refused 77 0755
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby path
    chose "$SCRATCH/alice-run/cubby"
    warned 0755 0700
    [ "$(stat -c %a alice-run/cubby)" = 700 ]
}

@test "the app's state directory keeps its mode and files, but must be the user's alone to replace" {
    app=alice/.local/state/cubby
    own alice/.local/state "$ALICE" 755
    own "$app" "$ALICE" 775
    touch "$app/history"
    alice cubby path
    chose_silently "$(home_root)"
    [ "$(stat -c %a "$app")" = 775 ]
    [ -e "$app/history" ]
    chmod 777 "$app"
    alice cubby path
    refused 77 "$SCRATCH/$app"
    own "$app" "$BOB" 755
    alice cubby path
    refused 77 "uid $BOB"
}

# Makes everything afresh under this umask, and checks every mode.
check_modes_under() {
    rm -rf alice/.local
    # shellcheck disable=SC2016 # for the inner shell
    alice sh -ec 'umask "$0"; cubby flag set f; echo | cubby spill s >/dev/null; cubby once o -- true
        cd "$(cubby path)"
        cubby lock l --shared -- cubby lock l --shared --nowait -- true
        cubby lock l -- stat -c %a ../../.. ../.. .. . f.flag s.spill o.done l.lock l.lock/held' "$1"
    [ "$status" -eq 0 ]
    [ -z "$stderr" ]
    # Only Linux lets a user make a file sticky.
    [ -z "${CUBBY_TEST_SYSTEM:-}" ] && flag=1600 || flag=600
    [ "${lines[*]}" = "700 700 700 700 $flag 600 $flag 1700 600" ]
    [ "$(stat -c %g "$(home_root)")" = "$ALICE" ]
}

@test "the modes are the same under any umask" {
    for mask in 0 022 077 0177 0277 0477 0700 0777; do
        check_modes_under "$mask"
    done
}

@test "the modes are the same beneath a set-gid parent" {
    chgrp "$BOB" alice
    chmod 2755 alice
    check_modes_under 022
}

@test "a default ACL does not reach into the root" {
    setfacl -d -m "u:$BOB:rwx,u::r-x,o::rwx" alice shared
    check_modes_under 022
    alice TMPDIR="$SCRATCH/shared" cubby path
    chose_silently "$SCRATCH/shared/cubby-$ALICE"
    [ -z "$(getfacl -Rs "$output" "$(home_root)" 2>/dev/null)" ]
    run ! as_user "$BOB" ls "shared/cubby-$ALICE"
}

@test "a root or lock that a umask left unusable is repaired by whoever meets it" {
    own alice-run/cubby/x.lock "$ALICE" 1000
    own alice-run/cubby "$ALICE" 0
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby lock x --nowait -- true
    chose_silently ""
    [ "$(stat -c %a alice-run/cubby)" = 700 ]
}

@test "many first openers under umask 0777 all get the one root" {
    # shellcheck disable=SC2016 # for the inner shell
    alice sh -c 'umask 0777; for i in $(seq 24); do cubby path & done; wait'
    [ -z "$stderr" ]
    [ "$(uniq -c <<<"$output" | xargs)" = "24 $(home_root)" ]
    [ "$(ls -A alice)" = .local ]
}

@test "an opener waits for a directory above the root that another is still making" {
    for mode in 0 500; do
        for directory in alice/.local{,/state{,/cubby}}; do
            rm -rf "$directory"
            half_made "$directory" "$mode"
            alice cubby --scope boot path
            chose_silently "$(home_root)"
            wait "${STARTED[-1]}"
        done
    done
}

@test "a directory above the root that stays closed is an error, and keeps its mode" {
    own alice/.local "$ALICE" 0
    alice cubby path
    refused 77 EACCES "$SCRATCH/alice/.local"
    [ "$(stat -c %a alice/.local)" = 0 ]
}

@test "writers and readers contend under umask 0777 without a fault" {
    # shellcheck disable=SC2016 # for the inner shell
    alice sh -c 'umask 0777; for how in --shared --shared -q -q -q -q; do
        (for i in $(seq 25); do cubby lock x $how -- echo; done) & done | wc -l'
    chose_silently 150
    [ -z "$(ls -A "$(home_root)")" ]
}

@test "opening a root while another well-known one is in use warns, naming both and the cure" {
    own "slash-run/user/$ALICE" "$ALICE" 700
    for holder in "XDG_RUNTIME_DIR=/run/user/$ALICE /run/user/$ALICE/cubby" \
        "TMPDIR=/tmp /tmp/cubby-$ALICE" "TMPDIR= $(home_root)"; do
        second=(env XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby)
        alice "${holder% *}" cubby lock x -- "${second[@]}" path
        chose "$SCRATCH/alice-run/cubby"
        warned "$SCRATCH/alice-run/cubby" "${holder#* }" "scope boot"
        alice "${holder% *}" cubby lock x -- "${second[@]}" --strict path
        refused 77 "scope boot"
        alice "${holder% *}" cubby lock x -- "${second[@]}" doctor
        contains "$output" "other-root" live "${holder#* }"
        alice "${holder% *}" cubby lock x -- "${second[@]}" --scope boot path
        chose_silently "$(home_root)"
    done
}

@test "an idle root, or another user's, raises no alarm among many openers" {
    alice cubby path
    own "tmp/cubby-$ALICE" "$BOB" 755
    # shellcheck disable=SC2016 # for the inner shell
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" sh -c \
        'for i in $(seq 16); do (for j in $(seq 10); do cubby path; done) & done; wait'
    [ -z "$stderr" ]
    [ "${#lines[@]}" -eq 160 ]
}

@test "doctor gives each step's verdict and the cure, and makes nothing" {
    own "shared/cubby-$ALICE" "$BOB" 700
    alice XDG_RUNTIME_DIR="$SCRATCH/bob" TMPDIR="$SCRATCH/shared" cubby doctor --json
    [ "$status" -eq 77 ]
    # macOS and FreeBSD also list the guarantees that they lack.
    [ -z "${CUBBY_TEST_SYSTEM:-}" ] || output=$(jq 'del(.items[] | select(.kind == "guarantee"))' <<<"$output")
    [ "$(jq -r '[.items[] | .kind + ":" + .state] | join(" ")' <<<"$output")" = \
        "step:skipped step:chosen root:failed filesystem:local step:unset step:unused step:unused" ]
    contains "$output" "uid $BOB" CUBBY_PARENT
    alice cubby doctor
    [ "$status" -eq 0 ]
    contains "$output" "$(home_root)" "made on first use"
    [ -z "$(ls -A alice)" ]
    alice HOME= cubby --scope persistent doctor
    [ "$status" -eq 74 ]
}
