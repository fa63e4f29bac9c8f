#!/usr/bin/env bats
# --models, and cubby.Models in a .clang-tidy.
# shellcheck disable=SC2016,SC2154 # stand-ins expand their own variables; run sets stderr

load helpers

# needs_model FILE: the finding, at line 3, needs the model that `model FILE` writes.
needs_model() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '#include <fcntl.h>' 'int frob(const char *name, int how);' \
        'int f(void) { return frob("/tmp/app.log", O_WRONLY | O_CREAT); }' >"$1"
}

model() {
    echo '- {name: frob, effect: open, path: arg0, flags: arg1}' >"$1"
}

@test "--models teaches the checks, and a change to it has no file parsed again" {
    needs_model a.c
    model 'my models.yaml'
    echo '[]' >none.yaml
    lint_watched 0 --models none.yaml a.c
    lint_watched 1 --models 'my models.yaml' --models none.yaml a.c
    found a.c:3
    parsed
}

@test "cubby.Models is relative to its .clang-tidy, is inherited, and can be overridden" {
    needs_model top/heir/a.c
    needs_model top/own/a.c
    model top/models.yaml
    echo 'CheckOptions: {cubby.Models: models.yaml}' >top/.clang-tidy
    echo 'InheritParentConfig: true' | tee top/heir/.clang-tidy >top/own/.clang-tidy
    echo 'CheckOptions: {cubby.Models: ""}' >>top/own/.clang-tidy
    lint 1 --per-file top/*/a.c
    found top/heir/a.c:3
    lint 1 top/*/a.c
    found top/heir/a.c:3 top/own/a.c:3
}

@test "each .clang-tidy's models are given once, and those of the command line last" {
    touch a.c b.c {own,z,y}.yaml
    echo 'CheckOptions: {cubby.Models: own.yaml}' >.clang-tidy
    PHASE=PROGRAM lint_with_stand_in 0 --models z.yaml --models y.yaml a.c b.c <<'SH'
sed -zn 's|^M.*/||p' "$CUBBY_LINT_PROGRAM" | xargs -0 >order && confirm
SH
    [[ $(<order) == 'own.yaml z.yaml y.yaml' ]]
}

@test "a models file that cannot be read is exit 2 before anything is parsed" {
    clean a.c
    lint_watched 2 --models absent.yaml a.c
    said 'cannot read the models file absent.yaml: No such file or directory'
    parsed
    lint 2 --models . a.c
    said 'it is not a regular file'
    echo 'CheckOptions: {cubby.Models: absent.yaml}' >.clang-tidy
    lint 2 a.c
    said '.clang-tidy: cannot read the models file absent.yaml'
}

@test "a bad model is exit 2, with its file and line said once" {
    clean a.c
    clean b.c
    model bad.yaml
    echo '- {name: other, effect: levitate}' >>bad.yaml
    local mode
    for mode in --no-cache --per-file; do
        lint 2 "$mode" --models bad.yaml a.c b.c
        [[ $stderr == "cubby-lint: a.c and 1 more: not fully analysed: $PWD/bad.yaml:2: 'levitate' is not an effect" ]]
    done
}
