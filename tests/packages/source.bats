#!/usr/bin/env bats
# The source tarball, and a clone. They are built without the lint, which debian.bats compiles.

load helpers

setup_file() {
    make_tarball
}

unpack() {
    mkdir "un packed"
    tar -xzf "$TARBALL" -C "un packed"
    TREE="$SCRATCH/un packed/cubby-$VERSION"
}

@test "the tarball holds the tracked files, with no trace of who made it" {
    needs "a git checkout" test -e "$TOP/.git"
    diff <(tar -tzf "$TARBALL") <(git -C "$TOP" ls-files | sed "s,^,cubby-$VERSION/,")
    run -1 grep -Ev '^-(rw-r--r--|rwxr-xr-x) 0/0 |^l' <(tar -tvzf "$TARBALL")
}

@test "the tarball installs, takes a lock, and then makes the same tarball again" {
    umask 077
    unpack
    make_in "$TREE" install PREFIX="$SCRATCH/my prefix" LLVM=
    export PKG_CONFIG_PATH="$SCRATCH/my prefix/lib/pkgconfig"
    LD_LIBRARY_PATH="$SCRATCH/my prefix/lib" takes_locks "$SCRATCH/my prefix"
    chmod -R go= "$TREE"
    touch "$TREE/include/cubby.h"
    for _ in first second; do
        TZ=UTC-9 make_in "$TREE" dist
        cmp "$TARBALL" "$TREE/dist/${TARBALL##*/}"
    done
}

@test "SOURCE_DATE_EPOCH dates the tarball" {
    unpack
    SOURCE_DATE_EPOCH=86400 make_in "$TREE" dist
    [ "$(tar --utc -tvzf "$TREE"/dist/*.tar.gz | awk '{ print $4 }' | sort -u)" = 1970-01-02 ]
}

@test "a tracked file that is missing gives an error and no tarball" {
    needs "a git checkout" test -e "$TOP/.git"
    git clone -q "file://$TOP" clone
    rm clone/lib/libcubby.map
    run -2 make_in clone dist
    contains "$output" lib/libcubby.map
    [ ! -e clone/dist ]
}

@test "the tarball makes a wheel that takes a lock" {
    needs "python3-dev" command -v /usr/bin/python3-config
    unpack
    make_in "$TREE" wheel
    /usr/bin/python3 -m zipfile -e "$TREE"/dist/libcubby-"$VERSION"-*.whl site
    PYTHONPATH=site run -0 /usr/bin/python3 -c 'import cubby, os
with cubby.Root("cubby") as root, root.lock("job"):
    print(*os.listdir(root.path))'
    [ "$output" = job.lock ]
}

@test "with no cross-compiler to be had, the tarball makes an npm package that takes a lock" {
    needs npm command -v npm
    unpack
    mkdir tools
    ln -s "$(command -v node)" "$(command -v npm)" tools
    PATH=$SCRATCH/tools:/usr/bin:/bin run -0 make_in "$TREE" npm
    contains "$output" "for this machine only"
    npm install --offline --no-audit --no-fund --prefix . "$TREE/dist/libcubby-$VERSION.tgz"
    run -0 node -e 'const root = require("libcubby").openRoot("cubby");
        root.withLock("job", () => console.log(...fs.readdirSync(root.path)));'
    [ "$output" = job.lock ]
}

install_and_uninstall_the_clone() {
    make -s -C clone install LLVM=
    takes_locks /usr/local
    make -s -C clone uninstall
    [ -z "$(find /usr/local/{bin,include,lib,share} -maxdepth 3 -name '*cubby*')" ]
    [ "$(ldconfig -p | grep -c /usr/local/lib/libcubby)" -eq 0 ]
}

@test "a clone installs under /usr/local, where programs find the library, and uninstalls" {
    needs_root "a mount namespace"
    needs "a git checkout" test -e "$TOP/.git"
    git clone -q "file://$TOP" clone
    (
        unset BUILD SANITIZE MAKEFLAGS MAKELEVEL PREFIX
        sandboxed install_and_uninstall_the_clone
    )
}
