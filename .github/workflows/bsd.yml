# Builds and tests cubby on real macOS and FreeBSD. Each suite runs even if an earlier one fails.
name: macOS and FreeBSD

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
  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-14, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install the tools
        # The test scripts need bash 4 and GNU's options.
        run: |
          brew install bash bats-core check coreutils findutils flock gnu-sed jq make pkgconf utf8proc
          for formula in coreutils findutils gnu-sed make; do
            echo "$(brew --prefix "$formula")/libexec/gnubin" >>"$GITHUB_PATH"
          done
      - name: Build
        id: build
        run: make -j3 core LLVM= WERROR=1
      - name: Unit tests
        run: make check-unit LLVM=
      - name: Command-line tests
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: make check-cli LLVM=
      - name: Race tests
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: make check-stress LLVM=

  freebsd:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build and test in a virtual machine
        uses: vmactions/freebsd-vm@v1
        with:
          usesh: true
          copyback: false
          prepare: pkg install -y bash bats-core check coreutils findutils flock git gmake gsed jq pkgconf utf8proc
          # The test scripts need GNU's options. The packages install those tools as gNAME.
          run: |
            set -eu
            gnu=$(mktemp -d)
            chmod 755 "$gnu"
            for tool in $(pkg query %Fp coreutils findutils gmake gsed | sed -n 's,^/usr/local/bin/g,,p'); do
              ln -s "/usr/local/bin/g$tool" "$gnu/$tool"
            done
            export PATH="$gnu:$PATH"
            make -j3 core LLVM= WERROR=1
            make --keep-going check-unit check-cli check-stress LLVM=
