"""The benchmark's generator: its rows are as the method says, and its summary is of those rows."""

import collections
import datetime
import hashlib
import json
import re
import subprocess
from pathlib import Path

import pytest

from conftest import BINARY

GENERATOR = Path(BINARY).parent / "bench/winnow_generate"
ROWS = 20_000
USERS = 50_000
FIRST_DAY = datetime.datetime(2026, 1, 1)
ROW_INTERVAL = datetime.timedelta(milliseconds=60)

each_shape = pytest.mark.parametrize("shape", ["access", "application"])


def generate(shape, *options, rows=ROWS, seed=1):
    sizes = [f"--rows={rows}", f"--users={USERS}", f"--seed={seed}"]
    command = [GENERATOR, f"--shape={shape}", *sizes, *options]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def rows_of(shape):
    return [json.loads(line) for line in generate(shape).splitlines()]


def lateness_seconds(rows):
    return [
        (FIRST_DAY + number * ROW_INTERVAL - datetime.datetime.fromisoformat(row["ts"]))
        / datetime.timedelta(seconds=1)
        for number, row in enumerate(rows)
    ]


def share(items, is_counted):
    return sum(map(is_counted, items)) / len(items)


def test_access_logs_keep_the_bytes_that_the_manual_quotes_keys_from():
    output = subprocess.check_output([GENERATOR, "--rows=1000", "--seed=1"])
    assert hashlib.sha256(output).hexdigest()[:16] == "e8c75e66bff25e30"


@each_shape
def test_a_short_run_is_a_prefix_of_a_longer_one_with_the_same_seed(shape):
    whole = generate(shape)
    assert whole.count("\n") == ROWS
    assert whole.startswith(generate(shape, rows=100))
    assert not whole.startswith(generate(shape, rows=100, seed=2))


@each_shape
def test_a_sample_is_every_nth_row(shape):
    assert generate(shape, "--every=7").splitlines() == generate(shape).splitlines()[::7]


@each_shape
def test_the_summary_is_of_the_rows(shape):
    rows = rows_of(shape)
    terms = ((row["user_id"] + row["bytes"]) * int(row["request_id"][-4:], 16) for row in rows)
    assert json.loads(generate(shape, "--summary")) == {
        "rows": len(rows),
        "traces": len({row["trace_id"] for row in rows}),
        "bytes_by_status": sum(row["bytes"] * row["status"] for row in rows),
        "checksum": sum(terms) % 2**32,
    }


@each_shape
def test_requests_are_unique_and_users_in_range(shape):
    rows = rows_of(shape)
    assert len({row["request_id"] for row in rows}) == ROWS
    assert all(1 <= row["user_id"] <= USERS for row in rows)


def test_only_application_logs_are_hours_and_days_late():
    assert all(0 <= seconds <= 2 for seconds in lateness_seconds(rows_of("access")))

    late = lateness_seconds(rows_of("application"))
    assert 0.015 < share(late, lambda seconds: seconds > 3600) < 0.03
    assert 0.001 < share(late, lambda seconds: seconds > 86_400) < 0.006


@pytest.mark.parametrize("column", ["trace_id", "user_id", "client_ip"])
def test_application_logs_have_hot_keys_and_a_long_tail(column):
    counts = sorted(collections.Counter(row[column] for row in rows_of("application")).values())
    assert counts[-1] > ROWS / 100
    assert counts[len(counts) // 2] < 20


def test_application_logs_have_stack_traces_and_many_templates():
    messages = [row["message"] for row in rows_of("application")]
    assert 0.03 < share(messages, lambda message: message.count("\n\tat ") >= 12) < 0.05
    assert len({re.sub(r"\S*\d\S*", "", message) for message in messages}) > 1000


def test_application_logs_have_common_and_rare_attributes():
    names = collections.Counter(
        name for row in rows_of("application") for name in row["attributes"]
    )
    assert names["session"] == ROWS
    assert sum(count < ROWS / 100 for count in names.values()) > 100


@pytest.mark.parametrize("option", ["--users=0", "--every=0", "--shape=other"])
def test_a_bad_option_is_refused(option):
    result = subprocess.run([GENERATOR, "--rows=1", "--seed=1", option], capture_output=True)
    assert result.returncode > 0 and not result.stdout
