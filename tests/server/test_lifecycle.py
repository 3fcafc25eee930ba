"""Starting, settings, signals and stopping."""

import signal
import socket

import pytest
from conftest import HOST, run_winnow
from wire import FLUSH, SYNC, Wire, bind, execute, parse, query


def setting(server, name):
    return server.sql("SELECT value, source FROM system.settings WHERE name = %s", [name])[0]


def refusal(data_dir, *arguments, environment=None):
    """What a server that must not start says."""
    ports = ["--pg-port", 0, "--http-port", 0]
    result = run_winnow(
        "serve", "--data-dir", data_dir, *ports, *arguments, environment=environment
    )
    assert result.returncode == 1
    return result.stderr


def start_statement(wire, sql):
    """Returns once the server has the statement, which it runs next."""
    wire.log_in()
    assert wire.ask(parse(sql), bind(), FLUSH, execute(), SYNC, until="2").kinds == "12"


def start_upload(server, length):
    connection = server.http_connection()
    connection.putrequest("POST", "/ingest/t")
    connection.putheader("Content-Length", length)
    connection.putheader("Expect", "100-continue")
    connection.endheaders()
    assert connection.sock.recv(1024).startswith(b"HTTP/1.1 100 ")
    return connection


def test_a_flag_beats_the_environment_which_beats_the_file(start_server, tmp_path):
    file = tmp_path / "winnow.yaml"
    file.write_text("partition_bloom: {false_rate_pct: 0.5, max_hash_funcs: 2, enabled: true}")
    variables = {
        "WINNOW_PARTITION_BLOOM_MAX_HASH_FUNCS": "3",
        "WINNOW_PARTITION_BLOOM_ENABLED": "true",
        "WINNOW_SERVICE_PORT": "80",
        "WINNOW_TOKEN": "secret",
    }
    server = start_server({"partition_bloom.enabled": "false"}, ["--config", file], variables)

    assert setting(server, "partition_bloom.max_bytes_per_column") == ("131072", "default")
    assert setting(server, "partition_bloom.false_rate_pct") == ("0.5", "file")
    assert setting(server, "partition_bloom.max_hash_funcs") == ("3", "environment")
    assert setting(server, "partition_bloom.enabled") == ("false", "flag")
    assert "WINNOW_SERVICE_PORT" in server.log and "WINNOW_TOKEN" not in server.log


def test_a_bad_setting_stops_start_up_before_the_folder_is_made(tmp_path):
    data_dir = tmp_path / "data"
    assert '"bloom.enabled"' in refusal(data_dir, "--set", "bloom.enabled=true")
    assert '"pg_port"' in refusal(data_dir, "--pg-port", 65536)
    assert "WINNOW_THREADS" in refusal(data_dir, environment={"WINNOW_THREADS": "many"})
    assert "absent.yaml" in refusal(data_dir, "--config", tmp_path / "absent.yaml")
    assert "loopback" in refusal(data_dir, "--listen", "0.0.0.0")
    assert not data_dir.exists()


def test_a_second_server_is_refused_the_folder_and_the_ports(server, tmp_path):
    assert str(server.data_dir) in refusal(server.data_dir)
    for flag, port in [("--pg-port", server.pg_port), ("--http-port", server.http_port)]:
        assert f"port {port}" in refusal(tmp_path / "other", flag, port)
    assert server.sql("SELECT 1") == [(1,)]


def test_sighup_reloads_what_can_change_and_survives_a_bad_file(start_server, tmp_path):
    file = tmp_path / "winnow.yaml"
    file.write_text("")
    server = start_server(arguments=["--config", file])
    server.sql("CREATE TABLE t (id text); INSERT INTO t VALUES ('a')")

    file.write_text("partition_bloom.enabled: false\nthreads: 3\n")
    server.process.send_signal(signal.SIGHUP)
    server.wait_for_log("reloaded the settings")
    assert '"threads" changes only on a restart' in server.log
    assert setting(server, "threads") == ("0", "default")

    file.write_text("partition_bloom.enabled: true\npartition_bloom.false_rate_pct: 100\n")
    server.process.send_signal(signal.SIGHUP)
    server.wait_for_log("keeping the old settings.*false_rate_pct")
    server.sql("INSERT INTO t VALUES ('b')")
    assert server.sql("SELECT format_version FROM system.partitions ORDER BY 1") == [(3,), (4,)]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_drain_finishes_what_is_running_and_closes_the_rest(start_server, number):
    server = start_server({"drain_timeout": "1h"})
    server.sql("CREATE TABLE t (n int)")
    upload = start_upload(server, 4)
    with Wire(server) as idle, Wire(server) as busy:
        idle.log_in()
        idle.ask(query("BEGIN; INSERT INTO t VALUES (1)"))
        start_statement(busy, "SELECT pg_sleep(0.5)")
        server.process.send_signal(number)

        assert idle.read().error["C"] == "57P01"
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((HOST, server.http_port))
        assert busy.read().tags == ["SELECT 1"]
        upload.send(b"n\n2\n")
        assert upload.getresponse().status == 200
        server.wait_for_exit()
    upload.close()
    assert server.start().sql("SELECT n FROM t") == [(2,)]


def test_what_outlasts_the_drain_is_ended_with_a_reason(start_server):
    server = start_server({"drain_timeout": "100ms"})
    upload = start_upload(server, 1000)
    upload.send(b"n\n1\n")
    with Wire(server) as busy:
        start_statement(busy, "SELECT pg_sleep(3600)")
        server.stop()
        assert busy.read().error["C"] == "57P01"

    response = upload.getresponse()
    assert (response.status, response.headers["Retry-After"]) == (503, "1")
    upload.close()
    assert server.start().post_query("SELECT * FROM t").error["code"] == "42P01"


def test_what_was_acknowledged_survives_kill_9(server):
    server.sql("CREATE TABLE t (n int)")
    for n, write in enumerate(
        [
            lambda: server.sql("INSERT INTO t VALUES (0)"),
            lambda: server.sql("INSERT INTO t VALUES (%s)", [1]),
            lambda: server.query("INSERT INTO t VALUES (2)"),
            lambda: server.ingest("t", '{"n": 3}'),
        ]
    ):
        with Wire(server) as uncommitted:
            uncommitted.log_in()
            uncommitted.ask(query("BEGIN; INSERT INTO t VALUES (-1)"))
            write()
            server.kill()
        assert server.start().sql("SELECT n FROM t ORDER BY n") == [(k,) for k in range(n + 1)]


def test_the_log_has_no_values_from_statements_or_rows(start_server):
    server = start_server({"log_level": "debug"})
    server.sql("CREATE TABLE t (n int)")
    server.post_query("INSERT INTO t VALUES ('secret')")
    server.request("GET", "/query", sql="SELECT 'secret' 'secret'")
    server.ingest("t", '{"n": "secret"}')
    assert server.log.count("failed with") == 3
    assert "secret" not in server.log
