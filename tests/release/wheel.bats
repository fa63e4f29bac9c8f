#!/usr/bin/env bats
# The wheels, for someone with pip and no compiler.

load helpers

pip() {
    /usr/bin/python3 -m pip --isolated --disable-pip-version-check --no-cache-dir --quiet "$@"
}

@test "pip installs this machine's wheel, which puts the command itself on the PATH" {
    hide_compilers
    /usr/bin/python3 -m venv --without-pip venv
    pip --python venv/bin/python install --no-index --find-links "$DIST" libcubby
    grep -qx 'Tag: cp310-abi3-manylinux_2_17_x86_64' venv/lib/*/site-packages/libcubby-*/WHEEL
    meets_the_command venv/bin/python "$HERE/use.py"
    meets_the_command "$HERE/use.sh" venv/bin/cubby
    [ "$(venv/bin/cubby --version)" = "cubby $VERSION" ]
    test -x venv/lib/*/site-packages/cubby/cubby
    pip --python venv/bin/python uninstall --yes libcubby
    [ -z "$(find venv -iname '*cubby*')" ]
}

@test "pip chooses the wheel of each platform" {
    while read -r platform tag; do
        pip download --no-index --find-links "$DIST" --only-binary :all: --python-version 3.13 \
            --platform "$tag" --dest "$platform" libcubby </dev/null
        cmp "$platform"/*.whl "$(wheel_of "$platform")"
    done <<'TAGS'
linux-arm64-glibc manylinux_2_17_aarch64
linux-arm64-musl musllinux_1_2_aarch64
linux-x64-musl musllinux_1_2_x86_64
darwin-arm64 macosx_15_0_arm64
darwin-x64 macosx_13_0_x86_64
win32-x64 win_amd64
TAGS
}

@test "auditwheel agrees with each Linux wheel's tag" {
    for platform in linux-{x64,arm64}-{glibc,musl}; do
        wheel=$(wheel_of "$platform")
        tag=${wheel##*-}
        contains "$("$AUDITWHEEL" show "$wheel" | tr -d '"' | tr '\n' ' ')" \
            "is consistent with the following platform tag: ${tag%.whl}."
    done
}

@test "the README's Python runs" {
    unpack linux-x64-glibc
    PYTHONPATH=site run -0 /usr/bin/python3 -c "def reindex(repair): print(repair)
$(readme_block python)"
    [ "$output" = False ]
}
