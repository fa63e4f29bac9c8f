#!/usr/bin/env bats
# The registry in the home, through which any two live roots of scope auto find each other.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck disable=SC2016 # for the inner shells

load common
load root

REGISTRY=alice/.local/state/.cubby-roots

two_bases() {
    own one "$ALICE" 700
    own two "$ALICE" 700
    ONE=TMPDIR=$SCRATCH/one TWO=TMPDIR=$SCRATCH/two
}

# keep_open [VARIABLE=VALUE]... [WRAPPER]...: alice holds a lock until `close_it`, with the mounts
# of this moment. The wrapper's process id is in the file shared/open.
keep_open() {
    rm -f shared/open
    start inside "$ALICE" HOME="$SCRATCH/alice" "$@" cubby lock x -- \
        sh -c 'echo $PPID >shared/open; while [ -e shared/open ]; do sleep 0.02; done'
    eventually test -s shared/open
}

close_it() {
    rm shared/open
    wait "${STARTED[-1]}"
}

@test "any two places warn of each other, naming both, until the first is closed" {
    two_bases
    own state "$ALICE" 700
    places=("$ONE" "$TWO" "XDG_RUNTIME_DIR=$SCRATCH/alice-run" "XDG_STATE_HOME=$SCRATCH/state" TMPDIR= TMPDIR=/tmp)
    for first in "${places[@]}"; do
        held=$(inside "$ALICE" HOME="$SCRATCH/alice" "$first" cubby path)
        keep_open "$first"
        for second in "${places[@]}"; do
            alice "$second" cubby path
            if [ "$second" = "$first" ]; then
                chose_silently "$held"
            else
                warned "$output: another process uses $held for the same app" "scope boot"
            fi
        done
        close_it
    done
    alice "$ONE" cubby --strict path
    chose_silently "$SCRATCH/one/cubby-$ALICE"
}

@test "a split is EACCES when strict, and doctor lists each live root" {
    two_bases
    alice "$ONE" cubby lock x -- env "$TWO" cubby --strict lock x -- touch shared/ran
    refused 77 "$SCRATCH/one/cubby-$ALICE" "scope boot"
    [ ! -e shared/ran ]
    alice "$ONE" cubby lock x -- env "$TWO" cubby -q lock x -- env TMPDIR= cubby doctor --json
    [ "$(jq -r '.items[] | select(.kind == "other-root") | .state + " " + .path' <<<"$output" | sort | xargs)" = \
        "live $SCRATCH/one/cubby-$ALICE live $SCRATCH/two/cubby-$ALICE" ]
}

@test "another app, another path to the same root, a parent and the other scopes are no split" {
    two_bases
    ln -s one link
    keep_open "$ONE"
    for other in "$TWO CUBBY_APP=other" "TMPDIR=$SCRATCH/link" "CUBBY_PARENT=$SCRATCH/two" \
        CUBBY_SCOPE=boot CUBBY_SCOPE=persistent; do
        # shellcheck disable=SC2086 # several variables
        alice $other cubby --strict path
        [ "$status" -eq 0 ]
    done
    close_it
    alice cubby --parent "$SCRATCH/one" lock x -- env "$TWO" cubby --strict path
    chose_silently "$SCRATCH/two/cubby-$ALICE"
}

@test "of two that open at once, at least one is warned" {
    two_bases
    alice bash -ec 'cd shared
        for round in $(seq 30); do
            rm -rf ~/.local 1 2
            env "$0" cubby lock x -- sh -c "touch 1; until [ -e 2 ]; do sleep 0.01; done" 2>said.1 &
            env "$1" cubby lock x -- sh -c "touch 2; until [ -e 1 ]; do sleep 0.01; done" 2>said.2
            wait $!
            grep -q "another process uses /" said.1 said.2
        done' "$ONE" "$TWO"
    [ "$status" -eq 0 ]
}

@test "a started server keeps its root announced, and so does a CMD whose wrapper was killed" {
    two_bases
    cp "$BUILD/tests/tools/plain_server" bin/
    alice "$ONE" cubby socket ensure d -- plain_server "$SCRATCH/shared/servers"
    DETACHED+=("$(<shared/servers)")
    alice "$TWO" cubby path
    warned "$SCRATCH/one/cubby-$ALICE"
    alice "$ONE" cubby socket stop d
    is_quiet() { inside "$ALICE" HOME="$SCRATCH/alice" "$TWO" cubby --strict path; }
    eventually is_quiet
    keep_open "$ONE"
    signal_own KILL "$(<shared/open)"
    eventually is_gone "$(<shared/open)"
    alice "$TWO" cubby path
    warned "$SCRATCH/one/cubby-$ALICE"
    rm shared/open
    eventually is_quiet
}

@test "private runtime directories of one path, in two mount namespaces, are a split" {
    echo "mount -t tmpfs -o uid=$ALICE,mode=700 private alice-run" >mounts
    keep_open XDG_RUNTIME_DIR="$SCRATCH/alice-run"
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby path
    warned "$SCRATCH/alice-run/cubby" "another mount namespace"
    alice cubby path
    warned "uses $SCRATCH/alice-run/cubby"
}

@test "one root that is bound into a private directory is no split" {
    two_bases
    keep_open "$ONE"
    echo "mount -t tmpfs -o uid=$ALICE,mode=700 private alice-run; mkdir alice-run/cubby
        mount --bind one/cubby-$ALICE alice-run/cubby" >mounts
    alice XDG_RUNTIME_DIR="$SCRATCH/alice-run" cubby --strict -q lock x --nowait -- true
    [ "$status" -eq 75 ]
}

