#!/usr/bin/env bats
# What the README shows. tests/release runs its shell, Python and JavaScript.

load helpers
load ../support/readme

@test "the README's refusal is what cubby says" {
    needs_root "two other users and a mount"
    readme_block console | sed -n 1,2p >shown
    # The working directory stays reachable beneath the new /tmp.
    run -77 unshare --mount sh -ec "mount -t tmpfs tmp /tmp
        mkdir /tmp/app-1002
        chown 1001 /tmp/app-1002
        exec $(command -v setpriv) --reuid 1002 --regid 1002 --clear-groups \
            env -i PATH=bin /bin/sh -c '$(sed -n 's/^\$ //p' shown)'"
    [ "$output" = "$(sed 1d shown)" ]
}

@test "the README's finding is what cubby-lint says" {
    needs_lint
    readme_block console | sed '1,/^\$ cubby-lint app.c$/d' >shown
    echo '#include <stdio.h>' >app.c
    sed -n 's/^ *2 | //p' shown >>app.c
    run -1 "$BUILD/bin/cubby-lint" app.c
    [ "$(sed '/: note: /,$d' <<<"$output")" = "$(cat shown)" ]
}

@test "the README's C runs" {
    cat >app.c <<C
#include <cubby.h>
#include <stdio.h>
#define reindex(died) printf("died=%d\n", died)
int main(void) { cubby_root *root; cubby_lock *lock;
$(readme_block c)
}
C
    "$CC" -Wall -Werror ${SANITIZE:+"-fsanitize=$SANITIZE"} -I"$TOP/include" app.c -L"$BUILD/lib" -lcubby
    export LD_LIBRARY_PATH=$BUILD/lib
    # It ends without releasing the lock.
    [ "$(./a.out; ./a.out)" = $'died=0\ndied=1' ]
}
