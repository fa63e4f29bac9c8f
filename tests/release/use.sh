#!/bin/sh
# What helpers.bash expects of every program: see `meets_the_command`. The arguments start a cubby.
set -eu

"$@" lock job --key 'a key' --nowait -- true 2>/dev/null || [ $? -ne 75 ] || : >waiting
[ -e waiting ]
# shellcheck disable=SC2016 # for the inner shell
"$@" lock job --key 'a key' --timeout 120 -- sh -c 'echo "died=$CUBBY_OWNER_DIED"' >said
"$@" fs --root . write result <said