@test "another machine that shares the home raises no alarm, even if its locks can be seen" {
    two_bases
    keep_open "$ONE"
    echo 00000000-0000-4000-8000-000000000000 >other-boot
    echo 'mount --bind other-boot /proc/sys/kernel/random/boot_id' >mounts
    alice "$TWO" cubby --strict path
    chose_silently "$SCRATCH/two/cubby-$ALICE"
}

@test "a home that is missing, read-only or closed opens roots in silence, and doctor says what is lost" {
    two_bases
    unannounced() {
        alice "$ONE" "$@" cubby --strict lock x -- true
        chose_silently ""
        [ -z "$(ls -A alice)" ]
        alice "$ONE" "$@" cubby --strict doctor
        [ "$status" -eq 0 ]
        contains "$output" split-warning "would go unseen"
    }
    unannounced HOME=
    unannounced HOME="$SCRATCH/missing"
    for mode in 500 777; do
        chmod "$mode" alice
        unannounced
    done
    chmod 755 alice
    for mount in '--bind -o ro alice alice' '--bind /dev/null /proc/sys/kernel/random/boot_id'; do
        echo "mount $mount" >mounts
        unannounced
    done
    : >mounts
    alice "$ONE" cubby doctor
    [[ $output != *split-warning* ]]
    [ -z "$(ls -A alice)" ]
}

@test "a root is announced though another process is still making the registry" {
    two_bases
    for directory in alice/.local{,/state{,/.cubby-roots}}; do
        rm -rf "$directory"
        half_made "$directory" 0
        maker=${STARTED[-1]}
        keep_open "$ONE"
        wait "$maker"
        alice "$TWO" cubby path
        warned "$SCRATCH/one/cubby-$ALICE"
        close_it
    done
}

@test "a sandbox with a read-only home is warned of others" {
    two_bases
    keep_open "$ONE"
    echo 'mount --bind -o ro alice alice' >mounts
    alice "$TWO" cubby path
    warned "uses $SCRATCH/one/cubby-$ALICE"
}

@test "others are warned of a sandbox with a read-only home" {
    two_bases
    alice cubby path
    echo 'mount --bind -o ro alice alice' >mounts
    keep_open "$ONE"
    : >mounts
    alice "$TWO" cubby path
    warned "a root whose path is not recorded"
    alice "$TWO" cubby doctor
    contains "$output" other-root live
}

@test "a full home is a warning, and a registry that is wrong is one too" {
    two_bases
    echo "mount -t tmpfs -o nr_inodes=1,uid=$ALICE,mode=700 full alice" >mounts
    alice "$ONE" cubby path
    chose "$SCRATCH/one/cubby-$ALICE"
    warned "$SCRATCH/$REGISTRY" "is full"
    : >mounts
    own alice/.local/state "$ALICE" 755
    for plant in "ln -s $SCRATCH/two" touch "install -d -o $BOB -m 777" "install -d -o $BOB -m 700"; do
        $plant "$REGISTRY"
        alice "$ONE" cubby path
        chose "$SCRATCH/one/cubby-$ALICE"
        warned "$SCRATCH/$REGISTRY" "not a directory of yours"
        for command in path doctor; do
            alice "$ONE" cubby --strict "$command"
            [ "$status" -eq 77 ]
        done
        rm -d "$REGISTRY"
    done
    [ -z "$(ls -A two)" ]
}

@test "the registry is private under any umask, and is tightened if it was loosened" {
    two_bases
    alice "$ONE" sh -c 'umask 0777; cubby path'
    [ "$(stat -c %a "$REGISTRY")" = 700 ]
    chmod 755 "$REGISTRY"
    alice "$ONE" cubby path
    chose_silently "$SCRATCH/one/cubby-$ALICE"
    [ "$(stat -c %a "$REGISTRY")" = 700 ]
}

@test "many passing roots and apps leave a bounded registry, which still names a live root" {
    two_bases
    keep_open "$ONE"
    touch "$REGISTRY/notes"
    alice sh -ec 'for i in $(seq 100); do mkdir two/$i; TMPDIR=$PWD/two/$i cubby -a app$i --strict path; done'
    [ "$status" -eq 0 ]
    [ "$(find "$REGISTRY" -type l | wc -l)" -le 16 ]
    [ "$(find "$REGISTRY" -type p | wc -l)" -le 16 ]
    [ "$(ls -A alice/.local/state)" = .cubby-roots ]
    [ -e "$REGISTRY/notes" ]
    alice "$TWO" cubby path
    warned "uses $SCRATCH/one/cubby-$ALICE"
}

@test "the link's name is as the layout says, and a wrong link is replaced" {
    two_bases
    digits() { printf %s "$2" | sha256sum | cut -c "1-$1"; }
    alice "$ONE" cubby path
    root=$output
    # shellcheck disable=SC2046,SC2183 # two numbers
    byte=$(digits 8 "cubby/run-$BOOT")$(digits 7 "$(printf %x:%x $(stat -c '%d %i' "$root"))")
    link=$REGISTRY/root-$(printf %x "0x$byte")
    [ "$(readlink "$link")" = "$root" ]
    ln -sfn /removed "$link"
    alice "$ONE" cubby path
    [ "$(readlink "$link")" = "$root" ]
}
