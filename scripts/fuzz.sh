#!/usr/bin/env bash
# Runs every fuzzer from its seeds: briefly and repeatably, or for the number of seconds given.
set -euo pipefail
cd "$(dirname "$0")/.."

length=(-seed=1 -runs=3000)
[ $# -eq 0 ] || length=(-max_total_time="$1")
for seeds in tests/fuzz/seeds/*; do
  name=$(basename "$seeds")
  work=build/sanitized/fuzz/$name
  rm -rf "$work"
  mkdir -p "$work/found"
  if ! "build/sanitized/fuzz/fuzz-$name" "${length[@]}" -max_len=2048 -artifact_prefix="$work/" \
    "$work/found" "$seeds" 2>"$work/log"; then
    tail -n 60 "$work/log"
    exit 1
  fi
  echo "$name: $(tail -n 1 "$work/log")"
done
