#!/usr/bin/env bash
# Runs a command with a throw-away Wine installation, in a network of its own, and ends whatever Wine still runs.
set -euo pipefail

if [ "${1:-}" != --inside ]; then
  exec unshare --net --map-root-user "$0" --inside "$@"
fi
shift

# Wine's server makes every socket, so it must share the network. tests/windows calls from these addresses.
ip link set lo up
ip address add 10.1.0.1/32 dev lo
ip address add 10.2.0.1/32 dev lo

WINEPREFIX=$(mktemp -d)
# The overrides keep Wine from fetching Mono and Gecko, and from adding menu entries.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset DISPLAY
trap 'wineserver -k || true; wineserver -w; rm -rf "$WINEPREFIX"' EXIT

# Started here, Wine's own processes hold no test's pipes.
wineserver -p >/dev/null 2>&1
wine wineboot --init >/dev/null 2>&1
"$@"
