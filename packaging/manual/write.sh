#!/usr/bin/env bash
# write.sh BINARY PAGE: writes the man page. Its commands and options are the binary's own --help.
set -euo pipefail

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly HERE BINARY=$1 PAGE=$2

describe_commands() {
  local commands command
  commands=$("$BINARY" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')
  if [[ -z $commands ]]; then
    echo "$BINARY --help lists no commands" >&2
    exit 1
  fi
  for command in $commands; do
    "$BINARY" "$command" --help | awk -v command="$command" -f "$HERE/command.awk"
  done
}

version=$("$BINARY" --version)
date=$(date --utc --date="@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}" +%F)
describe_commands |
  sed -e "s/@VERSION@/$version/; s/@DATE@/$date/" -e '/^@COMMANDS@$/{r /dev/stdin' -e 'd}' \
    "$HERE/winnow.1.in" >"$PAGE.new"
mv "$PAGE.new" "$PAGE"
