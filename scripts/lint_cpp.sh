#!/usr/bin/env bash
# Checks the format of all C++, and runs clang-tidy on what this platform builds, or on the files named.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -co --exclude-standard '*.cpp' '*.h' | xargs clang-format --dry-run --Werror

cmake -S . -B build --log-level=WARNING >/dev/null
if [ $# -gt 0 ]; then
  printf '%s\n' "$@"
else
  sed -n 's/^ *"file": "\(.*\)".*/\1/p' build/compile_commands.json | sort -u
fi | xargs -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option 2>&1 |
  { grep -v 'warnings\? generated\.$' || true; }
