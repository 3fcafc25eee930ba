"""Each limit has a setting, a metric and an error that names it, and others go on."""

import contextlib
import json
import os
import select
import socket
import subprocess

import psycopg
import pytest
from conftest import HOST, PATIENCE_SECONDS, wait_until
from sessions import ENDLESS, ENDLESS_ROWS, cancel, exceeded, started, wait_for_states
from users import account, connect_as, query_as
from wire import FLUSH, Wire, bind, execute, message, parse, query, startup

# One value, which cannot spill.
HOG = (
    "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY n) FROM generate_series(1, 1e12::bigint) n"
)


def http_socket(server):
    return socket.create_connection((HOST, server.http_port), PATIENCE_SECONDS)


def trickle(connection, data):
    """Sends a byte at a time until the server answers, and returns whether it did so early."""
    for byte in data:
        if select.select([connection], [], [], 0.02)[0]:
            return True
        connection.send(bytes([byte]))
    return False


def test_max_connections_on_the_postgres_port(start_server):
    server = start_server({"max_connections": 2})
    with Wire(server), Wire(server), server.connect() as first, server.connect():
        with Wire(server) as third:
            error = third.log_in().error
        assert (error["C"], error["S"]) == ("53300", "FATAL") and "max_connections" in error["M"]
        assert server.query("SELECT 1")["rows"] == [[1]]
        assert exceeded(server, "max_connections") == 1
        first.close()
        wait_until(
            lambda: server.metric("winnow_connections", protocol="postgres") == 3, "one left"
        )
        assert server.sql("SELECT 1") == [(1,)]


def test_max_connections_on_http(start_server):
    server = start_server({"max_connections": 1})
    seated = server.http_connection()
    for _ in range(2):
        seated.request("POST", "/query", "SELECT 1")
        assert b'"rows"' in seated.getresponse().read()
        refusal = server.ingest("t", "n\n1\n")
        assert (refusal.status, refusal.error["code"]) == (503, "53300")
        assert refusal.headers["Retry-After"]
    assert server.request("GET", "/health").status == 200
    assert exceeded(server, "max_connections") == 2


def test_one_user_cannot_take_every_connection(start_server):
    users = json.dumps([account("ada", "read"), account("bob", "read")])
    server = start_server({"users": users, "max_connections_per_user": 1})
    with connect_as(server, "ada"), connect_as(server, "bob"):
        with pytest.raises(psycopg.OperationalError, match="max_connections_per_user is 1"):
            connect_as(server, "ada")
        assert query_as(server, "ada", "SELECT 1").status == 200


def test_long_statements_queue_in_order_and_look_ups_pass_them(start_server):
    settings = {"max_running_queries": 1, "max_queued_queries": 2, "queue_queries_after": "1s"}
    server = start_server(settings)
    server.sql("CREATE TABLE t (id text); INSERT INTO t VALUES ('a')")
    with contextlib.ExitStack() as stack:
        first = stack.enter_context(started(server, ENDLESS))
        wait_until(lambda: server.metric("winnow_queries_running") == 1, "the first has its place")
        second = stack.enter_context(started(server, "SELECT pg_sleep(1e9)"))
        wait_for_states(server, "running", "queued")
        third = stack.enter_context(started(server, ENDLESS))
        wait_for_states(server, "running", "queued", "queued")
        assert server.metric("winnow_queries_queued") == 2

        assert server.sql("SELECT * FROM t WHERE id = 'a'") == [("a",)]
        refusal = server.post_query(ENDLESS)
        assert (refusal.status, refusal.error["code"]) == (503, "53400")
        assert exceeded(server, "max_queued_queries") == 1

        cancel(server, first)
        wait_for_states(server, "running", "queued")
        cancel(server, third)
        assert server.post_query(ENDLESS, statement_timeout="1200ms").error["code"] == "57014"
        cancel(server, second)
    assert server.metric("winnow_queries_running") == server.metric("winnow_queries_queued") == 0
    assert exceeded(server, "statement_timeout") == 1


