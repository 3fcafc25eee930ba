"""Seeing what runs and what has run, and ending it."""

import concurrent.futures
import json

import psycopg
import pytest
from conftest import wait_until
from sessions import ENDLESS, cancel, started, wait_for_states
from users import account, connect_as
from wire import Wire, query

MANY = "generate_series(1, 1e15::bigint)"
SOME = "generate_series(1, 300000)"
# None of them would end in a lifetime, and each spends it in another place.
ENDLESS_OPERATORS = [
    ENDLESS,
    f"SELECT n FROM {MANY} n WHERE n < 0",
    f"SELECT n FROM {MANY} n OFFSET 1e14",
    f"SELECT n FROM {MANY} n ORDER BY -n LIMIT 1",
    f"SELECT n % 7, sum(n) FROM {MANY} n GROUP BY 1",
    f"SELECT DISTINCT n % 7 FROM {MANY} n",
    f"SELECT n % 7 FROM {MANY} n EXCEPT SELECT 1",
    f"SELECT ({ENDLESS})",
    f"SELECT count(*) FROM {SOME} a, {SOME} b, {SOME} c WHERE a + b + c < 0",
    f"SELECT count(*) FROM {SOME} a JOIN {SOME} b ON a % 2 = b % 2 AND a + b < 0",
    f"SELECT count(*) FROM {SOME} a WHERE EXISTS (SELECT FROM {SOME} b WHERE a + b < 0)",
    f"SELECT count(*) FROM {SOME} a FULL JOIN {SOME} b ON a % 1 = b % 1 AND a + b < 0",
    "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r",
    "SELECT pg_sleep(1e9)",
    f"INSERT INTO t SELECT n FROM {MANY} n WHERE n < 0",
    f"DELETE FROM t WHERE n IN (SELECT n % 7 FROM {MANY} n GROUP BY 1)",
    f"CREATE TABLE u AS {ENDLESS}",
    f"COPY ({ENDLESS}) TO STDOUT",
    f"EXPLAIN ANALYZE {ENDLESS}",
]


def test_a_cancel_reaches_every_operator(server):
    server.sql("CREATE TABLE t AS SELECT 1::bigint AS n")
    for statement in ENDLESS_OPERATORS:
        with started(server, statement) as wire:
            wait_until(lambda: server.metric("winnow_queries_running") == 1, statement)
            cancel(server, wire)
            assert wire.ask(query("TABLE t")).rows == [[b"1"]]


def test_system_queries_shows_a_statement_without_its_literals(server):
    statement = "SELECT pg_sleep(1e9), 'ada@example.org' /* ada */ WHERE 1 IN (1, 2)"
    with started(server, statement) as wire:
        wait_for_states(server, "running")
        columns = (
            "user_name, protocol, host(client_address), query, started_at <= clock_timestamp()"
        )
        assert server.sql(f"SELECT {columns} FROM system.queries WHERE pid = {wire.pid}") == [
            ("tester", "postgres", "127.0.0.1", "SELECT pg_sleep(?), ? WHERE ? IN (?)", True)
        ]
        cancel(server, wire)


def test_postgres_views_show_sessions_cursors_and_prepared_statements(server):
    with started(
        server, "BEGIN; DECLARE c CURSOR FOR SELECT 1; PREPARE p AS SELECT $1 + 1"
    ) as wire:
        wire.read()
        sessions = (
            "SELECT usename::text, state, xact_start IS NULL FROM pg_stat_activity ORDER BY pid"
        )
        assert server.sql(sessions) == [
            ("tester", "idle in transaction", False),
            ("tester", "active", True),
        ]
        own = "SELECT c.name, is_holdable, p.name, parameter_types::text "
        own += "FROM pg_cursors c, pg_prepared_statements p"
        assert wire.ask(query(own)).rows == [[b"c", b"f", b"p", b"{integer}"]]
        assert server.sql(own) == []


def test_a_statement_over_http_can_be_cancelled(server):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        answer = pool.submit(server.post_query, ENDLESS)
        wait_for_states(server, "running")
        ending = "SELECT pg_cancel_backend(pid) FROM system.queries WHERE protocol = 'http'"
        assert server.sql(ending) == [(True,)]
        assert answer.result().error["code"] == "57014"


@pytest.mark.parametrize("statement", [ENDLESS, "BEGIN; INSERT INTO t VALUES (1)"])
def test_pg_terminate_backend_ends_the_connection(server, statement):
    server.sql("CREATE TABLE t (n int)")
    with started(server, statement) as wire:
        assert server.sql("SELECT pg_terminate_backend(%s)", [wire.pid]) == [(True,)]
        assert wire.read(until=None).error["C"] == "57P01"
    assert server.sql("TABLE t") == []


