#!/usr/bin/env bash
# Usage: package.sh FOLDER KIND... Writes a package of each kind (tarball, deb, windows, extension) into the folder.
. "$(dirname "$0")/common.sh"

find_build
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each of these runs in an empty folder, and leaves its package in the one above.

# The folder's name has no version, since `bsk update` changes what is in it.
make_tarball() {
  stage_own_release bsk
  tar --owner=0 --group=0 --numeric-owner -czf "../bsk-$version-$own_platform.tar.gz" bsk
}

make_windows() {
  stage_release bsk "$root/build/windows/bin" .exe
  zip -qrX "../bsk-$version-windows-x64.zip" bsk
}

make_extension() {
  cp -R "$root/build/extension/." "$root/LICENSE" .
  zip -qrX "../bsk-extension-$version.zip" .
}

shared_libraries_needed() {
  mkdir debian && touch debian/control
  dpkg-shlibdeps -O "$@" 2>/dev/null | sed 's/^shlibs:Depends=//'
}

make_deb() {
  local usr=tree/usr architecture libraries
  stage_own_release $usr/lib/bsk
  # Without the mark, `bsk update` leaves these files to apt.
  rm $usr/lib/bsk/bsk-release
  mv $usr/lib/bsk/share $usr/
  mv $usr/share/zsh/{site-functions,vendor-completions}
  mv $usr/share/doc/bsk/LICENSE $usr/share/doc/bsk/copyright
  ln -s copyright $usr/share/doc/bsk/LICENSE
  gzip -9n $usr/share/man/man1/bsk.1
  strip $usr/lib/bsk/bin/*
  mkdir $usr/bin tree/DEBIAN
  ln -s ../lib/bsk/bin/{bsk,bsk-supervisor} $usr/bin/
  stage_service $usr /usr/bin

  architecture=$(dpkg --print-architecture)
  libraries=$(shared_libraries_needed $usr/lib/bsk/bin/*)
  install -m 755 "$root"/scripts/packaging/debian/{postinst,prerm,postrm} tree/DEBIAN/
  sed "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@LIBRARIES@/$libraries/
       s/@SIZE@/$(du -sk $usr | cut -f 1)/" "$root/scripts/packaging/debian/control" >tree/DEBIAN/control
  (cd tree && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  dpkg-deb --root-owner-group -Zgzip --build tree "../bsk_${version}_$architecture.deb" >/dev/null
}

for kind in "$@"; do
  declare -F "make_$kind" >/dev/null || fail "there is no kind of package named $kind"
  mkdir -p "$scratch/$kind/work"
  cd "$scratch/$kind/work"
  "make_$kind"
  for package in ../bsk*; do
    mv "$package" "$out/"
    echo "$out/${package#../}"
  done
done
