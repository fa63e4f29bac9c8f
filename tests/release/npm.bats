#!/usr/bin/env bats
# The Node package, for the author of a command-line tool whose users have no compiler.

load helpers

setup() {
    common_setup
    TARBALL=$DIST/libcubby-$VERSION.tgz
    export npm_config_offline=true npm_config_audit=false npm_config_fund=false
    export npm_config_update_notifier=false DENO_NO_UPDATE_CHECK=1 DO_NOT_TRACK=1
    unset XDG_CACHE_HOME XDG_DATA_HOME
    echo '{ "private": true }' >package.json
    cp "$HERE/use.cjs" .
    sed -E "s/^const (.*) = require\((.*)\);/import \1 from \2;/" use.cjs >use.mjs
    hide_compilers
}

install() {
    npm install --ignore-scripts --loglevel=error "$TARBALL"
}

# Whether the command is the package's, and not the one on the PATH.
runs_the_packaged_command() {
    # shellcheck disable=SC2016 # for the inner shell
    [[ $("$@" lock x -- sh -c 'readlink /proc/$PPID/exe') == */prebuilds/linux-x64-glibc/cubby ]]
}

@test "npm installs it offline, with no script to run, for require, import and npx" {
    install
    jq -e '.scripts == null and .dependencies == null' node_modules/libcubby/package.json
    meets_the_command node use.cjs
    meets_the_command node use.mjs
    runs_the_packaged_command npx cubby
    run -7 npx cubby lock x -- sh -c 'exit 7'
    run -7 npx libcubby lock x -- sh -c 'exit 7'
}

@test "npm installs the command globally, under a prefix with a space" {
    npm install --global --prefix "$SCRATCH/my prefix" --loglevel=error "$TARBALL"
    runs_the_packaged_command "my prefix/bin/cubby"
}

@test "pnpm installs it" {
    node "$PNPM" add --offline "$TARBALL"
    meets_the_command node use.mjs
    runs_the_packaged_command node "$PNPM" exec cubby
}

@test "Bun installs it, runs it, and compiles it into a program" {
    "$BUN" add "$TARBALL"
    meets_the_command "$BUN" use.mjs
    runs_the_packaged_command "$BUN" x --no-install cubby
    "$BUN" build --compile use.mjs --outfile program
    rm -r node_modules
    meets_the_command ./program
}

@test "Deno runs it, without every permission" {
    install
    meets_the_command "$DENO" run --no-prompt --allow-ffi --allow-read=. --allow-write=. use.mjs
    jq '.scripts.run = "cubby"' package.json >changed
    mv changed package.json
    runs_the_packaged_command "$DENO" task --quiet run
    run -7 "$DENO" task --quiet run lock x -- sh -c 'exit 7'
}

@test "esbuild bundles it, as CommonJS and as a module, without a warning" {
    install
    bundle=("$ESBUILD" use.mjs --bundle --platform=node --log-level=warning)
    banner="import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);"
    run -0 "${bundle[@]}" --loader:.node=file --outfile=file/tool.cjs
    [ -z "$output" ]
    "${bundle[@]}" --loader:.node=copy --minify --outfile=copy/tool.cjs
    "${bundle[@]}" --loader:.node=file --format=esm --banner:js="$banner" --outfile=module/tool.mjs
    rm -r node_modules
    for tool in {file,copy}/tool.cjs module/tool.mjs; do
        meets_the_command node "$tool"
    done

    rm file/*.node
    run -1 node file/tool.cjs
    contains "$output" ERR_CUBBY_NOT_BUILT "cannot be loaded" "bundle again"
}

@test "the C library is found without /proc" {
    needs_root "a mount namespace"
    install
    rm -r node_modules/libcubby/prebuilds/*-musl
    unshare --mount sh -c 'mount -t tmpfs none /proc && exec node -e "require(\"libcubby\")"'
}

@test "the bin has the command's own process, signals, descriptors and environment" {
    install
    bin=node_modules/.bin/cubby
    # shellcheck disable=SC2016 # for the inner shell
    report='grep -E "^Sig(Ign|Blk)" /proc/self/status; ls /proc/$$/fd; echo "$command $package $1" >&7'
    for cubby in cubby $bin; do
        env --ignore-signal=HUP,PIPE command=c package=p "$cubby" lock x -- \
            sh -c "$report" sh ' odd * ' >"said.${#cubby}" 7>&1 <&-
    done
    diff said.*
    grep -qxF 'c p  odd * ' said.5

    start $bin lock x -- sh -c 'trap "exit 9" TERM; : >ready; while :; do sleep 0.02; done'
    eventually test -e ready
    contains "$(readlink "/proc/$!/exe")" /prebuilds/
    signal_own TERM $!
    status=0
    wait $! || status=$?
    [ $status -eq 9 ]
}

@test "the bin chooses the static command where there is no glibc" {
    install
    ln -s /bin/false bin/getconf
    # shellcheck disable=SC2016 # for the inner shell
    contains "$(node_modules/.bin/cubby lock x -- sh -c 'readlink /proc/$PPID/exe')" /linux-x64-musl/
}

@test "the bin runs a command that has lost its executable bit" {
    install
    chmod 644 node_modules/libcubby/prebuilds/*/cubby
    runs_the_packaged_command node_modules/.bin/cubby
}

@test "so it does for a user who cannot change the package" {
    needs_root "another user"
    install
    chmod 644 node_modules/libcubby/prebuilds/*/cubby
    run -74 as_user 1001 node_modules/.bin/cubby --version
    contains "$output" "is not executable"
    chown 1001 home run
    run -7 as_user 1001 node_modules/.bin/cubby lock x -- sh -c 'exit 7'
}

@test "with no prebuilt addon, the errors name a way to build from source, which works" {
    install
    rm -r node_modules/libcubby/prebuilds/linux-x64-*
    cure="run \"node $SCRATCH/node_modules/libcubby/build.js\""
    for runtime in node "$BUN" "$DENO run --allow-all"; do
        # shellcheck disable=SC2086 # Deno's arguments
        run -1 $runtime use.mjs
        contains "$output" "no prebuilt addon for linux-x64-glibc" "$cure"
    done
    run -74 node_modules/.bin/cubby --version
    contains "$output" "no prebuilt command for linux-x64-glibc" "$cure"

    find bin -type l -delete
    CFLAGS=-O0 node "$SCRATCH/node_modules/libcubby/build.js"
    meets_the_command node use.mjs
    meets_the_command "$HERE/use.sh" node_modules/.bin/cubby
}

@test "the README's JavaScript runs" {
    install
    { echo 'const reindex = console.log;' && readme_block js; } >readme.mjs
    [ "$(node readme.mjs)" = false ]
}
