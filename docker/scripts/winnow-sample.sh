#!/usr/bin/env bash
# winnow-sample.sh TOKEN_FILE ROWS ROUNDS: loads that many generated rows into sample_logs, unless
# the table exists. Then, to give the dashboard something to show, it adds a small batch and looks
# up some traces in each round, which takes about a second.
set -euo pipefail

readonly ROWS=$2 ROUNDS=$3 TABLE=sample_logs BATCH_ROWS=500 LOOKUPS_PER_ROUND=10
WINNOW_TOKEN=$(<"$1")
export WINNOW_TOKEN

# load ROWS SEED
load() {
  winnow_generate --rows "$1" --seed "$2" | winnow load $TABLE -
}

# Prints the rows of a query of one column.
values() {
  winnow sql --format tsv "$1" | tail -n +2
}

exists=$(values "SELECT count(*) FROM system.tables WHERE table_name = '$TABLE'")
if ((exists == 0)); then
  load "$ROWS" 1
fi

# Chosen once, since choosing reads the whole table, which would swamp the look-ups' funnel.
traces=$(values "SELECT trace_id FROM $TABLE WHERE trace_id IS NOT NULL ORDER BY random() LIMIT 2000")
echo "Adding rows to $TABLE and looking up traces, $ROUNDS times"
for ((round = 0; round < ROUNDS; ++round)); do
  load $BATCH_ROWS "$SRANDOM" >/dev/null
  for trace in $(shuf --head-count=$LOOKUPS_PER_ROUND <<<"$traces"); do
    winnow sql "SELECT * FROM $TABLE WHERE trace_id = '$trace'" >/dev/null
  done
  sleep 1
done
