#!/usr/bin/env bash
# Usage: sign_release.sh KEY.pem ARCHIVE... Prints the manifest that `bsk update` reads, for archives that lie beside it.
set -euo pipefail

key=$1
shift
statement=$(mktemp)
trap 'rm -f "$statement"' EXIT

version='' assets=''
for archive in "$@"; do
  name=${archive##*/}
  if [[ ! $name =~ ^bsk-([0-9][0-9A-Za-z.-]*)-([a-z]+-[a-z0-9]+)\.(tar\.gz|zip)$ ]] ||
    [ "${version:=${BASH_REMATCH[1]}}" != "${BASH_REMATCH[1]}" ]; then
    echo "error: $name should be bsk-${version:-VERSION}-PLATFORM.tar.gz or .zip" >&2
    exit 1
  fi
  platform=${BASH_REMATCH[2]}
  sha256=$(openssl dgst -sha256 -r "$archive" | cut -d ' ' -f 1)
  printf 'bsk release 1\n%s\n%s\n%s\n' "$version" "$platform" "$sha256" >"$statement"
  signature=$(openssl pkeyutl -sign -rawin -inkey "$key" -in "$statement" | openssl base64 -A)
  assets+="${assets:+,}"$'\n'"    \"$platform\": {\"url\": \"$name\", \"sha256\": \"$sha256\", \"signature\": \"$signature\"}"
done
printf '{\n  "version": "%s",\n  "assets": {%s\n  }\n}\n' "${version:?name at least one archive}" "$assets"
echo "update_key: $(openssl pkey -in "$key" -pubout -outform DER | tail -c 32 | openssl base64 -A)" >&2
