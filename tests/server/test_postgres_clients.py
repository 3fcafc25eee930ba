"""Unmodified drivers, and psql."""

import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from ipaddress import ip_address, ip_interface, ip_network
from uuid import UUID

import psycopg
import psycopg2
import pytest
from conftest import PATIENCE_SECONDS, environment_with, wait_until

NUMERICS = "0 0.00 1 -1.5 10000 12345.678 0.00001 -0.0123400 1e40 " + "9" * 38
VALUES = {
    "boolean": [True, False],
    "smallint": [-(2**15), 2**15 - 1],
    "integer": [-(2**31), 2**31 - 1],
    "bigint": [-(2**63), 2**63 - 1],
    "numeric": [Decimal(text) for text in NUMERICS.split()],
    "double precision": [0.1, -1e300, float("inf")],
    "text": ["", 'a "b", {c} \\ é 日本', "NULL"],
    "real": [0.5, float("-inf")],
    "varchar": ["é"],
    "bytea": [b"\x00\xff\\", b""],
    "cidr": [ip_network("10.1.0.0/16"), ip_network("2001:db8::/32")],
    "date": [date(1969, 7, 20), date(2026, 1, 1)],
    "interval": [timedelta(days=-3, microseconds=1), timedelta(0)],
    "uuid": [UUID("0f8fad5b-d9cb-469f-a165-70867728950e")],
    "inet": [ip_address("192.0.2.9"), ip_address("2001:db8::1"), ip_interface("10.1.2.3/8")],
    "timestamp": [datetime(1969, 7, 20, 20, 17, 40, 123456), datetime(2026, 1, 1)],
    "timestamptz": [datetime(2024, 2, 29, 23, 59, 59, 1, timezone.utc)],
}


@pytest.mark.parametrize("placeholder", ["%t", "%b"], ids=["text", "binary"])
@pytest.mark.parametrize("binary_results", [False, True], ids=["text", "binary"])
def test_every_type_and_its_array_comes_back_as_it_went(server, placeholder, binary_results):
    with server.connect() as connection:
        cursor = connection.cursor(binary=binary_results)
        for name, values in VALUES.items():
            for value in [*values, None]:
                cursor.execute(f"SELECT {placeholder}::{name}", [value])
                assert cursor.fetchall() == [(value,)], name
            for array in [[values[0], None, values[0]], []]:
                cursor.execute(f"SELECT {placeholder}::{name}[]", [array])
                assert cursor.fetchall() == [(array,)], name
        cursor.execute(f"SELECT {placeholder}", [psycopg.types.json.Jsonb({"a": [1, "é"]})])
        assert cursor.fetchall() == [({"a": [1, "é"]},)]


def test_psycopg_prepares_pipelines_and_rolls_back(server):
    with server.connect(autocommit=False) as connection:
        connection.execute("CREATE TABLE t (id text, n bigint)")
        rows = [(f"id{n}", n) for n in range(100)]
        connection.cursor().executemany("INSERT INTO t VALUES (%s, %s)", rows)
        connection.commit()

        # The sixth execution prepares the statement, and the rollback then deallocates it.
        for _ in range(2):
            for key, n in rows[:8]:
                assert connection.execute("SELECT n FROM t WHERE id = %s", [key]).fetchone() == (n,)
            connection.execute("INSERT INTO t VALUES ('undone', 0)")
            connection.rollback()

        found = connection.execute("SELECT id FROM t WHERE n = ANY(%s) ORDER BY n", [[3, 99, 500]])
        assert found.fetchall() == [("id3",), ("id99",)]
    assert server.sql("SELECT count(*) FROM t") == [(100,)]


