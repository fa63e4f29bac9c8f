# Cross-compiles cubby on Debian, and tests it on real Windows. Each suite runs even if an earlier
# one fails.
name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    runs-on: ubuntu-24.04
    # tools/cross-libs takes its sources from Debian.
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git make
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the tests and the packages
        run: |
          git config --global --add safe.directory "$PWD"
          tools/deps check-windows release
          tools/make-windows -j4 WERROR=1 windows-test-programs
          PLATFORMS=win32-x64 make release LLVM=
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          if-no-files-found: error
          path: |
            build/windows/bin/cubby.exe
            build/windows/tests/skipped
            build/windows/tests/*/*_test.exe
            build/windows/tests/windows/tools/*.exe
            dist/*.tgz
            dist/*.whl
            tests/release/windows*

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      # A test of junctions that would skip fails instead.
      CUBBY_TEST_NO_SKIP: 1
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        id: setup
        with:
          python-version: '3.10'
      - name: The library, junctions and kills
        run: |
          test -e build/windows/tests/windows/junction_test.exe
          status=0
          for program in build/windows/tests/*/*_test.exe; do
            "$program" || status=1
          done
          exit "$status"
      - name: The Node package
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        run: |
          top=$PWD
          cd "$(mktemp -d)"
          cp "$top"/dist/*.tgz "$top/tests/release/windows.test.mjs" .
          echo '{ "private": true }' >package.json
          npm install --ignore-scripts --offline ./*.tgz
          CUBBY_PARENT=$(cygpath -wl "$PWD") node windows.test.mjs
      - name: The wheel
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        run: |
          top=$PWD
          cd "$(mktemp -d)"
          cp "$top"/dist/*.whl "$top/tests/release/windows_test.py" .
          python -m venv venv
          venv/Scripts/python -m pip install pytest ./*.whl
          CUBBY_PARENT=$(cygpath -wl "$PWD") venv/Scripts/python -m pytest windows_test.py
