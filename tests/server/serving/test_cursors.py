"""SQL cursors, portals and the session's modes, beside PostgreSQL 15 and through drivers."""

import psycopg
import psycopg2
import pytest
from conftest import wait_until
from differential.oracle import Connection, running_postgres
from wire import SYNC, Wire, bind, execute, parse, query

TEN = "SELECT n FROM generate_series(1, 10) n"
# A line is a statement. Each script has a new connection.
SCRIPTS = [
    f"""DECLARE c CURSOR FOR {TEN}
    FETCH c
    CLOSE c
    BEGIN
    DECLARE c NO SCROLL CURSOR WITHOUT HOLD FOR {TEN}
    FETCH 0 c
    FETCH c
    FETCH NEXT FROM c
    MOVE 2 IN c
    FETCH FORWARD 2 c
    FETCH RELATIVE 2 c
    FETCH ALL c
    FETCH ALL c
    MOVE c
    COMMIT
    FETCH c""",
    f"""BEGIN
    DECLARE "C d" INSENSITIVE NO SCROLL CURSOR FOR {TEN}
    FETCH FIRST "C d"
    FETCH ABSOLUTE 3 "C d"
    MOVE ABSOLUTE 9 "C d"
    MOVE FORWARD ALL "C d"
    FETCH ABSOLUTE 20 "C d"
    FETCH PRIOR "C d"
    ROLLBACK""",
    *(
        f"BEGIN\nDECLARE c NO SCROLL CURSOR FOR {TEN}\nFETCH 3 c\nFETCH {back} c\nFETCH c"
        for back in ["0", "-1", "BACKWARD 1", "ABSOLUTE 3", "FIRST", "RELATIVE -1"]
    ),
    f"""BEGIN
    DECLARE before CURSOR FOR {TEN}
    SAVEPOINT s
    DECLARE after CURSOR FOR {TEN}
    FETCH 2 before
    SELECT 1 / 0
    FETCH before
    ROLLBACK TO s
    FETCH before
    FETCH after
    ROLLBACK TO s
    DECLARE before CURSOR FOR {TEN}
    ROLLBACK TO s
    DECLARE kept CURSOR FOR {TEN}
    RELEASE s
    FETCH kept
    CLOSE ALL
    FETCH kept""",
    f"""DECLARE held CURSOR WITH HOLD FOR {TEN}
    FETCH 2 held
    BEGIN
    DECLARE undone CURSOR WITH HOLD FOR {TEN}
    FETCH held
    ROLLBACK
    FETCH undone
    FETCH held
    DISCARD ALL
    FETCH held""",
    """CREATE TABLE t (n int)
    BEGIN
    INSERT INTO t VALUES (1), (2), (3)
    DECLARE c CURSOR WITH HOLD FOR SELECT n FROM t ORDER BY n
    INSERT INTO t VALUES (4)
    DELETE FROM t WHERE n = 2
    FETCH c
    COMMIT
    DROP TABLE t
    FETCH ALL c""",
    """BEGIN
    DECLARE c BINARY CURSOR FOR SELECT 258
    FETCH c
    DISCARD ALL
    END
    DISCARD PLANS
    DISCARD TEMPORARY
    DISCARD NONSENSE
    UNLISTEN *""",
    """SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY
    SHOW transaction_isolation
    CREATE TABLE t (n int)
    BEGIN READ WRITE, ISOLATION LEVEL READ COMMITTED
    SELECT current_setting('transaction_read_only'), current_setting('transaction_isolation')
    RESET ALL
    SHOW transaction_read_only
    ROLLBACK
    SHOW default_transaction_read_only
    SHOW transaction_read_only
    BEGIN
    SET default_transaction_isolation = 'read committed'
    SHOW transaction_isolation
    COMMIT
    SHOW transaction_isolation
    DISCARD ALL
    SHOW transaction_read_only""",
    """SELECT set_config('statement_timeout', '90s', false), set_config('TimeZone', 'Japan', true)
    SELECT current_setting('statement_timeout'), current_setting('TimeZone')
    SELECT set_config('statement_timeout', NULL, false)
    SELECT set_config('nonsense', '1', false)
    SHOW search_path
    SET client_min_messages = loud
    SELECT pg_cancel_backend(2147483647)""",
    f"""DECLARE c CURSOR FOR {TEN}; FETCH 2 c
    SELECT 1; DISCARD ALL
    SELECT count(*) FROM (SELECT set_config('application_name', 'unread', false)) s
    SHOW application_name
    BEGIN
    SET transaction_isolation = 'repeatable read'
    SET transaction_read_only = on
    SELECT current_setting('transaction_read_only'), current_setting('transaction_isolation')
    DECLARE c CURSOR FOR SELECT pg_sleep(1e9) IS NULL
    SET statement_timeout = 50
    FETCH c""",
]


