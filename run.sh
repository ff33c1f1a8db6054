#!/bin/sh
set -eu
cd "$(dirname "$0")"

usage() {
  echo "usage: ./run.sh [test|release] [-DCMAKE_OPTION=VALUE...]

  ./run.sh          install what the build needs, build, and replay the fixtures
  ./run.sh test     run the unit tests, and each end-to-end test that this machine can run
  ./run.sh release  put every package for this platform in build/release"
}

step=build
case "${1:-}" in
  test | release) step=$1; shift ;;
  -h | --help) usage; exit ;;
esac
for option; do
  case $option in -D*) ;; *) usage >&2; exit 1 ;; esac
done

is_installed() {
  case $manager in
    apt-get) dpkg-query -W -f '${Status}' "$1" | grep 'ok installed' ;;
    dnf) rpm -q --whatprovides "$1" ;;
    pacman) pacman -T "$1" ;;
    brew) brew list --versions "$1" ;;
  esac >/dev/null 2>&1
}

install() {
  case $manager in
    apt-get) $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" ;;
    dnf) $sudo dnf install -y -q "$@" ;;
    pacman) $sudo pacman -S --needed --noconfirm "$@" ;;
    brew) brew install "$@" ;;
  esac >>build/packages.log 2>&1
}

# A package that cannot be had is no failure: CMake fetches a library, and names any other lack.
install_missing_packages() {
  column=1
  for manager in apt-get dnf pacman brew none; do
    column=$((column + 1))
    if command -v "$manager" >/dev/null; then break; fi
  done
  if [ "$manager" = none ]; then
    echo "Found none of apt, dnf, pacman and Homebrew. docs/installing.md lists what the build needs."
    return
  fi
  wanted=$(awk -v step="$step" -v n="$column" '($1 == "build" || $1 == step) && $n != "-" { print $n }' \
    cmake/system-packages.txt)
  set --
  for package in $wanted; do
    is_installed "$package" || grep -qsxF "$package" build/packages-unavailable.txt || set -- "$@" "$package"
  done
  [ $# -gt 0 ] || return 0
  sudo=""
  if [ "$(id -u)" != 0 ] && [ "$manager" != brew ]; then
    sudo=sudo
    if ! command -v sudo >/dev/null || ! sudo -p "Password, to install $*: " true; then
      echo "Going on without these, which only root can install: $*"
      return
    fi
  fi
  echo "Installing with $manager: $*"
  if [ "$manager" = apt-get ]; then $sudo apt-get update -qq >>build/packages.log 2>&1 || true; fi
  install "$@" && return
  for package; do
    install "$package" && continue
    echo "Going on without $package; build/packages.log says why."
    echo "$package" >>build/packages-unavailable.txt
  done
}

# Keeps the output in build/build.log. A terminal sees the percentage, and anyone sees a failure.
logged() {
  rm -f build/succeeded
  { "$@" 2>&1 && : >build/succeeded; } | tee -a build/build.log | while IFS= read -r line; do
    case $line in "["???"%]"*) if [ -t 1 ]; then printf '%.6s\r' "$line"; fi ;; esac
  done
  [ -e build/succeeded ] && return
  tail -n 40 build/build.log >&2
  echo "The build failed. All of its output is in build/build.log." >&2
  rm -f build/packages-unavailable.txt
  exit 1
}

build() {
  logged cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" --target "$@"
}

mkdir -p build
: >build/build.log
install_missing_packages
echo "Building in build/. The first time takes a few minutes."
[ "$step" != test ] || set -- -DJEV_AUTOPILOT_TESTS=ON "$@"
logged cmake -S . -B build "$@"
grep 'no static archive' build/build.log || true

case $step in
  build)
    build jev-autopilot jev-autopilot-relay
    printf '%6s\n' ""
    build/jev-autopilot --replay --brief fixtures/*.jsonl
    echo "
Next, see a verdict (nothing is run), then register the hook:
  build/jev-autopilot explain 'rm -rf ~'
  build/jev-autopilot install"
    ;;
  test)
    build all
    ctest --test-dir build --output-on-failure
    python3 tests/e2e/run_all.py
    ;;
  release)
    build release
    ls -d build/release/*
    ;;
esac