def test_whoever_waits_for_something_else_holds_no_place(start_server):
    server = start_server({"max_running_queries": 1, "queue_queries_after": 0})
    server.sql("CREATE TABLE t AS SELECT generate_series(1, 10) AS n")
    with started(server, ENDLESS_ROWS), server.connect(autocommit=False) as reader:
        reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; TABLE t")
        server.sql("DELETE FROM t WHERE n = 1")
        with started(server, "VACUUM t") as vacuum:
            vacuum.read(until="N")
            assert reader.execute("SELECT count(*) FROM t").fetchall() == [(10,)]
            reader.commit()
            assert vacuum.read().tags == ["VACUUM"]


@pytest.mark.parametrize("setting", ["max_query_memory", "max_server_memory"])
def test_a_statement_past_its_memory_fails_while_others_go_on(start_server, setting):
    server = start_server({setting: "64MB"})
    server.sql("CREATE TABLE t AS SELECT generate_series(1, 1000) AS n")
    with started(server, "SELECT pg_sleep(1e9)") as bystander, started(server, HOG) as hog:
        while not select.select([hog.socket], [], [], 0)[0]:
            assert server.sql("SELECT count(DISTINCT n) FROM t") == [(1000,)]
        error = hog.read().error
        assert error["C"] == "53200" and setting in error["M"]
        assert hog.ask(query("SELECT 1")).rows == [[b"1"]]
        cancel(server, bystander)
    assert exceeded(server, setting) == 1
    wait_until(lambda: server.metric("winnow_memory_charged_bytes") == 0, "all is given back")


def test_parsing_and_prepared_statements_are_charged(start_server):
    server = start_server({"max_server_memory": "16MB"})
    assert server.post_query("SELECT " + " OR ".join(["true"] * 100_000)).error["code"] == "53200"
    with Wire(server) as wire:
        wire.log_in()
        statements = [parse(f"SELECT '{'x' * 50_000}'", f"s{n}") for n in range(100)]
        assert wire.ask(*statements, message("S")).error["C"] == "53200"
        assert server.sql("SELECT 1") == [(1,)]
        wire.ask(query("DEALLOCATE ALL; BEGIN"))
        savepoints = query("SAVEPOINT s;" * 500)
        assert any(wire.ask(savepoints).status == "E" for _ in range(100))


@pytest.mark.parametrize(
    "opening",
    [
        [query("BEGIN; INSERT INTO t VALUES (1)")],
        [query("BEGIN; SELECT 1 / 0")],
        [query("DECLARE c CURSOR WITH HOLD FOR TABLE t")],
        [parse("INSERT INTO t VALUES (1)"), bind(), execute(), FLUSH],
    ],
)
def test_an_idle_transaction_is_ended_and_an_idle_session_is_not(start_server, opening):
    setting = "idle_in_transaction_session_timeout"
    server = start_server({setting: "500ms"})
    with server.connect() as idle, Wire(server) as wire:
        idle.execute("CREATE TABLE t (n int)")
        wire.log_in()
        last_words = wire.ask(*opening, until=None).bodies("E")[-1]
        assert b"25P03" in last_words and setting.encode() in last_words
        assert idle.execute("TABLE t").fetchall() == []
    assert exceeded(server, setting) == 1


def test_a_client_that_is_slow_to_log_in_is_cut_off(start_server):
    server = start_server({"login_timeout": "1s"})
    with Wire(server) as silent, Wire(server) as slow, http_socket(server) as head:
        assert trickle(slow.socket, startup(user="x" * 9000))
        assert "login_timeout" in slow.read().error["M"] and silent.read().kinds == "E"
        assert head.recv(100) == b""
    with http_socket(server) as head:
        assert trickle(head, b"GET /health HTTP/1.1\r\nPadding: " + b"x" * 9000)
        assert head.recv(1000).startswith(b"HTTP/1.1 408")
    assert exceeded(server, "login_timeout") == 4