def test_scripts_give_what_postgres_gives(server):
    with running_postgres() as dsn:
        for script in SCRIPTS:
            own, oracle = Connection(server.dsn), Connection(dsn)
            for statement in script.splitlines():
                found, expected = own.ask(statement), oracle.ask(statement)
                assert (found.error, found.tag, found.columns, found.rows) == (
                    (expected.error, expected.tag, expected.columns, expected.rows)
                ), f"{statement}\n{found}\n{expected}"
            own.close()
            oracle.close()


def run(wire, statement):
    return wire.ask(query(statement))


def open_portal(wire, name, statement):
    assert wire.ask(parse(statement), bind(portal=name), SYNC).kinds == "12Z"


def test_a_rollback_closes_the_portals_after_its_savepoint_and_no_others(server):
    with Wire(server) as wire:
        wire.log_in()
        run(wire, "CREATE TABLE t (n int); BEGIN")
        open_portal(wire, "before", TEN)
        assert wire.ask(execute("before", 2), SYNC).rows == [[b"1"], [b"2"]]
        for work, statement in [
            ("INSERT INTO t VALUES (-1)", "UPDATE t SET n = n - 100"),
            ("INSERT INTO t VALUES (-1)", "TABLE t"),
            ("ALTER TABLE t ADD more text", "INSERT INTO t VALUES (7, 'a')"),
        ]:
            run(wire, "SAVEPOINT s;" + work)
            open_portal(wire, "after", statement)
            run(wire, "ROLLBACK TO s")
            assert wire.ask(execute("after"), SYNC).error["C"] == "34000"
            assert wire.ask(execute("before", 1), SYNC).error["C"] == "25P02"
            run(wire, "ROLLBACK TO s")
        assert wire.ask(execute("before", 2), SYNC).rows == [[b"3"], [b"4"]]
        run(wire, "COMMIT")

        steps = [
            parse("INSERT INTO t VALUES (1)"),
            bind(),
            execute(),
            parse("TABLE t"),
            bind(portal="p"),
        ]
        steps += [parse("ROLLBACK"), bind(), execute(), execute("p"), SYNC]
        assert wire.ask(*steps).error["C"] == "34000"
    assert server.sql("TABLE t") == []


def test_a_command_sees_what_ran_between_its_bind_and_its_execute(server):
    with Wire(server) as wire:
        wire.log_in()
        run(wire, "CREATE TABLE t AS SELECT 1 AS n; BEGIN")
        for name in "pq":
            open_portal(wire, name, "INSERT INTO t SELECT max(n) + 1 FROM t")
        wire.ask(parse("DELETE FROM t WHERE n < $1"), bind([b"3"], portal="r"), SYNC)
        answer = wire.ask(execute("p"), execute("q"), execute("r"), SYNC)
        assert answer.tags[-1] == "DELETE 2"
        assert run(wire, "TABLE t").rows == [[b"3"]]


def test_going_back_is_refused_by_name(server):
    for script in [
        f"BEGIN; DECLARE c SCROLL CURSOR FOR {TEN}",
        f"BEGIN; DECLARE c CURSOR FOR {TEN}; FETCH 2 c; FETCH PRIOR c",
        f"BEGIN; DECLARE c CURSOR FOR {TEN}; FETCH LAST c",
    ]:
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            server.sql(script)


