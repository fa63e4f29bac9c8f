#!/usr/bin/env bats
# Where `make install` puts things, and what `make uninstall` takes away.

load helpers

@test "DESTDIR stages /usr/local, with modes that ignore the umask" {
    (umask 077 && run_make install DESTDIR="$SCRATCH/st age")
    cd "st age/usr/local"
    [ "$(stat -c %a bin bin/cubby lib/pkgconfig | sort -u)" = 755 ]
    [ "$(stat -c %a include/cubby.h lib/libcubby.a lib/pkgconfig/cubby.pc | sort -u)" = 644 ]
    [ "$(readlink lib/libcubby.so)" = libcubby.so.0 ]
    [ "$(readlink lib/libcubby.so.0)" = "libcubby.so.$VERSION" ]
    [ -z "$(find . -xtype l)" ]
    grep -qx prefix=/usr/local lib/pkgconfig/cubby.pc
    run -1 grep -F "$SCRATCH" lib/pkgconfig/cubby.pc
}

@test "LIBDIR, INCLUDEDIR and DATADIR move their files, and cubby.pc follows" {
    local places=(PREFIX="$SCRATCH/p" LIBDIR="$SCRATCH/p/lib64" INCLUDEDIR="$SCRATCH/headers"
        DATADIR="$SCRATCH/data")
    run_make install "${places[@]}"
    [ -f p/lib64/libcubby.so ]
    [ -f headers/cubby.h ]
    [ ! -e p/share ]
    [ -z "$LLVM" ] || [ -f "p/lib/cubby/cubby-tidy-$LLVM.so" ]
    PKG_CONFIG_PATH=p/lib64/pkgconfig run -0 pkg-config --cflags --libs cubby
    contains "$output" "-I$SCRATCH/headers " "-L$SCRATCH/p/lib64 -lcubby"
    run_make uninstall "${places[@]}"
    [ -z "$(files_in p)$(files_in headers)$(files_in data)" ]
}

@test "every name in a page's NAME section finds the page" {
    mkdir -p tree/docs/man
    cp -R "$TOP"/{Makefile,mk,include,lib,tools} tree
    printf '%s\n' '.Sh NAME' '.Nm one ,' '.Nm two ,' '.Nm three' '.Sh SYNOPSIS' '.Nm four' \
        >tree/docs/man/one.3
    printf '%s\n' '.Sh NAME' '.Nm two' >tree/docs/man/two.7
    TOP=tree run_make install PREFIX="$SCRATCH/p"
    [ "$(files_in p/share/man | xargs)" = "man3/one.3 man3/three.3 man3/two.3 man7/two.7" ]
    [ "$(readlink p/share/man/man3/three.3)" = one.3 ]
    TOP=tree run_make uninstall PREFIX="$SCRATCH/p"
    [ -z "$(files_in p)" ]
}

@test "pages and completions go where man and the shells look" {
    needs_lint
    run_make install PREFIX="$SCRATCH/p"
    for page in "$TOP"/docs/man/*; do
        cmp "$page" "p/share/man/man${page##*.}/${page##*/}"
    done
    for script in "$TOP"/completions/*.bash; do
        command=$(basename "$script" .bash)
        cmp "$script" "p/share/bash-completion/completions/$command"
        cmp "$TOP/completions/_$command" "p/share/zsh/site-functions/_$command"
        cmp "$TOP/completions/$command.fish" "p/share/fish/vendor_completions.d/$command.fish"
    done
}

@test "uninstall needs no build and no LLVM, and removes all that is ours and nothing else" {
    mkdir -p "my prefix/lib"
    chmod 2775 "my prefix/lib"
    touch "my prefix/lib/libcubby-other.so"
    run_make install PREFIX="$SCRATCH/my prefix"
    run_make install PREFIX="$SCRATCH/my prefix"
    [ -x "my prefix/bin/cubby" ]
    plain_make uninstall PREFIX="$SCRATCH/my prefix" BUILD="$SCRATCH/none" LLVM=
    [ "$(find "my prefix" ! -type d -o -name '*cubby*')" = "my prefix/lib/libcubby-other.so" ]
    [ "$(stat -c %a "my prefix/lib")" = 2775 ]
    [ ! -e none ]
}

@test "a symlink at an installed name is replaced, not written through" {
    mkdir -p p/lib/pkgconfig elsewhere
    echo mine >elsewhere/file
    ln -s "$SCRATCH/elsewhere/file" p/lib/pkgconfig/cubby.pc
    ln -s "$SCRATCH/elsewhere" p/lib/libcubby.so
    run_make install PREFIX="$SCRATCH/p"
    [ "$(files_in elsewhere)" = file ]
    [ "$(cat elsewhere/file)" = mine ]
}

@test "a relative directory is refused before anything is written" {
    for variable in PREFIX LIBDIR INCLUDEDIR DATADIR; do
        run -2 run_make install DESTDIR="$SCRATCH/stage/" "$variable=here"
        contains "$output" "$variable must be an absolute path, not 'here'"
    done
    [ ! -e stage ]
}

@test "a file that cannot be installed fails the install" {
    mkdir -p p/include/cubby.h
    run -2 run_make install PREFIX="$SCRATCH/p"
    contains "$output" "$SCRATCH/p/include/cubby.h"
}

@test "with no LLVM, nothing of the lint is built or installed" {
    run -0 plain_make -n install BUILD="$SCRATCH/fresh" LLVM= CXX=no-such-compiler
    contains "$output" "-o $SCRATCH/fresh/bin/cubby " "-o $SCRATCH/fresh/lib/libcubby.so.$VERSION "
    run -1 grep -E 'no-such-compiler|llvm|lint/|jansson|yaml' <<<"$output"
    run_make install PREFIX="$SCRATCH/p" LLVM=
    [ -x p/bin/cubby ]
    [ -z "$(find p -name '*cubby-lint*' -o -name '*cubby-tidy*')" ]
}
