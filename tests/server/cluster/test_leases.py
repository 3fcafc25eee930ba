"""Servers that are paused or killed, and a catalog that goes away."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from clusters import SHORT_LEASE, partitions_of, paused
from conftest import PATIENCE_SECONDS, wait_until
from cutting_relay import CuttingRelay

pytest_plugins = ["clusters"]


def hold_requests(gateway, kind, ending):
    """The store serves each such request, and then keeps its answer until the event is set."""
    arrived, release = threading.Event(), threading.Event()

    def meddle(method, target, go_on):
        answer = go_on()
        if method == kind and target.endswith(ending):
            arrived.set()
            release.wait(PATIENCE_SECONDS)
        return answer

    gateway.meddle = meddle
    return arrived, release


def test_clean_up_leaves_an_upload_in_progress(cluster):
    gateway, endpoint = cluster.gateway()
    writer, cleaner = cluster.start({**endpoint, **SHORT_LEASE}), cluster.start(SHORT_LEASE)
    writer.sql("CREATE TABLE t (n int)")
    arrived, release = hold_requests(gateway, "PUT", "manifest.hdx")
    with ThreadPoolExecutor() as threads:
        insert = threads.submit(writer.sql, "INSERT INTO t VALUES (1)")
        assert arrived.wait(PATIENCE_SECONDS)
        cleaner.sql("SELECT pg_sleep(2.5)")
        cleaner.sql("VACUUM")
        cleaner.restart()
        release.set()
        insert.result()
    assert cleaner.sql("TABLE t") == [(1,)]


def test_vacuum_takes_the_upload_of_a_server_that_died(cluster):
    gateway, endpoint = cluster.gateway()
    writer, cleaner = cluster.start({**endpoint, **SHORT_LEASE}), cluster.start(SHORT_LEASE)
    writer.sql("CREATE TABLE t (n int)")
    arrived, release = hold_requests(gateway, "PUT", "manifest.hdx")
    with ThreadPoolExecutor() as threads:
        threads.submit(writer.sql, "INSERT INTO t VALUES (1)")
        assert arrived.wait(PATIENCE_SECONDS)
        writer.kill()
    release.set()
    assert cluster.partitions()
    cleaner.sql("VACUUM")
    assert cluster.paths() == {"mark"}


@pytest.mark.parametrize(
    "statement, ending",
    [
        ("INSERT INTO t VALUES (9)", "manifest.hdx"),
        ("UPDATE t SET n = 9 WHERE n = 1", "manifest.hdx"),
        ("DELETE FROM t WHERE n = 1", ".bin"),
    ],
)
def test_a_server_that_lost_its_lease_cannot_commit(cluster, statement, ending):
    """The last is paused with the table's turn, and with the lock on all commits."""
    gateway, endpoint = cluster.gateway()
    sleeper, other = cluster.start({**endpoint, **SHORT_LEASE}), cluster.start(SHORT_LEASE)
    sleeper.sql("CREATE TABLE t AS SELECT generate_series(1, 3) AS n")
    arrived, release = hold_requests(gateway, "PUT", ending)
    with ThreadPoolExecutor() as threads:
        change = threads.submit(sleeper.sql, statement)
        assert arrived.wait(PATIENCE_SECONDS)
        with paused(sleeper):
            release.set()
            other.sql("DELETE FROM t WHERE n = 3")
            other.sql("VACUUM")
            assert cluster.partitions() == partitions_of(other)
        assert change.exception().sqlstate in ("40001", "57P03")
    assert sleeper.sql("TABLE t") == other.sql("TABLE t") == [(1,), (2,)]
    sleeper.sql(statement)
    sleeper.sql("VACUUM")
    cluster.assert_tidy()


