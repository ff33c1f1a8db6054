# Lints every push, and tests it on Linux and macOS. For a tag it also builds each platform's
# packages and keeps them as artifacts of the run. It publishes nothing.
name: build

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-24.04
    # Debian 12, as for .ci/run: other releases of the linters lay out and judge code differently.
    container: node:20-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Let the container's root read the runner's checkout
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/packages lint
      - run: .ci/lint
      - run: .ci/include-cycles
      - uses: docker://rhysd/actionlint:1.7.12
      - name: Make the two builds that clang-tidy reads
        run: |
          CMAKE_BUILD_TYPE=None CXXFLAGS=-Werror ./run.sh -DJEV_AUTOPILOT_TESTS=ON
          python3 tests/fuzz/run.py --quick-build 1
      - run: .ci/tidy

  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: ./run.sh
      - run: ./run.sh test

  packages:
    if: github.ref_type == 'tag'
    needs: [lint, test]
    strategy:
      matrix:
        # The relay links the system's C library, so Linux builds on the oldest one supported.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      MACOSX_DEPLOYMENT_TARGET: "13.3"
    steps:
      - uses: actions/checkout@v4
      # Fetched libraries are linked in, so the programs need nothing from Homebrew.
      - run: ./run.sh release '-DJEV_AUTOPILOT_FETCH=md;yaml-cpp;utf8proc'
      - name: Check that the tag names this version
        run: test "$(build/jev-autopilot --version)" = "jev-autopilot ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.system }}
          path: build/release
          if-no-files-found: error
