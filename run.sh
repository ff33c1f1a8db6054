#!/bin/sh
# ./run.sh        installs what is missing, builds, and replays fixtures/*.jsonl
# ./run.sh test   does the same set-up, and runs the unit tests
set -eu
cd "$(dirname "$0")"

case "${1:-}" in
  "" | test) ;;
  *) echo "usage: ./run.sh [test]" >&2; exit 1 ;;
esac

missing=""
if command -v dpkg-query >/dev/null; then
  for package in g++ make cmake git nlohmann-json3-dev libcurl4-openssl-dev libyaml-cpp-dev \
    libcli11-dev libmd-dev libtomlplusplus-dev libwebsocketpp-dev catch2; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  if [ -n "$missing" ]; then
    echo "Installing with apt:$missing"
    sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
  fi
elif command -v brew >/dev/null; then
  for package in cmake nlohmann-json yaml-cpp cli11 libmd tomlplusplus websocketpp catch2; do
    brew list --versions "$package" >/dev/null || missing="$missing $package"
  done
  if [ -n "$missing" ]; then
    echo "Installing with Homebrew:$missing"
    # shellcheck disable=SC2086
    brew install $missing
  fi
else
  echo "Neither apt nor Homebrew is here, so nothing is installed. The README lists what the build needs."
fi

echo "Building in build/. The first time takes a few minutes."
jobs=$(getconf _NPROCESSORS_ONLN)
if [ "${1:-}" = test ]; then
  cmake -S . -B build -DJEV_AUTOPILOT_TESTS=ON >/dev/null
  cmake --build build --parallel "$jobs"
  ctest --test-dir build --output-on-failure
else
  cmake -S . -B build >/dev/null
  cmake --build build --parallel "$jobs" --target jev-autopilot jev-autopilot-relay
  build/jev-autopilot --replay fixtures/*.jsonl
fi
