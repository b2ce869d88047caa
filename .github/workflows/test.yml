name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: scripts/lint
      - run: scripts/test

  web:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test-web

  # On a Mac the linker checks every symbol against Apple's SDK, which it cannot do on Linux.
  macos-runtime:
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: scripts/runtimes macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos-runtime
          path: target/release/runtimes/macos

  # The runner has the NDK, and sets ANDROID_NDK_HOME.
  android-runtime:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: scripts/runtimes android
      - uses: actions/upload-artifact@v4
        with:
          name: android-runtime
          path: target/release/runtimes/android

  release:
    needs: [android-runtime, macos-runtime]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
      - uses: actions/download-artifact@v4
        with:
          name: macos-runtime
          path: target/release/runtimes/macos
      - uses: actions/download-artifact@v4
        with:
          name: android-runtime
          path: target/release/runtimes/android
      - run: scripts/release linux windows web
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/moai-host-*.tar.gz

  # Tests the programs in the archive, each on its own system.
  suites:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, shell: bash, suffix: "" }
          - { system: macos, runner: macos-latest, shell: bash, suffix: "" }
          - { system: windows, runner: windows-latest, shell: "msys2 {0}", suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    defaults:
      run:
        shell: ${{ matrix.shell }}
    env:
      RUNTIMES: ${{ github.workspace }}/unpacked/runtimes/${{ matrix.system }}
      SUITE_HOST: ${{ github.workspace }}/unpacked/runtimes/${{ matrix.system }}/moai-host${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      # LuaJIT is patched through make, so Windows needs MinGW. The runner has no GPU, so it needs Mesa too.
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: MINGW64
          install: make patch mingw-w64-x86_64-rust mingw-w64-x86_64-mesa
      - if: runner.os == 'Linux'
        run: scripts/setup
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: mkdir unpacked && tar -x -f moai-host-*.tar.gz -C unpacked --strip-components 1
      - if: runner.os == 'Windows'
        run: cp /mingw64/bin/opengl32.dll /mingw64/bin/libgallium_wgl.dll "$RUNTIMES"
      - uses: Swatinem/rust-cache@v2
      - name: Run the Lua suites
        run: cargo test --locked --test scripts
      - name: Test the runtime's crates
        run: cargo test --workspace --exclude moai-host --exclude moai-server --exclude moai-fuzz --locked
      - name: Run the network scripts
        run: scripts/try-server "$RUNTIMES/moai-server${{ matrix.suffix }}"
      - name: Package an example for every system, and play this system's package
        run: |
          "$SUITE_HOST" package examples/breaker --target windows,macos,linux --zip --out packages
          cd packages/breaker-${{ matrix.system }}-*/
          program=./breaker${{ matrix.suffix }}
          if [[ -d breaker.app ]]; then
            codesign --verify --deep --strict --verbose breaker.app
            program=breaker.app/Contents/MacOS/breaker
          fi
          "$program" --headless --strict --frames 120

  android:
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: mkdir unpacked && tar -x -f moai-host-*.tar.gz -C unpacked --strip-components 1
      - name: Let the emulator use KVM
        run: sudo chmod 666 /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 34
          arch: x86_64
          script: scripts/try-android unpacked/moai-host
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: android-run
          path: |
            target/tmp/android/*.png
            target/tmp/android/log.txt

  arm:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: scripts/try-arm

  container:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file hosts/server/deploy/Dockerfile --tag moai-server .
      - name: Become healthy, and end in good order
        timeout-minutes: 2
        run: |
          docker run --detach --name server --volume "$PWD/hosts/desktop/tests/network/scripts/scores.lua:/game/main.lua:ro" moai-server
          until [[ $(docker inspect --format '{{.State.Health.Status}}' server) == healthy ]]; do sleep 1; done
          docker stop server
          [[ $(docker wait server) == 0 ]]