def test_a_cancel_between_statements_does_nothing(server):
    with started(server, "BEGIN; DECLARE c CURSOR FOR SELECT generate_series(1, 99999)") as wire:
        wire.read()
        server.sql("SELECT pg_cancel_backend(%s)", [wire.pid])
        assert wire.ask(query("MOVE ALL c")).tags == ["MOVE 99999"]


def test_only_an_admin_of_all_tables_sees_and_ends_the_statements_of_others(start_server):
    others = [account("bob", "read"), account("limited", "admin", tables=["t"])]
    users = [account("ada", "read"), account("root", "admin"), *others]
    server = start_server({"users": json.dumps(users)})
    listing = "SELECT pid FROM system.queries WHERE query LIKE '%pg_sleep%'"
    for ender in ["ada", "root"]:
        with connect_as(server, "ada") as ada, connect_as(server, ender) as other:
            with concurrent.futures.ThreadPoolExecutor() as pool:
                sleep = pool.submit(ada.execute, "SELECT pg_sleep(1e9)")
                [(pid,)] = wait_until(lambda: other.execute(listing).fetchall(), "it is listed")
                for user in others:
                    with connect_as(server, user["name"]) as stranger:
                        assert stranger.execute(listing).fetchall() == []
                        for function in ["pg_cancel_backend", "pg_terminate_backend"]:
                            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                                stranger.execute(f"SELECT {function}({pid})")
                        past = stranger.execute(
                            "SELECT DISTINCT user_name FROM system.query_history"
                        )
                        assert past.fetchall() == [(user["name"],)]
                other.execute(f"SELECT pg_cancel_backend({pid})")
                assert isinstance(sleep.exception(), psycopg.errors.QueryCanceled)


def test_the_history_has_the_funnel_and_is_bounded(start_server):
    server = start_server({"query_history_size": 3})
    server.sql("CREATE TABLE t (id text)")
    for key in "abc":
        server.sql("INSERT INTO t VALUES (%s)", [key])
    statistics = server.query("SELECT * FROM t WHERE id = 'b'")["statistics"]
    server.post_query("SELECT 1 / 0")

    answer = server.query("TABLE system.query_history")
    names = [column["name"] for column in answer["columns"]]
    insert, look_up, failure = (dict(zip(names, row)) for row in answer["rows"])
    assert (insert["user_name"], insert["row_count"]) == ("tester", 1)
    assert (look_up["query"], look_up["row_count"]) == ("SELECT * FROM t WHERE id = ?", 1)
    del statistics["elapsed_ms"]
    assert statistics.items() <= look_up.items() and look_up["partitions_total"] == 3
    assert (failure["error_code"], look_up["error_code"]) == ("22012", None)


def test_no_literal_reaches_the_history_or_the_slow_log(start_server):
    server = start_server({"slow_query_threshold": "20ms"})
    server.sql("CREATE TABLE t (id text DEFAULT 'canary')")
    server.sql("INSERT INTO t VALUES (%s)", ["canary"])
    with Wire(server) as wire:
        wire.log_in()
        for statement in [
            "SELECT pg_sleep(0.05), 'canary', E'can\\x61ry', $$canary$$, 4711.0, ARRAY['canary']",
            "SELECT 1 /* canary /* canary */ */ + -- canary\n 4711",
            "SELECT uuid 'canary'",
            'SELECT * FROM t WHERE id = "canary"',
            "SELECT * FROM t WHERE id = canary",
            'PREPARE q AS SELECT * FROM absent WHERE id = "canary"',
            "SELECT canary canary canary",
            "SELECT 'canary",
            "SET TimeZone = 'canary'",
            "PREPARE p AS SELECT $1, 'canary'; EXECUTE p('canary')",
            "SELECT " + ", ".join(["'canary'"] * 1500),
        ]:
            wire.ask(query(statement))

    history = [text or "" for (text,) in server.sql("SELECT query FROM system.query_history")]
    assert len(history) == 14 and max(map(len, history)) < 2100
    assert "slow statement" in server.log and "SELECT pg_sleep(?), ?, ?" in server.log
    for text in history + [
        line.split(" ", 1)[1] for line in server.log.splitlines() if "slow" in line
    ]:
        assert "canary" not in text and "4711" not in text
