"""system.audit: who deleted how many rows, when, and when they left the disk."""

import json

import pytest
from conftest import run_winnow, wait_until
from users import account, bearer, connect_as

ENTRIES = "SELECT user_name, table_name, command, row_count FROM system.audit"
ERASED = "SELECT erased_at IS NOT NULL FROM system.audit"


def fill(run, *tables):
    for table in tables:
        run(f"CREATE TABLE {table} AS SELECT n, 'row' || n AS id FROM generate_series(1, 10) n")


def erased(server):
    return [flag for (flag,) in server.sql(ERASED)]


def test_each_way_of_deleting_is_recorded_under_its_user(start_server):
    server = start_server({"users": json.dumps([account("ada", "admin"), account("bob", "admin")])})
    with connect_as(server, "ada") as ada, connect_as(server, "bob") as bob:
        fill(ada.execute, "t", "u")
        ada.execute("DELETE FROM t WHERE n <= 2")
        ada.execute("DELETE FROM t WHERE n = 99; INSERT INTO t VALUES (11, 'new')")
        bob.execute("UPDATE t SET id = '' WHERE n > 8")
        bob.execute(
            "MERGE INTO t USING (VALUES (3), (50)) s(n) ON s.n = t.n "
            "WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.n, 'merged')"
        )
        ada.execute("EXPLAIN ANALYZE DELETE FROM t WHERE n = 4")
        ada.execute("ALTER TABLE t ALTER n TYPE bigint; ALTER TABLE t RENAME id TO name")
        ada.execute("ALTER TABLE t ALTER name TYPE text USING md5(name)")
        ada.execute("ALTER TABLE t DROP name")
        assert server.ingest("t", "n\n1\n2\n", bearer("bob"), replace="true").status == 200
        ada.execute("CREATE VIEW v AS TABLE u; DROP VIEW v; TRUNCATE t; DROP TABLE u")

        assert ada.execute(ENTRIES).fetchall() == [
            ("ada", "t", "DELETE", 2),
            ("bob", "t", "UPDATE", 3),
            ("bob", "t", "MERGE", 1),
            ("ada", "t", "DELETE", 1),
            ("ada", "t", "ALTER TYPE", 8),
            ("ada", "t", "DROP COLUMN", 8),
            ("bob", "t", "REPLACE", 8),
            ("ada", "t", "TRUNCATE", 2),
            ("ada", "u", "DROP TABLE", 10),
        ]
        ada.execute("VACUUM")
        in_order = "SELECT count(*) FROM system.audit WHERE erased_at BETWEEN at AND now()"
        assert ada.execute(in_order).fetchall() == [(9,)]


def test_what_is_rolled_back_is_not_recorded(server):
    fill(server.sql, "t")
    server.sql("BEGIN; DELETE FROM t; ROLLBACK")
    server.sql(
        "BEGIN; DELETE FROM t WHERE n = 1; DELETE FROM t WHERE n <= 3; SAVEPOINT s; "
        "DELETE FROM t WHERE n = 4; TRUNCATE t; ROLLBACK TO s; DELETE FROM t WHERE n > 6; COMMIT"
    )
    assert [count for *_, count in server.sql(ENTRIES)] == [1, 2, 4]


def test_an_entry_is_as_durable_as_its_deletion(server):
    fill(server.sql, "t")
    server.sql("DELETE FROM t WHERE n = 1")
    before = server.sql("TABLE system.audit")
    server.kill()
    assert server.restart().sql("TABLE system.audit") == before and erased(server) == [False]


def test_erased_at_waits_for_the_rows_to_leave_the_disk(server):
    fill(server.sql, "t", "u")
    server.sql("DELETE FROM t WHERE id = 'row7'; DELETE FROM u WHERE n = 1")
    server.sql("VACUUM u")
    assert erased(server) == [False, True]

    with server.connect(autocommit=False) as reader:
        reader.execute("DECLARE c CURSOR FOR TABLE t")
        with pytest.raises(Exception, match="VACUUM is waiting"):
            with server.connect(options="-c statement_timeout=1s") as connection:
                connection.execute("VACUUM t")
        server.sql("DELETE FROM u WHERE id = 'row7'")
        server.sql("VACUUM u")
        assert erased(server) == [False, True, True]
        assert run_winnow("check", server.data_dir, "--find", "row7").returncode == 1

    server.sql("VACUUM t")
    assert erased(server) == [True] * 3
    assert run_winnow("check", server.data_dir, "--find", "row7").returncode == 0


@pytest.mark.parametrize("deletion", ["DELETE FROM t", "TRUNCATE t", "DROP TABLE t"])
def test_rows_that_only_a_held_cursor_ever_had_are_awaited_too(server, deletion):
    with server.connect() as holder, server.connect(options="-c statement_timeout=1s") as other:
        holder.execute("BEGIN")
        fill(holder.execute, "t")
        holder.execute(f"DECLARE c CURSOR WITH HOLD FOR TABLE t; {deletion}; COMMIT")
        with pytest.raises(Exception, match="VACUUM is waiting for a statement of session"):
            other.execute("VACUUM")
        assert erased(server) == [False]
        assert server.sql(
            "SELECT query FROM system.queries WHERE state = 'waiting for client'"
        ) == [("DECLARE c CURSOR WITH HOLD FOR TABLE t",)]
    server.sql("VACUUM")
    assert erased(server) == [True]
    assert run_winnow("check", server.data_dir, "--find", "row7").returncode == 0


def test_a_drop_counts_the_rows_that_arrive_before_its_commit(server):
    fill(server.sql, "t")
    with server.connect(autocommit=False) as dropper:
        dropper.execute("DELETE FROM t WHERE n <= 3; DROP TABLE t")
        server.sql("INSERT INTO t VALUES (11, ''), (12, '')")
    assert [count for *_, count in server.sql(ENTRIES)] == [3, 9]


def test_a_purge_in_the_background_marks_it_once_its_last_reader_has_gone(start_server):
    server = start_server({"merge.purge_deleted_after": 0})
    fill(server.sql, "t", "u")
    with server.connect(autocommit=False) as reader:
        reader.execute("DECLARE c CURSOR FOR TABLE t")
        server.sql("DELETE FROM t WHERE n = 1")
        wait_until(lambda: server.metric("winnow_purged_rows_total") == 1, "t is rewritten")
        server.sql("DELETE FROM u WHERE n = 1")
        wait_until(lambda: erased(server) == [False, True], "only u is erased")
    wait_until(lambda: erased(server) == [True, True], "t is erased")


def test_audit_retention_drops_only_what_has_been_erased(server):
    fill(server.sql, "t", "u")
    server.sql("DELETE FROM t WHERE n = 1; DELETE FROM u WHERE n = 1")
    server.sql("VACUUM t")
    assert server.restart({"audit_retention": "1ms"}).sql(ENTRIES) == [("tester", "u", "DELETE", 1)]
