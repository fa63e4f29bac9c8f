#!/usr/bin/env bats
# The files for Windows, installed by the npm and pip of Windows and used there, under Wine.

load ../windows/helpers

: "${DIST:?run make check-release}"
HERE=$BATS_TEST_DIRNAME

# The space and the accent are in every path that the packages are installed at or work in.
setup() {
    enter_scratch
    mkdir 'Zoë R'
    cd 'Zoë R' || return
    export npm_config_offline=true npm_config_audit=false npm_config_fund=false
    export npm_config_update_notifier=false
    WINEPATH=$(windows_path "${WINDOWS_NODE%/*}")
    export WINEPATH
}

# on_windows PROGRAM [ARG...]: Node under Wine cannot write to a Unix pipe, hence the file.
on_windows() {
    local status=0
    timeout 600 "$WINE" "$@" </dev/null >"$SCRATCH/said" 2>&1 3>&- || status=$?
    tr -d '\r' <"$SCRATCH/said"
    return $status
}

install_package() {
    echo '{ "private": true }' >package.json
    on_windows cmd /c npm install --ignore-scripts --loglevel=error \
        "$(windows_path "$DIST/libcubby-$VERSION.tgz")"
}

# install_wheel PYTHON: into the virtual environment venv/, which shares PYTHON's pip and pytest.
install_wheel() {
    on_windows "$1" -m venv --without-pip --system-site-packages venv
    pip install --only-binary :all: --find-links "$(windows_path "$DIST")" --no-index libcubby
}

pip() {
    on_windows venv/Scripts/python.exe -m pip --isolated --disable-pip-version-check \
        --no-cache-dir --quiet "$@"
}

passes_the_python_tests() {
    cp "$HERE/windows_test.py" .
    on_windows venv/Scripts/python.exe -X dev -m pytest -q -W error -p no:cacheprovider
}

@test "the command runs from its zip" {
    unzip -qj "$DIST/cubby-$VERSION-win32-x64.zip"
    [ "$(on_windows cubby.exe --version)" = "cubby $VERSION" ]
    run -7 on_windows cubby.exe lock x -- cmd /c exit 7
}

@test "npm installs the package offline, and it passes its tests in a Node of another name" {
    install_package
    cp "$HERE/windows.test.mjs" .
    cp "$WINDOWS_NODE" renamed.exe
    WINEPATH='' on_windows renamed.exe --test-reporter=spec windows.test.mjs

    run -7 on_windows cmd /c npx libcubby lock x -- cmd /c exit 7
    # The shim of the other bin asks for /bin/sh, and must not pass for having run the command.
    run ! on_windows cmd /c 'node_modules\.bin\cubby' --version
    run -1 on_windows "$WINDOWS_NODE" node_modules/libcubby/build.js
    [[ $output == *"cannot build the addon: on Windows there is only the prebuilt one"* ]]

    rm -r node_modules/libcubby/prebuilds/win32-x64
    run -1 on_windows "$WINDOWS_NODE" -e 'require("libcubby")'
    [[ $output == *"no prebuilt addon for win32-x64; on Windows there is only the prebuilt"* ]]
    run -74 on_windows cmd /c 'node_modules\.bin\libcubby' --version
    [[ $output == "cubby: cannot run "*cubby.exe* ]]
}

@test "pip installs the wheel and its command, and it passes its tests on the oldest Python" {
    install_wheel "$WINDOWS_PYTHON_OLDEST"
    passes_the_python_tests
    [ "$(on_windows venv/Scripts/cubby.exe --version)" = "cubby $VERSION" ]
    PYTHONLEGACYWINDOWSFSENCODING=1 run -1 on_windows venv/Scripts/python.exe -c 'import cubby'
    [[ $output == *"ImportError: cubby: file names must be UTF-8"* ]]

    pip uninstall --yes libcubby
    [ -z "$(find venv -iname '*cubby*')" ]
    run -1 pip install --no-index --no-build-isolation \
        "$(windows_path "$DIST/libcubby-$VERSION.tar.gz")"
    [[ $output == *"libcubby: on Windows there is only the wheel"* ]]
}

@test "the same wheel passes them on a recent Python" {
    install_wheel "$WINDOWS_PYTHON_RECENT"
    passes_the_python_tests
}
