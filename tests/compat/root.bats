#!/usr/bin/env bats
# The release and today's build pick the same root. The script `roots` lists the settings.

load helpers
load ../cli/root

# root.bash has given each test its users and mounts; these are the bases that `roots` adds.
make_bases() {
    add_versions
    cp "$BATS_TEST_DIRNAME/roots" bin
    own state "$ALICE" 700
    own theirs "$BOB" 1777
    own open "$ALICE" 777
    own group "$ALICE" 775
    own run/inner "$ALICE" 700
    own read-only "$ALICE" 700
    own squatted "$ALICE" 700
    own squatted/cubby "$BOB" 700
    ln -s alice-run link
    echo 'mount --bind -o ro read-only read-only' >>mounts
}

# agree UID [WRAPPER]...: a run makes directories, so the second starts from a copy of the bases.
agree() {
    tar -cf "$BATS_TEST_TMPDIR/bases.tar" --exclude ./bin .
    inside "$1" roots "${@:2}" old >"$BATS_TEST_TMPDIR/old.txt"
    find "$SCRATCH" -mindepth 1 -maxdepth 1 ! -name bin -exec rm -r {} +
    tar -xf "$BATS_TEST_TMPDIR/bases.tar"
    inside "$1" roots "${@:2}" new >new.txt
    diff "$BATS_TEST_TMPDIR/old.txt" new.txt
    echo "# $(wc -l <new.txt) settings" >&3
}

# reached ROOT...: agreement on nothing but errors would show little.
reached() {
    local root
    for root; do
        grep -qF "=> 0 $root" new.txt
    done
}

@test "the same root for a user without a passwd entry" {
    make_bases
    agree "$ALICE"
    reached "$SCRATCH"/{alice-run/cubby,"shared/cubby-$ALICE","state/cubby/run-$BOOT",state/cubby/keep} \
        "$(home_root)" "/tmp/cubby-$ALICE"
    grep -q '=> 77 $' new.txt
}

@test "the same root for root, among another user's directories" {
    make_bases
    agree 0
    reached "$SCRATCH"/{run/cubby,shared/cubby-0,"home/.local/state/cubby/run-$BOOT"}
}

@test "the same root in a user namespace, for a user with a passwd entry" {
    make_bases
    give_passwd_entry
    agree "$ALICE" unshare -Ur
    reached "$SCRATCH/shared/cubby-$ALICE"
    grep -qxF "HOME= -- => 0 $(home_root)" new.txt
}

@test "the same root for a set-uid process" {
    make_bases
    give_passwd_entry
    chown "$ALICE" bin/{old,new}
    chmod 4755 bin/{old,new}
    echo 'mount --bind -o suid bin bin' >>mounts
    for version in old new; do
        run --separate-stderr inside "$BOB" XDG_RUNTIME_DIR="$SCRATCH/alice-run" HOME="$SCRATCH/state" \
            CUBBY_PARENT="$SCRATCH/shared" CUBBY_SCOPE=persistent "$version" path
        [ "$output" = "$(home_root)" ]
    done
}