@pytest.mark.parametrize("rows", [1, 1000])
def test_nor_can_it_commit_what_it_wrote_before(cluster, rows):
    sleeper, other = cluster.start(SHORT_LEASE), cluster.start(SHORT_LEASE)
    sleeper.sql("CREATE TABLE t (n int)")
    with sleeper.connect(autocommit=False) as connection:
        connection.execute(f"INSERT INTO t SELECT generate_series(1, {rows})")
        with paused(sleeper):
            other.sql("VACUUM")
            assert not cluster.partitions()
        assert sleeper.sql("SELECT count(*) FROM t") == [(0,)]
        with pytest.raises(psycopg.errors.SerializationFailure, match="lost its lease"):
            connection.commit()


@pytest.mark.parametrize("question", ["SELECT count(*) FROM t", "FETCH 5 FROM c"])
def test_nor_answer_from_a_stale_snapshot(cluster, question):
    sleeper, other = cluster.start(SHORT_LEASE), cluster.start(SHORT_LEASE)
    sleeper.sql("CREATE TABLE t AS SELECT generate_series(1, 100) AS n")
    with sleeper.connect(autocommit=False) as reader:
        reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        assert len(reader.execute("TABLE t").fetchall()) == 100
        reader.execute("DECLARE c CURSOR FOR TABLE t; FETCH 1 FROM c")
        with paused(sleeper):
            other.sql("DELETE FROM t WHERE n > 1; ALTER TABLE t RENAME n TO m")
            other.sql("VACUUM")
        with pytest.raises(psycopg.errors.SerializationFailure, match="lost its lease"):
            reader.execute(question)
    assert sleeper.sql("SELECT m FROM t") == [(1,)]


def test_a_server_that_wakes_clears_its_cache_whoever_holds_the_rows(cluster):
    sleeper, other = cluster.start(SHORT_LEASE), cluster.start(SHORT_LEASE)
    other.sql("CREATE TABLE t AS SELECT 1 AS n")
    with sleeper.connect() as idle:
        idle.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t")
        other.sql("TRUNCATE t")
        assert sleeper.sql("TABLE t") == [] and sleeper.metric("winnow_s3_cached_bytes") > 0
        with paused(sleeper):
            other.sql("VACUUM")
        assert sleeper.sql("TABLE t") == [] and sleeper.metric("winnow_s3_cached_bytes") == 0


def test_a_merge_that_outlives_its_lease_brings_no_erased_row_back(cluster):
    gateway, endpoint = cluster.gateway()
    sleeper, other = cluster.start({**endpoint, **SHORT_LEASE}), cluster.start(SHORT_LEASE)
    other.sql("CREATE TABLE t AS SELECT 'kept' AS word")
    other.sql("INSERT INTO t VALUES ('canary'), ('kept too')")
    arrived, release = hold_requests(gateway, "GET", f"{max(partitions_of(other))}/data.hdx")
    with ThreadPoolExecutor() as threads:
        merge = threads.submit(sleeper.sql, "OPTIMIZE t")
        assert arrived.wait(PATIENCE_SECONDS)
        with paused(sleeper):
            other.sql("DELETE FROM t WHERE word = 'canary'")
            other.sql("VACUUM")
        assert len(sleeper.sql("TABLE t")) == 2
        release.set()
        merge.result()
    assert other.sql("SELECT sum(row_count) FROM system.partitions") == [(2,)]
    assert cluster.run("check", "--cluster", "--find", "canary").returncode == 0


def test_vacuum_waits_for_a_server_that_could_not_remove_its_own_files(cluster):
    gateway, endpoint = cluster.gateway()
    writer, other = cluster.start({**endpoint, "s3.max_attempts": 1}), cluster.start()
    gateway.meddle = lambda method, target, go_on: None if method == "DELETE" else go_on()
    writer.sql("BEGIN; CREATE TABLE t AS SELECT generate_series(1, 1000); ROLLBACK")
    assert "waiting for server 1" in other.post_query("VACUUM", statement_timeout="2s").text
    gateway.mend()
    other.sql("VACUUM")
    assert not cluster.partitions()


