"""`winnow migrate`."""

import json
import subprocess

import pytest
from conftest import BINARY, environment_with, run_winnow, wait_until
from memory_s3 import Refusal

pytest_plugins = ["clusters"]

QUESTIONS = [
    "TABLE t",
    "TABLE few",
    "TABLE logs",
    "TABLE system.partitions",
    "TABLE system.columns",
]
KEY = {"Idempotency-Key": "once"}


@pytest.fixture
def source(server):
    """A single server with some of everything that a catalog holds."""
    server.sql("CREATE TABLE t (ts timestamptz, n numeric(5, 1)) WITH (false_rate_pct = 0.1)")
    for first in range(0, 60, 10):
        server.sql(f"INSERT INTO t SELECT now(), g FROM generate_series({first}, {first + 9}) g")
    server.sql("ALTER TABLE t ADD late text DEFAULT 'é'; DELETE FROM t WHERE n % 7 = 0")
    server.sql("CREATE VIEW few AS SELECT n, late FROM t WHERE n < 20")
    server.ingest("logs", '{"id": "a"}', KEY)
    return server


def answers_of(server):
    return [server.sql(question) for question in QUESTIONS]


def test_a_cluster_goes_on_where_the_folder_stopped(cluster, source, tmp_path, monkeypatch):
    expected, audit = answers_of(source), source.sql("TABLE system.audit")
    assert "in use by another server" in cluster.run("migrate", source.data_dir).stderr
    source.stop()
    (tmp_path / "winnow-data").symlink_to(source.data_dir)
    (tmp_path / "cluster.yaml").write_text(json.dumps(cluster.settings))
    monkeypatch.chdir(tmp_path)
    result = run_winnow(*run_winnow("migrate", "--help").stdout.split("Examples:")[1].split()[1:])
    assert "Copied 22 of 22 files" in result.stdout, result.stderr

    server = cluster.start()
    assert (answers_of(server), server.sql("TABLE system.audit")) == (expected, audit)
    server.ingest("logs", '{"id": "a"}', KEY)
    server.ingest("logs", '{"id": "b"}')
    server.sql("DELETE FROM t WHERE n = 1")
    server.sql("VACUUM")
    assert server.sql("TABLE logs") == [("a",), ("b",)]
    before = cluster.paths()

    assert "already" in cluster.run("migrate", source.data_dir).stdout
    elsewhere = cluster.run("migrate", source.data_dir, settings={"catalog.schema": "other"})
    assert "belongs to a cluster" in elsewhere.stderr
    assert answers_of(source.start()) == expected
    source.sql("INSERT INTO logs VALUES ('c')")
    source.stop()
    assert "has had commits since" in cluster.run("migrate", source.data_dir).stderr
    assert cluster.paths() == before
    cluster.assert_tidy()


def test_it_resumes_after_a_kill_and_after_more_commits(cluster, source, tmp_path):
    source.stop()
    gateway, endpoint = cluster.gateway()
    busy = Refusal(503, "SlowDown").answer()
    gateway.meddle = lambda method, target, go_on: busy if "data.hdx" in target else go_on()
    command = [
        BINARY,
        "migrate",
        source.data_dir,
        *cluster.flags({**endpoint, "s3.max_attempts": 99}),
    ]
    with subprocess.Popen(command, env=environment_with()) as process:
        wait_until(lambda: len(cluster.paths()) == 17, "all the other files are copied")
        process.kill()
    assert "run it again" in cluster.run("serve", "--data-dir", tmp_path / "own").stderr

    cluster.write(max(path for path in cluster.paths() if "index" in path), b"damaged")
    source.start().sql("DELETE FROM t WHERE n < 10")
    expected = answers_of(source)
    source.stop()
    result = cluster.run("migrate", source.data_dir)
    assert "Copied 7 of 19 files" in result.stdout, result
    cluster.assert_tidy()
    assert answers_of(cluster.start()) == expected


def test_it_copies_no_damage_and_lets_none_arise(cluster, source):
    source.stop()
    gateway, endpoint = cluster.gateway()

    def flip(method, target, go_on):
        status, headers, body = go_on()
        return status, headers, body[::-1] if status == 206 and "index.hdx" in target else body

    gateway.meddle = flip
    assert "does not give back" in cluster.run("migrate", source.data_dir, settings=endpoint).stderr
    file = next(source.data_dir.glob("partitions/*/data.hdx"))
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert "data.hdx" in cluster.run("migrate", source.data_dir).stderr
    assert "has no database" in cluster.run("check", "--cluster").stderr


def test_it_overwrites_no_other_database(cluster, source):
    source.stop()
    cluster.start().sql("CREATE TABLE u AS SELECT 1")
    before = cluster.paths()
    for settings in [{}, {"catalog.schema": "other"}, {"s3.prefix": "other"}]:
        result = cluster.run("migrate", source.data_dir, settings=settings)
        assert result.returncode == 1 and "holds another database" in result.stderr
    assert cluster.paths() == before


def test_two_copies_of_one_database_make_no_pair(cluster, source, tmp_path):
    source.stop()
    copy = {"s3.prefix": cluster.name + "_copy", "catalog.schema": cluster.name + "_copy"}
    for settings in [{}, copy]:
        assert cluster.run("migrate", source.data_dir, settings=settings).returncode == 0
    cluster.start().sql("INSERT INTO logs VALUES ('only in the first')")
    before = cluster.paths()
    commands = [
        ["serve", "--data-dir", tmp_path / "own"],
        ["check", "--cluster"],
        ["migrate", source.data_dir],
    ]
    for name, value in copy.items():
        for command in commands:
            result = cluster.run(*command, settings={name: value})
            assert result.returncode == 1 and "two copies of one database" in result.stderr
    assert cluster.paths() == before
    assert cluster.start(copy).sql("TABLE logs") == [("a",)]
