#!/usr/bin/env bats
# The Debian packages, built once from the unpacked tarball.

load helpers

setup_file() {
    make_tarball
    tar -xzf "$TARBALL" -C "$BATS_FILE_TMPDIR"
    export TREE="$BATS_FILE_TMPDIR/cubby-$VERSION"
    if command -v dh >/dev/null; then
        DEBEMAIL='' DEBFULLNAME='' make_in "$TREE" deb LLVM="$LLVM"
    fi
}

setup() {
    common_setup
    needs debhelper command -v dh
}

# contents PACKAGE: its paths, other than directories.
contents() {
    dpkg-deb --fsys-tarfile "$TREE/dist/$1_$VERSION"_*.deb | tar -t | sed -n 's,^\.\(.*[^/]\)$,\1,p'
}

@test "lintian remarks on nothing but the licence, which is yet to be chosen" {
    needs lintian command -v lintian
    lintian --fail-on error,warning --suppress-tags no-copyright-file "$TREE"/dist/*.deb
}

@test "each package holds its own part" {
    needs_lint
    contains "$(contents libcubby0)" /libcubby.so.0
    contains "$(contents libcubby-dev)" /usr/include/cubby.h /libcubby.a /pkgconfig/cubby.pc \
        /usr/share/man/man3/cubby_lock_acquire.3.gz
    contains "$(contents cubby)" /usr/bin/cubby /man1/cubby.1.gz /zsh/vendor-completions/_cubby
    contains "$(contents cubby-lint)" "/usr/lib/cubby/cubby-tidy-$LLVM.so" /man1/cubby-lint.1.gz
    contains "$(dpkg-deb --field "$TREE"/dist/cubby-lint_*.deb Depends)" "clang-tidy-$LLVM"
    run -1 grep -E 'clang|llvm|libcubby' <(dpkg-deb --field "$TREE"/dist/cubby_*.deb Depends)
}

@test "the plugin binds lazily, so that it can refuse another LLVM, and the rest at once" {
    needs_lint
    dpkg-deb --extract "$TREE"/dist/cubby-lint_*.deb .
    contains "$(readelf -d usr/bin/cubby-lint)" BIND_NOW
    run -0 readelf -d "usr/lib/cubby/cubby-tidy-$LLVM.so"
    [[ $output != *NOW* ]]
}

install_and_purge_the_packages() {
    dpkg --install "$TREE"/dist/*.deb
    takes_locks /usr
    printf '%s\n' '#include <sys/stat.h>' 'int main(void) { return mkdir("/tmp/app", 0700); }' >bad.c
    contains "$(cubby-lint --no-cache bad.c --)" "[cubby-fixed-tmp-path]"
    dpkg --purge cubby cubby-lint libcubby-dev libcubby0
    [ -z "$(find /usr/{bin,include,lib,share} -maxdepth 3 -name '*cubby*')" ]
}

@test "the packages install, take a lock, lint a file and purge" {
    needs_root "dpkg, in a mount namespace"
    needs_lint
    sandboxed install_and_purge_the_packages
}

@test "with no LLVM there are three packages, here with a maintainer from the environment" {
    tar -xzf "$TARBALL"
    DEBFULLNAME='R&D \1' DEBEMAIL='Other <rd@example.org>' make_in "cubby-$VERSION" deb LLVM=
    cd "cubby-$VERSION/dist"
    [ "$(printf '%s\n' * | cut -d _ -f 1 | LC_ALL=C sort | xargs)" = "cubby libcubby-dev libcubby0" ]
    [ "$(dpkg-deb --field cubby_*.deb Maintainer)" = 'R&D \1 <rd@example.org>' ]
}
