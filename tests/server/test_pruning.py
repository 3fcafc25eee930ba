"""What the funnel saves in a table of 200 partitions of 1,000 random keys, seen as users see it."""

import collections
import ipaddress
import json
import random
import uuid

import pytest
from conftest import Server

PARTITIONS = 200
ROWS = 1000
OUTCOMES = ["pruned_by_range", "pruned_by_bloom", "pruned_by_index", "not_needed", "read"]

KEY_MAKERS = {
    "id": lambda generator: f"{generator.getrandbits(128):032x}",
    "request": lambda generator: str(uuid.UUID(int=generator.getrandbits(128))),
    "ip": lambda generator: str(ipaddress.IPv4Address(generator.getrandbits(32))),
    "n": lambda generator: generator.getrandbits(63),
}


def make_rows(count, seed):
    generator = random.Random(seed)
    rows = [{name: make(generator) for name, make in KEY_MAKERS.items()} for _ in range(count)]
    for number, row in enumerate(rows):
        # Even numbers, dealt to the partitions in turn.
        row["even"] = 2 * (number % ROWS * PARTITIONS + number // ROWS)
    return rows


def load(server, table, rows, options=""):
    columns = "id text, request uuid, ip inet, n bigint, even bigint"
    server.sql(f"CREATE TABLE IF NOT EXISTS {table} ({columns}) {options}")
    assert server.ingest(table, "".join(json.dumps(row) + "\n" for row in rows)).status == 200


@pytest.fixture(scope="module")
def rows():
    return make_rows(PARTITIONS * ROWS, seed=1)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory, rows):
    server = Server(
        tmp_path_factory.mktemp("pruning"), {"storage.max_partition_rows": ROWS}
    ).start()
    try:
        load(server, "coarse", rows)
        load(server, "fine", rows, "WITH (false_rate_pct = 1)")
        yield server
    finally:
        server.stop()


def bloom_metrics(server, table):
    names = ["partitions_checked", "partitions_pruned", "false_positives"]
    names += ["absent_keys_probed", "absent_keys_passed", "partitions_unfiltered"]
    return collections.Counter(
        {name: server.metric(f"hdx_partition_bloom_{name}_total", table=table) for name in names}
    )


def look_up_absent_keys(server, table, column, count):
    """Returns the sum of their statistics."""
    generator = random.Random(2)
    total = collections.Counter()
    for _ in range(count):
        if column == "even":
            key = 2 * generator.randrange(PARTITIONS * ROWS) + 1
        else:
            key = KEY_MAKERS[column](generator)
        answer = server.query(f"SELECT * FROM {table} WHERE {column} = $1", [key])
        statistics = answer["statistics"]
        assert answer["rows"] == []
        assert sum(statistics[f"partitions_{outcome}"] for outcome in OUTCOMES) == PARTITIONS
        if statistics["partitions_read"] == 0:
            assert statistics["data_bytes_read"] == 0
            # One page for each partition that passed, and nothing for the others.
            assert statistics["index_bytes_read"] <= 700 * statistics["partitions_pruned_by_index"]
        total.update(statistics)
    return total


@pytest.mark.parametrize("column", [*KEY_MAKERS, "even"])
@pytest.mark.parametrize("table, least, most", [("coarse", 0.07, 0.12), ("fine", 0.003, 0.015)])
def test_absent_keys_pass_at_the_target_rate(loaded, table, least, most, column):
    before = bloom_metrics(loaded, table)
    total = look_up_absent_keys(loaded, table, column, 100)
    passed = total["partitions_pruned_by_index"] + total["partitions_read"]
    checked = passed + total["partitions_pruned_by_bloom"]

    print(f"{table}.{column}: {passed / checked:.2%} passed, {total['partitions_read']} read")
    assert checked > 0.95 * 100 * PARTITIONS
    assert least < passed / checked < most
    assert total["partitions_read"] <= max(1, passed / 1000)
    assert bloom_metrics(loaded, table) - before == {
        "partitions_checked": checked,
        "partitions_pruned": total["partitions_pruned_by_bloom"],
        "false_positives": total["partitions_pruned_by_index"],
        "absent_keys_probed": checked - total["partitions_read"],
        "absent_keys_passed": total["partitions_pruned_by_index"],
    }


@pytest.mark.parametrize("column", KEY_MAKERS)
def test_each_spelling_reads_at_most_three_partitions(loaded, rows, column):
    keys = [row[column] for row in rows[77 * ROWS :][:50]]
    listed = ", ".join(f"'{key}'" for key in keys)
    for condition, parameters, expected in [
        (f"{column} IN ({listed})", None, 50),
        (f"{column} = ANY($1)", [keys], 50),
        (f"{column} = $1", [keys[0]], 1),
        (f"{column} IS NOT DISTINCT FROM '{keys[0]}'", None, 1),
        (f"{column} = $1 OR even = $2", [keys[0], rows[5]["even"]], 2),
    ]:
        answer = loaded.query(f"SELECT count(*) FROM coarse WHERE {condition}", parameters)
        assert answer["rows"] == [[expected]], condition
        assert answer["statistics"]["partitions_read"] <= 3, condition


def test_a_drivers_parameters_prune(loaded, rows):
    keys = [row["n"] for row in rows[:50]]
    plan = loaded.sql("EXPLAIN ANALYZE SELECT * FROM coarse WHERE n = ANY(%s)", [keys])
    assert "of 1 partition read" in "\n".join(line for line, in plan)


def test_a_long_list_does_not_skew_the_observed_rate(loaded):
    before = bloom_metrics(loaded, "coarse")
    loaded.query("SELECT * FROM coarse WHERE even = ANY($1)", [list(range(100_001, 100_401, 2))])
    change = bloom_metrics(loaded, "coarse") - before
    assert change["absent_keys_probed"] > 39_000
    assert 0.07 < change["absent_keys_passed"] / change["absent_keys_probed"] < 0.12


def test_no_filter_exceeds_its_caps(start_server):
    caps = {"max_bytes_per_column": 1000, "max_hash_funcs": 2, "false_rate_pct": 0.1}
    server = start_server({f"partition_bloom.{name}": value for name, value in caps.items()})
    rows = make_rows(2000, seed=3)
    load(server, "t", rows)

    filters = server.sql("SELECT bytes, hash_funcs, capped FROM system.bloom_filters")
    assert filters == [(960, 2, True)] * 5
    assert server.metric("hdx_partition_bloom_filters_capped_total", table="t") == 5
    assert server.sql("SELECT even FROM t WHERE id = %s", [rows[9]["id"]]) == [(rows[9]["even"],)]


def test_a_table_may_mix_both_formats(start_server):
    rows = make_rows(300, seed=4)
    server = start_server()
    load(server, "t", rows[:100])
    load(server.restart({"partition_bloom.enabled": "false"}), "t", rows[100:200])
    load(server.restart({"partition_bloom.enabled": "true"}), "t", rows[200:])

    assert server.sql("SELECT format_version FROM system.partitions") == [(4,), (3,), (4,)]
    assert server.sql("SELECT count(DISTINCT partition_id) FROM system.bloom_filters") == [(2,)]
    for row in rows[::30]:
        answer = server.query("SELECT n FROM t WHERE request = $1", [row["request"]])
        assert answer["rows"] == [[row["n"]]]
    assert server.metric("hdx_partition_bloom_partitions_unfiltered_total", table="t") > 0