def test_a_cursor_that_has_failed_does_not_seem_to_have_ended(server):
    with server.connect() as connection:
        connection.execute(
            "DECLARE c CURSOR WITH HOLD FOR SELECT 1 / (n - 5000) FROM generate_series(1, 9000) n"
        )
        with pytest.raises(psycopg.errors.DivisionByZero):
            connection.execute("FETCH ALL c")
        with pytest.raises(psycopg.errors.InvalidCursorName):
            connection.execute("FETCH ALL c")


def test_the_drivers_named_cursors(server):
    statement = "SELECT n, n::text FROM generate_series(1, %s::int) n"
    expected = [(n, str(n)) for n in range(1, 5001)]
    for binary in [False, True]:
        with server.connect(autocommit=False) as connection:
            with connection.cursor("named", binary=binary) as cursor:
                cursor.itersize = 700
                assert cursor.execute(statement, [5000]).description[0].name == "n"
                assert cursor.fetchone() == expected[0]
                cursor.scroll(9)
                assert list(cursor) == expected[10:]

    connection = psycopg2.connect(server.dsn)
    cursor = connection.cursor("named", withhold=True)
    cursor.execute(statement, [5000])
    assert cursor.fetchmany(3) == expected[:3]
    connection.commit()
    assert list(cursor) == expected[3:]
    cursor.close()
    connection.close()


def test_statement_timeout_counts_each_fetch_and_each_execute_apart(server):
    with Wire(server) as wire:
        wire.log_in()
        endless = "SELECT generate_series(1, 1e15::bigint)"
        wire.ask(
            query(f"SET statement_timeout = 500; BEGIN; DECLARE c CURSOR FOR {endless}; FETCH c")
        )
        wire.ask(parse(endless), bind(portal="p"), execute("p", 1), SYNC)
        wire.ask(parse(endless), bind(portal="unbegun"), SYNC)
        wire.ask(parse("FETCH 90000 c"), bind(portal="fetching"), execute("fetching", 1), SYNC)
        oldest = "SELECT min(elapsed_ms) > 600 FROM system.queries WHERE query LIKE '%generate%'"
        wait_until(lambda: server.sql(oldest) == [(True,)], "both are older than the time-out")

        for portal in ["fetching", "unbegun"]:
            assert wire.ask(execute(portal, 20000), SYNC).kinds.endswith("DsZ")
        assert wire.ask(query("MOVE 50000 c")).tags == ["MOVE 50000"]
        assert wire.ask(execute("p", 20000), SYNC).kinds.endswith("DsZ")
        assert wire.ask(query("MOVE ALL c")).error["C"] == "57014"


def test_open_cursors_and_portals_are_bounded(server):
    with Wire(server) as wire:
        wire.log_in()
        declarations = "".join(f"DECLARE c{n} CURSOR FOR SELECT 1;" for n in range(300))
        assert wire.ask(query("BEGIN;" + declarations)).error["C"] == "54000"
        wire.ask(query("ROLLBACK"))
        portals = [bind(portal=f"p{n}") for n in range(300)]
        assert wire.ask(parse("SELECT 1"), *portals, SYNC).error["C"] == "54000"


def test_a_prepared_statement_meets_a_column_that_ingest_adds(server):
    server.ingest("t", '{"id": "a"}')
    with server.connect(prepare_threshold=0) as connection:
        named, star = "SELECT id FROM t WHERE id = %s", "SELECT * FROM t WHERE id = %s"
        insert = "INSERT INTO t (id) VALUES (%s)"
        for statement in [named, star, insert]:
            connection.execute(statement, ["c"])
        server.ingest("t", '{"id": "b", "more": 1}')

        connection.execute(insert, ["b"])
        assert connection.execute(named, ["b"]).fetchall() == [("b",), ("b",)]
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="cached plan") as refusal:
            connection.execute(star, ["b"])
        # pgJDBC and asyncpg prepare it again if the error comes from this routine.
        assert refusal.value.diag.source_function == "RevalidateCachedQuery"


def test_client_min_messages_holds_notices_back(server):
    with server.connect() as connection:
        heard = []
        connection.add_notice_handler(lambda notice: heard.append(notice.severity))
        for level in ["notice", "warning", "error"]:
            connection.execute(f"SET client_min_messages = {level}; DROP TABLE IF EXISTS t; COMMIT")
    assert heard == ["NOTICE", "WARNING", "WARNING"]