def test_the_merge_of_a_server_that_died_is_taken_over(cluster):
    gateway, endpoint = cluster.gateway()
    merger, other = cluster.start({**endpoint, **SHORT_LEASE}), cluster.start(SHORT_LEASE)
    other.sql("CREATE TABLE t AS SELECT 1 AS n")
    other.sql("INSERT INTO t VALUES (2)")
    arrived, release = hold_requests(gateway, "PUT", "data.hdx")
    with ThreadPoolExecutor() as threads:
        threads.submit(merger.sql, "OPTIMIZE t")
        assert arrived.wait(PATIENCE_SECONDS)
        merger.kill()
    release.set()
    other.sql("OPTIMIZE t")
    assert other.sql("TABLE t") == [(1,), (2,)]
    wait_until(lambda: len(cluster.partitions()) == 1, "the inputs and the orphan are removed")


def test_without_its_catalog_a_server_answers_nothing_and_then_goes_on(cluster):
    server = cluster.start(SHORT_LEASE)
    server.sql("CREATE TABLE t AS SELECT 1 AS n")
    identity = server.sql("SELECT server_id FROM system.servers")
    cluster.postgres.crash()
    try:
        for statement in ["TABLE t", "INSERT INTO t VALUES (2)"]:
            response = server.post_query(statement)
            assert (response.status, response.error["code"]) == (503, "57P03")
            assert "cannot be reached" in response.text and "Retry-After" in response.headers
        statuses = [
            server.request("GET", path).status for path in ["/ready", "/health", "/metrics"]
        ]
        assert statuses == [503, 200, 200]
    finally:
        cluster.postgres.start()
    assert server.sql("TABLE t") == [(1,)]
    assert server.sql("SELECT server_id FROM system.servers") == identity
    shown = server.log + response.text + str(server.sql("TABLE system.settings"))
    assert cluster.postgres.PASSWORD not in shown


@pytest.mark.parametrize("cut", ["before the commit", "after the commit", "within a message"])
def test_a_commit_that_is_cut_off_is_reported_as_it_ended(cluster, cut):
    relay = CuttingRelay(cluster.postgres.port)
    url = cluster.postgres.url.replace(str(cluster.postgres.port), str(relay.port))
    server = cluster.start({**SHORT_LEASE, "catalog.url": url + "?sslmode=disable"})
    server.sql("CREATE TABLE t (n int)")
    relay.cut, lands = cut, cut == "after the commit"
    assert server.post_query("INSERT INTO t VALUES (1)").status == (200 if lands else 503)
    assert relay.cut is None
    server.sql("INSERT INTO t VALUES (2)")
    assert server.sql("TABLE t") == [(1,)] * lands + [(2,)]
    cluster.assert_tidy()
    server.stop()
    relay.stop()


def test_a_server_refuses_a_bucket_and_a_catalog_that_are_no_pair(cluster, tmp_path):
    server = cluster.start()
    server.sql("CREATE TABLE t AS SELECT 1 AS n")
    server.stop()
    before = cluster.paths()

    def refusal(settings=None):
        result = cluster.run("serve", "--data-dir", tmp_path / "own", settings=settings)
        assert result.returncode == 1 and cluster.paths() == before
        return result.stderr

    assert "has no database" in refusal({"catalog.schema": "other"})
    assert "marked for no database" in refusal({"s3.prefix": "other"})
    for url in [
        "hush hush",
        "postgresql://u:a/hush@127.0.0.1/d",
        "postgresql://u:a@hush@127.0.0.1",
    ]:
        text = refusal({"catalog.url": url})
        assert "not a connection string" in text and "hush" not in text
    cluster.catalog("UPDATE ids SET next_id = 2; DELETE FROM partitions")
    assert "newer than the catalog" in refusal()
    cluster.catalog("UPDATE format SET version = 2")
    assert "is in format 2" in refusal()
