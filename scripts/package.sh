#!/usr/bin/env bash
# package.sh BUILD FOLDER: packs what is built in BUILD as the only winnow_*.deb of FOLDER.
set -euo pipefail
umask 022

ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
WINNOW_BUILD=$(readlink -f "$1")
readonly ROOT FOLDER=$2
export WINNOW_BUILD

# Debian's tools want a tree of their own, and leave their results beside it.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$ROOT/packaging" "$scratch/source"

version=$("$WINNOW_BUILD/winnow" --version)
version=${version#winnow }
maintainer=$(sed -n 's/^Maintainer: //p' "$ROOT/packaging/debian/control")
cat >"$scratch/source/debian/changelog" <<END
winnow ($version) bookworm; urgency=medium

  * Winnow $version, built from its source tree.

 -- $maintainer  $(date --rfc-email --date="@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")
END

if ! (cd "$scratch/source" && dpkg-buildpackage --build=binary --no-sign --no-pre-clean \
  --no-check-builddeps) >"$scratch/log" 2>&1; then
  cat "$scratch/log" >&2
  exit 1
fi

mkdir -p "$FOLDER"
rm -f "$FOLDER"/winnow_*.deb
mv "$scratch"/winnow_*.deb "$FOLDER"
echo "$FOLDER"/winnow_*.deb
