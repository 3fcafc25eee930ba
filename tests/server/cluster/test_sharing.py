"""What one server of a cluster sees of another, while both are well."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from clusters import partitions_of
from conftest import run_winnow, wait_until

pytest_plugins = ["clusters"]


@pytest.fixture
def pair(cluster):
    """Two servers, and a table t of 100 rows in four partitions."""
    one, other = cluster.start(), cluster.start()
    one.sql("CREATE TABLE t (n int, v int)")
    for part, server in enumerate([one, other] * 2):
        server.sql(f"INSERT INTO t SELECT g * 4 + {part}, 0 FROM generate_series(0, 24) g")
    return one, other


def test_servers_that_start_together_make_one_database(cluster):
    with ThreadPoolExecutor() as threads:
        servers = list(threads.map(lambda _: cluster.start(), range(3)))
    servers[0].sql("CREATE TABLE t AS SELECT 1 AS n")
    for server in servers:
        assert server.sql("TABLE t") == [(1,)]
        assert server.sql("SELECT count(*), sum(is_self::int) FROM system.servers") == [(3, 1)]
    servers[0].stop()
    assert servers[1].sql("SELECT count(*) FROM system.servers") == [(2,)]


def test_a_statement_sees_all_that_was_acknowledged_before_it(pair):
    with pair[0].connect() as one, pair[1].connect() as other:
        for n in range(100, 130):
            one.execute(f"INSERT INTO t VALUES ({n}, 0)")
            assert other.execute(f"UPDATE t SET v = 1 WHERE n = {n}").rowcount == 1
            assert one.execute("SELECT count(*), sum(v) FROM t").fetchone() == (n + 1, n - 99)
            one, other = other, one


def test_a_load_sees_it_too_and_lands_once(pair):
    one, other = pair
    for number in range(10):
        assert one.ingest("logs", json.dumps({f"a{number}": 1})).status == 200
        for server in [other, one]:
            body, key = json.dumps({f"b{number}": 1}), {"Idempotency-Key": str(number)}
            assert server.ingest("logs", body, key).json()["rows"] == 1
    assert other.sql("SELECT count(*), sum(a9), sum(b9) FROM logs") == [(20, 1, 1)]


def test_updates_of_one_row_from_all_sides_are_neither_lost_nor_refused(pair):
    def count_up(server):
        with server.connect() as connection:
            for key in range(1000, 1015):
                connection.execute("UPDATE t SET v = v + 1 WHERE n = 7")
                connection.execute(
                    f"MERGE INTO t USING (SELECT {key} AS k) s ON n = k "
                    "WHEN MATCHED THEN UPDATE SET v = v + 1 "
                    "WHEN NOT MATCHED THEN INSERT VALUES (k, 1)"
                )

    with ThreadPoolExecutor() as threads:
        list(threads.map(count_up, pair * 2))
    assert pair[0].sql("SELECT v FROM t WHERE n = 7") == [(60,)]
    assert pair[0].sql("SELECT count(*), min(v), max(v) FROM t WHERE n >= 1000") == [(15, 4, 4)]


def test_a_delete_follows_its_rows_through_another_servers_merges(pair):
    one, other = pair
    with one.connect(autocommit=False) as connection:
        connection.execute("DELETE FROM t WHERE n % 3 = 0")
        for n in [100, 101]:
            other.sql(f"INSERT INTO t VALUES ({n}, 0); DELETE FROM t WHERE n = {n - 90}")
            other.sql("OPTIMIZE t")
    expected = [(n,) for n in range(102) if (n % 3 or n >= 100) and n not in (10, 11)]
    assert (
        one.sql("SELECT n FROM t ORDER BY n") == other.sql("SELECT n FROM t ORDER BY n") == expected
    )


@pytest.mark.parametrize(
    "own, others",
    [
        ("UPDATE t SET v = 1 WHERE n = 5", ["DELETE FROM t WHERE n = 5"]),
        ("UPDATE t SET v = 1 WHERE n = 5", ["DELETE FROM t WHERE n = 5", "OPTIMIZE t"]),
        ("UPDATE t SET v = 1 WHERE n = 5", ["TRUNCATE t"]),
        ("TRUNCATE t", ["TRUNCATE t"]),
        ("ALTER TABLE t ADD a int", ["ALTER TABLE t ADD b int"]),
        ("INSERT INTO t SELECT * FROM t", ["ALTER TABLE t ALTER v TYPE text"]),
        ("INSERT INTO t SELECT * FROM t", ["DROP TABLE t", "CREATE TABLE t (n int, v int)"]),
    ],
)
def test_a_change_that_another_server_has_overtaken_fails(pair, own, others):
    one, other = pair
    with one.connect(autocommit=False) as connection:
        connection.execute(own)
        for statement in others:
            other.sql(statement)
        expected = other.sql("TABLE t")
        with pytest.raises(psycopg.errors.SerializationFailure):
            connection.commit()
    assert one.sql("TABLE t") == expected


def test_no_two_servers_merge_the_same_partitions(cluster, pair):
    gateway, endpoint = cluster.gateway()
    slow = cluster.start(endpoint)
    gateway.delay_seconds = 0.1
    with ThreadPoolExecutor() as threads:
        first = threads.submit(slow.sql, "OPTIMIZE t")
        wait_until(lambda: cluster.catalog("SELECT FROM claims"), "the merge is claimed")
        pair[0].sql("OPTIMIZE t")
        assert len(partitions_of(pair[0])) == 1
        first.result()
    assert [each.metric("winnow_merges_total") for each in [slow, pair[0]]] == [1, 0]


def test_files_stay_for_another_servers_snapshot_and_no_longer(cluster, pair):
    one, other = pair
    one.sql("CREATE TABLE u AS SELECT 1")
    first = partitions_of(one)
    with other.connect(autocommit=False) as reader, one.connect() as eraser:
        reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        one.sql("DELETE FROM t WHERE n < 50")
        eraser.execute("SET statement_timeout = '2s'")
        with pytest.raises(psycopg.errors.QueryCanceled, match=r"waiting for server 2 \("):
            eraser.execute("VACUUM t")
        assert first <= cluster.partitions()
        assert reader.execute("SELECT count(*), sum(n) FROM t").fetchone() == (100, 4950)
        assert one.sql("SELECT erased_at FROM system.audit") == [(None,)]
    wait_until(lambda: cluster.partitions() == partitions_of(one), "the retired files are removed")
    other.sql("VACUUM")
    assert one.sql("SELECT erased_at IS NULL FROM system.audit") == [(False,)]
    cluster.assert_tidy()


def cache_of(server):
    """The bytes of the nameless files that it has open."""
    files = Path(f"/proc/{server.process.pid}/fd").iterdir()
    own = [file for file in files if str(file.resolve()).startswith(f"{server.data_dir}/")]
    return b"".join(file.read_bytes() for file in own)


def test_after_a_vacuum_a_canary_is_in_no_object_and_no_cache(cluster):
    servers = [cluster.start() for _ in range(3)]
    canary = os.urandom(16)
    servers[0].sql("CREATE TABLE t (n int, secret bytea)")
    for server in servers:
        others = "SELECT g, decode(md5(g::text), 'hex') FROM generate_series(1, 3000) g"
        server.sql(f"INSERT INTO t {others} UNION ALL SELECT 0, %s", [canary])
    servers[1].sql("OPTIMIZE t")

    def find():
        objects = any(canary in cluster.read(path) for path in cluster.paths())
        decoded = cluster.run("check", "--cluster", "--find", "\\x" + canary.hex()).returncode != 0
        return [objects, decoded] + [canary in cache_of(server) for server in servers]

    for server in servers:
        assert server.sql("SELECT count(*) FROM t WHERE secret = %s", [canary]) == [(3,)]
    servers[2].sql("VACUUM t")
    servers[0].sql("DELETE FROM t WHERE n = 0")
    assert find() == [True] * 5
    servers[2].sql("VACUUM t")
    assert find() == [False] * 5
    assert servers[1].sql("SELECT count(*) FROM t") == [(9000,)]


def import_snapshot(server, name):
    connection = server.connect(autocommit=False)
    connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    connection.execute(f"SET TRANSACTION SNAPSHOT '{name}'")
    return connection


def test_any_server_takes_an_exported_snapshot_and_keeps_it_whole(cluster, pair):
    one, other = pair
    one.sql("DELETE FROM t WHERE n = 1")
    question = "SELECT _partition_id, * FROM t"
    with one.connect(autocommit=False) as exporter:
        exporter.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        expected = exporter.execute(question).fetchall()
        other.sql("DELETE FROM t WHERE n IN (2, 5); ALTER TABLE t DROP v")
        other.sql("OPTIMIZE t")
        other.sql("INSERT INTO t VALUES (-1)")
        [name] = exporter.execute("SELECT pg_export_snapshot()").fetchone()
        importers = [import_snapshot(server, name) for server in [one, other, cluster.start()]]

    assert importers[0].execute(question).fetchall() == expected
    importers.pop(0).close()
    one.stop()
    with other.connect() as eraser, pytest.raises(psycopg.errors.QueryCanceled):
        eraser.execute("SET statement_timeout = '1500ms'")
        eraser.execute("VACUUM")
    for importer in importers:
        assert importer.execute(question).fetchall() == expected
        with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
            importer.execute("DELETE FROM t")
        importer.close()
    with pytest.raises(psycopg.errors.InvalidParameterValue):
        import_snapshot(other, name)
    other.sql("VACUUM")
    cluster.assert_tidy()


def test_a_backup_of_a_cluster_is_that_of_a_single_server(pair, tmp_path, start_server):
    one, other = pair
    one.sql("CREATE VIEW few AS SELECT * FROM t WHERE n < 9; DELETE FROM t WHERE n = 3")
    for server in pair:
        other.sql("INSERT INTO t VALUES (-1, 0)")
        result = run_winnow("backup", tmp_path / "backup", "--url", server.url)
        assert result.returncode == 0, result.stderr
    assert "Copied 4 of" in result.stdout

    single = start_server()
    single.stop()
    single.data_dir = tmp_path / "restored"
    assert run_winnow("restore", tmp_path / "backup", "--data-dir", single.data_dir).returncode == 0
    single.start()
    for question in ["TABLE few", "TABLE system.audit", "TABLE system.partitions"]:
        assert single.sql(question) == one.sql(question)