def test_psycopg2_commits_and_recovers_from_an_error(server):
    connection = psycopg2.connect(server.dsn)
    with connection, connection.cursor() as cursor:
        cursor.execute("CREATE TABLE t (ts timestamptz, id text)")
        row = (datetime(2024, 5, 1, tzinfo=timezone.utc), "it's")
        cursor.execute("INSERT INTO t VALUES (%s, %s)", row)
    with pytest.raises(psycopg2.errors.UndefinedColumn), connection, connection.cursor() as cursor:
        cursor.execute("SELECT nope FROM t")
    with connection, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM t WHERE id = ANY(%s)", [["it's", "other"]])
        assert cursor.fetchall() == [row]
    connection.close()


def test_psql_prints_rows_and_points_at_an_error(server):
    result = subprocess.run(
        ["psql", "-X", "-A", server.dsn, "-c", "SELECT 1 AS n, 'é' AS s", "-c", "SELECT 1, nope"],
        capture_output=True,
        encoding="utf-8",
        env=environment_with({"LC_ALL": "C.UTF-8"}),
        timeout=PATIENCE_SECONDS,
    )
    assert result.stdout == "n|s\n1|é\n(1 row)\n"
    assert f"LINE 1: SELECT 1, nope\n{' ' * 18}^" in result.stderr


def test_notices_and_hints_reach_the_driver(server):
    notices = []
    with server.connect() as connection:
        connection.add_notice_handler(lambda notice: notices.append(notice.severity))
        connection.execute("DROP TABLE IF EXISTS absent")
    assert notices == ["NOTICE"]

    with pytest.raises(psycopg.OperationalError, match='HINT:  The only database is "winnow"'):
        server.connect(dbname="logs")


def test_cancel_ends_the_statement_and_not_the_connection(server):
    with server.connect() as connection, ThreadPoolExecutor() as pool:
        sleeping = pool.submit(connection.execute, "SELECT pg_sleep(3600)")

        def cancel_has_worked():
            connection.cancel()
            return wait([sleeping], 0.05).done

        wait_until(cancel_has_worked, "the statement is cancelled")
        assert isinstance(sleeping.exception(), psycopg.errors.QueryCanceled)
        assert connection.execute("SELECT 1").fetchall() == [(1,)]


def test_statement_timeout_comes_from_the_server_the_connection_or_set(start_server):
    limited, unlimited = start_server({"statement_timeout": "50ms"}), start_server()
    for server, options, prefix in [
        (limited, "", ""),
        (unlimited, "-c statement_timeout=50", ""),
        (unlimited, "", "SET statement_timeout = '50ms';"),
    ]:
        with server.connect(options=options) as connection:
            with pytest.raises(psycopg.errors.QueryCanceled, match="statement timeout"):
                connection.execute(prefix + "SELECT pg_sleep(3600)")


def test_a_statement_may_have_65535_parameters(server):
    sql = f"SELECT 65534 IN ({', '.join(['%s::int'] * 65535)})"
    assert server.sql(sql, list(range(65535))) == [(True,)]


def test_connections_do_not_get_each_others_answers(server):
    def converse(first):
        with server.connect() as connection:
            numbers = range(first, first + 20)
            return [connection.execute("SELECT %s::int", [n]).fetchone()[0] for n in numbers]

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(converse, range(0, 640, 20)), []) == list(range(640))


def test_sql_and_the_protocol_share_prepared_statements(server):
    with server.connect() as connection:
        wire = connection.pgconn
        wire.prepare(b"parsed", b"SELECT $1::int + 1")
        assert connection.execute("EXECUTE parsed(1)").fetchall() == [(2,)]
        with pytest.raises(psycopg.errors.DuplicatePreparedStatement):
            connection.execute("PREPARE parsed AS SELECT 1")

        connection.execute("PREPARE written (int) AS SELECT $1 * 2")
        assert wire.exec_prepared(b"written", [b"4"]).get_value(0, 0) == b"8"
        assert connection.execute("EXECUTE written(%s)", [5]).fetchall() == [(10,)]
        made = connection.execute("CREATE TABLE t AS SELECT generate_series(1, %s::int)", [3])
        assert made.statusmessage == "SELECT 3"
