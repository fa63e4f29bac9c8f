#!/usr/bin/env bats
# --strict, --option, and what is and is not taken from a project's .clang-tidy.

load helpers

# The finding, at line 5, needs the option TempDirSources=spool.
needs_option() {
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<'C'
#include <fcntl.h>
#include <stdio.h>
const char *spool(void);
int f(void) { char path[99]; snprintf(path, sizeof(path), "%s/app.log", spool());
    return open(path, O_WRONLY | O_CREAT, 0600); }
C
}

@test "--strict adds findings, and overrides .clang-tidy" {
    cat >a.c <<'C'
#include <fcntl.h>
#include <sys/stat.h>
int f(const char *path) { struct stat status;
    return stat(path, &status) == 0 ? open(path, O_RDONLY) : -1; }
C
    lint 0 a.c
    lint 1 --strict a.c
    found a.c:4
    echo 'CheckOptions: {cubby.Strict: true}' >.clang-tidy
    lint 1 a.c
    echo 'CheckOptions: {cubby.Strict: false}' >.clang-tidy
    lint 1 --strict a.c
}

@test "--option reaches the plugin in every version, whatever its value holds" {
    needs_option a.c
    lint 0 a.c
    local major
    for major in $(majors); do
        lint 1 --clang-tidy "clang-tidy-$major" --option "TempDirSources=\"}],'\\é;spool" a.c
        found a.c:5
    done
}

@test "options come from the nearest .clang-tidy, in either form, and are inherited on request" {
    needs_option list/a.c
    needs_option heir/a.c
    needs_option own/a.c
    needs_option plain/a.c
    printf 'CheckOptions:\n  cubby.TempDirSources: spool\n' >.clang-tidy
    printf 'CheckOptions:\n  - key: cubby.TempDirSources\n    value: spool\n' >list/.clang-tidy
    echo 'InheritParentConfig: true' >heir/.clang-tidy
    echo 'Checks: "-*"' >own/.clang-tidy
    lint 1 ./*/a.c
    found heir/a.c:5 list/a.c:5 plain/a.c:5
    lint 0 --option TempDirSources= ./*/a.c
}

@test "a .clang-tidy cannot hide findings or add its own" {
    faulty a.h header
    { echo '#include "a.h"' && faulty_function app; } >a.c
    cat >.clang-tidy <<'YAML'
Checks: '*,-cubby-*'
WarningsAsErrors: '*'
HeaderFilterRegex: 'nothing'
ExtraArgs: ['-Dopen=harmless']
KeyFromTheFuture: 1
YAML
    lint 1 a.c
    found a.c:4 a.h:4
    said_nothing
    echo 'Checks: [' >.clang-tidy
    lint 1 a.c
}

@test "cubby options that cannot be read are exit 2" {
    clean a.c
    echo 'CheckOptions: {cubby.Resolver: f}' >.clang-tidy
    lint 2 a.c
    said ".clang-tidy: there is no option 'Resolver'"
    echo 'CheckOptions: {cubby.Resolvers: [f, g]}' >.clang-tidy
    lint 2 a.c
    said 'cubby.Resolvers needs a string'
    echo 'CheckOptions: {cubby.Resolvers: f' >.clang-tidy
    lint 2 a.c
    said '.clang-tidy: line 2'
}
