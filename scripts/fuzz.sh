#!/usr/bin/env bash
# fuzz.sh [NAME] [SECONDS]: runs one fuzzer, or each in turn. See docs/fuzzing.md.
set -euo pipefail

ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
readonly ROOT
readonly FOLDER=$ROOT/build/fuzz
readonly SEEDS=$ROOT/tests/fuzz/seeds
# shellcheck source=scripts/packages.sh
source "$ROOT/scripts/packages.sh"

# llvm-19 has the symbolizer, which puts names in a report.
readonly FUZZ_PACKAGES=(clang-19 libclang-rt-19-dev llvm-19)

build() {
  install_packages "${BUILD_PACKAGES[@]}" "${DEVELOPER_PACKAGES[@]}" "${FUZZ_PACKAGES[@]}"
  if [[ ! -f $FOLDER/build.ninja ]]; then
    cmake -S "$ROOT" --preset fuzz --log-level=WARNING
  fi
  cmake --build "$FOLDER" --target winnow_fuzz --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# The grammar spells its keywords a letter at a time.
write_sql_words() {
  {
    grep -oP "(?<=[:|] )[A-Z]( [A-Z]| '_')+(?= [;|]|$)" "$ROOT/parser/Sql.g4" | tr -d " '" |
      sed 's/.*/ & /'
    grep -oP '`\K[a-z_0-9]+\(' "$ROOT/docs/functions.md"
  } | sort -u | sed 's/.*/"&"/'
}

# write_sql_seeds FOLDER: the cases of the SQL scripts, and their queries that need no table.
write_sql_seeds() {
  awk -v folder="$1" '
    /^-- case: / { close(script); script = folder "/case_" NR; print "" > script }
    /^--/ || script == "" { next }
    { sub(/; -->.*/, ";") }
    /^SELECT .*;$/ && !/ FROM / { query = folder "/query_" NR; print "\n" $0 > query; close(query); next }
    { print > script }
  ' "$ROOT"/tests/sql/*/*.sql
}

# fuzz NAME SECONDS PREFIX
fuzz() {
  local corpus=$FOLDER/corpus/$1 findings=$FOLDER/findings/$1 scratch=$TMPDIR/$1
  mkdir -p "$corpus" "$findings" "$scratch/seeds"
  if [[ $1 == sql ]]; then
    write_sql_seeds "$scratch/seeds"
  fi
  {
    if [[ $1 != files ]]; then
      write_sql_words
    fi
    cat "$ROOT/tests/fuzz/words/$1.dict"
  } >"$scratch/words"

  # Leaks are looked for once, at the end: libFuzzer would take each cache that grows for one.
  "$FOLDER/tests/fuzz/winnow_fuzz" --target="$1" --only="$3" -max_total_time="$2" \
    -dict="$scratch/words" -max_len=2048 -len_control=0 -timeout=30 -rss_limit_mb=3072 -detect_leaks=0 \
    -entropic_scale_per_exec_time=1 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="$findings/" "$corpus" "$SEEDS/$1" "$scratch/seeds"
}

# libFuzzer picks evenly from its corpus, where the inputs that reach much code would crowd out those
# of a login or a small reader. So the inputs that begin with each prefix have their share of the time.
declare -A PERCENT_BY_PREFIX=(
  [wire]="locked:20 :80"
  [http]="locked:10 reader:10 :80"
  [sql]=":100"
  [files]="load:40 partition:25 block:15 manifest:10 deletes:7 spark:3"
)

names=(wire http sql files)
if [[ -n ${1-} && -d $SEEDS/$1 ]]; then
  names=("$1")
  shift
fi
seconds=${1-600}
if [[ $# -gt 1 || ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: ./run fuzz [wire|http|sql|files] [SECONDS]" >&2
  exit 2
fi

build
# In memory, where a commit waits for no disk.
TMPDIR=$(mktemp -d -p /dev/shm winnow-fuzz-XXXXXX)
trap 'rm -rf "$TMPDIR"' EXIT
export TMPDIR
export UBSAN_OPTIONS=${UBSAN_OPTIONS-print_stacktrace=1}
for name in "${names[@]}"; do
  for share in ${PERCENT_BY_PREFIX[$name]}; do
    fuzz "$name" $(((seconds * ${share#*:} + 99) / 100)) "${share%:*}"
  done
done