def test_a_slow_sender_is_cut_off_and_lands_nothing(start_server):
    server = start_server({"receive_timeout": "500ms"})
    server.sql("CREATE TABLE t (n int)")
    with Wire(server) as slow, Wire(server) as copying, http_socket(server) as upload:
        slow.log_in()
        assert trickle(slow.socket, query("SELECT 1" + " " * 9000))
        assert "receive_timeout" in slow.read().error["M"]

        copying.log_in()
        answer = copying.ask(query("COPY t FROM STDIN"), message("d", b"1\n"))
        assert "receive_timeout" in answer.error["M"]

        upload.sendall(b"POST /ingest/t HTTP/1.1\r\nContent-Length: 99999\r\n\r\nn\n")
        assert trickle(upload, b"1\n" * 9000)
        assert upload.recv(1000).startswith(b"HTTP/1.1 503")
    assert exceeded(server, "receive_timeout") == 3
    assert server.sql("TABLE t") == []


def test_a_slow_reader_is_cut_off(start_server):
    server = start_server({"send_timeout": "300ms"})
    with started(server, ENDLESS_ROWS), http_socket(server) as reader:
        reader.sendall(b"POST /query HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(ENDLESS_ROWS))
        reader.sendall(ENDLESS_ROWS.encode())
        wait_until(lambda: exceeded(server, "send_timeout") == 2, "both are cut off")
        wait_for_states(server)


def test_the_size_of_a_message_and_of_a_body(start_server):
    server = start_server({"max_message_bytes": "4kB", "max_body_bytes": "8kB"})
    long = "SELECT 1" + " " * 5000
    with Wire(server) as wire:
        wire.log_in()
        assert "max_message_bytes" in wire.ask(query(long)).error["M"]
    assert server.post_query(long).status == 413
    assert exceeded(server, "max_message_bytes") == 2

    assert server.ingest("t", "n\n" + "1\n" * 4000).json()["rows"] == 4000
    for body in ["n\n" + "1\n" * 5000, iter([b"n\n"] + [b"1\n" * 500] * 10)]:
        refusal = server.ingest("t", body)
        assert refusal.status == 413 and "max_body_bytes" in refusal.error["message"]
    assert exceeded(server, "max_body_bytes") == 2
    assert server.sql("SELECT count(*) FROM t") == [(4000,)]


def test_a_client_that_goes_takes_its_statement_with_it(server):
    server.sql("CREATE TABLE t (n bigint)")
    with started(server, f"INSERT INTO t {ENDLESS}"), http_socket(server) as asker:
        asker.sendall(b"POST /query HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(ENDLESS))
        asker.sendall(ENDLESS.encode())
        wait_for_states(server, "running", "running")
    wait_for_states(server)
    assert server.metric("winnow_statement_errors_total", code="08006") == 2
    assert server.sql("TABLE t") == []


def test_a_crowd_of_look_ups_sees_no_error_and_leaves_nothing_behind(server, tmp_path):
    server.sql("CREATE TABLE t AS SELECT n, n * 2 AS twice FROM generate_series(1, 20000) n")
    threads = f"/proc/{server.process.pid}/task"
    script = tmp_path / "look_up.sql"
    # pgbench fails unless there is one row, and divides by zero if that is wrong.
    script.write_text(
        "\\set n random(1, 20000)\nSELECT twice FROM t WHERE n = :n \\gset\n"
        "\\set check 1 / case when :twice = 2 * :n then 1 else 0 end\n"
    )
    crowd = ["pgbench", "-n", "-M", "prepared", "-c", "500", "-t", "4", "-f", script, server.dsn]
    result = subprocess.run(crowd, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert result.returncode == 0 and "processed: 2000/2000" in result.stdout, result.stderr

    wait_until(lambda: server.metric("winnow_memory_charged_bytes") == 0, "all is given back")
    lasting = 2 * len(os.sched_getaffinity(0)) + 10
    wait_until(lambda: len(os.listdir(threads)) <= lasting, "the crowd's threads have ended")
