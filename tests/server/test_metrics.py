"""/metrics."""

import shutil
import subprocess

import pytest
from conftest import run_winnow

PREFIX = "hdx_partition_bloom_"
WRITE_SERIES = [
    "filters_built_total",
    "filters_capped_total",
    "build_seconds_count",
    "filter_bytes_count",
    "expected_false_rate_count",
]
QUERY_SERIES = [
    "partitions_checked_total",
    "partitions_pruned_total",
    "false_positives_total",
    "partitions_unfiltered_total",
    "absent_keys_probed_total",
    "absent_keys_passed_total",
    "probe_seconds_count",
]


def test_all_of_a_tables_series_appear_together(server):
    server.sql("CREATE TABLE t (id text, body text NOT INDEXED); INSERT INTO t VALUES ('a', 'b')")
    assert [server.metric(PREFIX + name, table="t") for name in WRITE_SERIES] == [1, 0, 1, 1, 1]
    for name in QUERY_SERIES:
        assert server.metric(PREFIX + name, table="t", source="predicate") == 0
        assert server.metric(PREFIX + name, table="t", source="join") == 0

    server.restart()
    assert {server.metric(PREFIX + name, table="t") for name in WRITE_SERIES + QUERY_SERIES} == {0}


def test_the_series_agree_with_the_statistics(server):
    server.sql("CREATE TABLE t (id text)")
    for partition in range(10):
        keys = ["a", "z", *(f"key{partition}-{n}" for n in range(100))]
        server.ingest("t", "id\n" + "\n".join(keys), format="csv")

    funnels = [server.query(f"SELECT * FROM t WHERE id = 'm{n}'")["statistics"] for n in range(30)]
    pruned = sum(funnel["partitions_pruned_by_bloom"] for funnel in funnels)
    passed = sum(funnel["partitions_pruned_by_index"] for funnel in funnels)
    assert pruned > passed > 0
    found = [server.metric(PREFIX + name, table="t") for name in QUERY_SERIES]
    assert found == [300, pruned, passed, 0, 300, passed, 30]


def test_the_funnel_is_the_sum_of_the_statistics(server):
    for partition in range(10):
        rows = [
            f"{partition},{key}" for key in ["a", "z", *(f"k{partition}-{n}" for n in range(99))]
        ]
        server.ingest("t", "n,id\n" + "\n".join(rows), format="csv")

    conditions = [f"n > 1 AND id = 'k5-{n}'" for n in range(30)]
    conditions += ["id IN (SELECT id FROM t WHERE id = 'k7-7')", "n >= 0 LIMIT 1"]
    funnels = [server.query(f"SELECT * FROM t WHERE {where}")["statistics"] for where in conditions]

    def total(name):
        return sum(funnel[name] for funnel in funnels)

    for outcome in ["pruned_by_range", "pruned_by_bloom", "pruned_by_index", "not_needed", "read"]:
        counted = server.metric("winnow_scan_partitions_total", table="t", outcome=outcome)
        assert counted == total("partitions_" + outcome) > 0
    assert server.metric("winnow_scan_partitions_total") == total("partitions_total")
    assert server.metric("winnow_scan_index_bytes_total") == total("index_bytes_read") > 0
    assert server.metric("winnow_scan_data_bytes_total") == total("data_bytes_read") > 0
    assert server.metric("winnow_scan_rows_read_total") == total("rows_read")
    assert 30 < server.metric("winnow_scan_rows_matched_total") < total("rows_read")


def test_the_thresholds_of_the_alerts_follow_the_settings(start_server):
    server = start_server(
        {
            "partition_bloom.false_rate_pct": 5,
            "merge.purge_deleted_after": "90min",
            "merge.max_backlog": 70,
        }
    )
    server.sql(
        "CREATE TABLE usual (id text); CREATE TABLE fine (id text) WITH (false_rate_pct = 1)"
    )
    assert server.metric(PREFIX + "target_false_rate", table="usual") == 0.05
    assert server.metric(PREFIX + "target_false_rate", table="fine") == 0.01
    assert server.metric("winnow_purge_deleted_after_seconds") == 5400
    assert server.metric("winnow_merge_max_backlog_partitions") == 70


def test_the_disk_and_the_version_are_given(server):
    disk = shutil.disk_usage(server.data_dir)
    assert server.metric("winnow_disk_size_bytes") == disk.total
    assert server.metric("winnow_disk_free_bytes") == pytest.approx(disk.free, abs=disk.total / 50)
    assert (
        server.metric("winnow_build_info", version=run_winnow("--version").stdout.split()[1]) == 1
    )


@pytest.mark.parametrize(
    "path, headers, body",
    [
        ("/ingest/t?format=csv", {}, "id,n\n1\n"),
        ("/es/_bulk", {"Content-Encoding": "gzip"}, "not packed"),
        ("/v1/logs", {"Content-Type": "application/json"}, "{"),
        ("/v1/traces", {"Content-Type": "text/plain"}, "{}"),
    ],
)
def test_a_refused_load_is_counted_once(server, path, headers, body):
    assert server.metric("winnow_ingest_refused_requests_total", code="53100") == 0
    assert server.request("POST", path, body, headers).status >= 400
    assert server.post_query("SELECT nope").status == 400
    assert server.ingest("fine", "n\n1\n").status == 200
    assert server.metric("winnow_ingest_refused_requests_total") == 1


def test_statements_errors_rows_and_connections_are_counted(server):
    server.ingest("t", "n\n1\n0\n")
    server.query("SELECT n FROM t")
    assert server.post_query("SELECT 1 / n FROM t").status == 400
    with server.connect():
        assert server.metric("winnow_connections", protocol="postgres") == 1

    assert server.metric("winnow_ingested_rows_total", table="t") == 2
    assert server.metric("winnow_statements_total") == 2
    assert server.metric("winnow_statement_duration_seconds_count") == 2
    assert server.metric("winnow_statement_errors_total", code="22012") == 1
    assert server.metric("winnow_memory_resident_bytes") > 0


def test_the_page_passes_promtool_whatever_a_table_is_called(server):
    name = 'a"b\\c\nd é'
    assert server.ingest(name, "id\nkey\n", format="csv").status == 200
    server.post_query("SELECT nope")
    assert server.metric("winnow_ingested_rows_total", table=name) == 1

    page = server.request("GET", "/metrics").body
    checked = subprocess.run(["promtool", "check", "metrics"], input=page, capture_output=True)
    assert checked.returncode == 0, checked.stderr
