"""DELETE, then VACUUM, and the proof that the bytes have gone."""

import json
import struct
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from conftest import run_winnow, wait_until

# It sorts before every other id, so it is its partition's minimum.
CANARY = "!canary-7f3a@example.org"
AGE = "winnow_oldest_deleted_row_age_seconds"


def files_with(server, wanted):
    files = (path for path in server.data_dir.rglob("*") if path.is_file())
    return {path.name for path in files if wanted in path.read_bytes()}


def is_found(server, value):
    result = run_winnow("check", server.data_dir, f"--find={value}")
    assert result.stdout.count("ok: ") == 1 and "NOT SEARCHED" not in result.stdout, result
    assert (result.returncode != 0) == ("FOUND: " in result.stdout), result
    return result.returncode != 0


def fill(server):
    server.sql("CREATE TABLE logs (ts timestamptz, id text, body text NOT INDEXED)")
    for part in range(3):
        server.sql(
            f"""INSERT INTO logs SELECT to_timestamp(1.7e9 + n), id, 'sent to ' || id || ' in time'
            FROM generate_series({part}, 5999, 3) n,
              LATERAL (SELECT CASE WHEN n IN (300, 301) THEN '{CANARY}' ELSE 'u' || n END) s (id)"""
        )


@pytest.mark.parametrize("vacuum", ["VACUUM logs", "VACUUM FULL logs", "VACUUM"])
def test_vacuum_takes_a_deleted_value_off_the_disk(start_server, vacuum):
    server = start_server({"log_level": "debug"})
    fill(server)
    before = server.sql("SELECT path FROM system.partitions")
    answer = server.query(f"DELETE FROM logs WHERE id = '{CANARY}'")
    assert (answer["command"], answer["rows_affected"]) == ("DELETE", 2)
    assert answer["statistics"]["blocks_read"] == 2
    assert server.sql("SELECT path FROM system.partitions") == before
    assert is_found(server, CANARY)
    assert "manifest.hdx" in files_with(server, CANARY.encode())
    assert server.metric("winnow_deleted_rows", table="logs") == 2
    assert server.metric(AGE, table="logs") > 0

    server.sql(vacuum)
    assert not is_found(server, CANARY)
    assert not files_with(server, CANARY.encode())
    assert server.metric(AGE, table="logs") == 0
    assert server.sql("SELECT count(*), count(DISTINCT id) FROM logs") == [(5998, 5998)]
    assert len(set(before) & set(server.sql("SELECT path FROM system.partitions"))) == 1
    assert CANARY not in server.log


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE logs SET id = 'nobody', body = NULL WHERE id = '{CANARY}'",
        "ALTER TABLE logs DROP id, DROP body",
        "ALTER TABLE logs ALTER id TYPE int USING length(id), ALTER body TYPE text USING ''",
        "TRUNCATE logs",
        "DROP TABLE logs",
    ],
)
def test_vacuum_erases_whatever_way_a_value_went(server, statement):
    fill(server)
    server.sql(statement)
    server.restart().sql("VACUUM")
    assert not is_found(server, CANARY)
    assert not files_with(server, CANARY.encode())


@pytest.mark.parametrize(
    "type_name, others, value",
    [
        ("bigint", "n * 1000", "-918273645546"),
        ("uuid", "md5(n::text)::uuid", "00000000-1111-4222-8333-444455556666"),
        ("inet", "'10.0.0.0'::inet + n", "1.2.3.4"),
        ("text", "md5(n::text)", "00000000feedfacecafebeef00000001"),
        ("text", "'order ' || n || ' was paid in the usual way'", "order 918273645 was paid"),
        ("jsonb", "jsonb_build_object('n', n)", '"private words"'),
    ],
)
def test_check_finds_what_grep_cannot_see(server, type_name, others, value):
    server.sql(
        f"""CREATE TABLE t AS SELECT n, CASE n WHEN 77 THEN '{value}'::{type_name} ELSE {others} END
        AS v FROM generate_series(1, 3000) n"""
    )
    server.sql("DELETE FROM t WHERE n = 77")
    assert is_found(server, value.strip('"'))
    server.sql("VACUUM t")
    assert not is_found(server, value.strip('"'))


def test_the_catalog_forgets_a_time_and_a_dropped_default(server):
    server.sql(f"CREATE TABLE t (ts timestamptz, note text DEFAULT '{CANARY}')")
    server.sql("INSERT INTO t VALUES ('2001-02-03 04:05:06.789012Z', ''), ('2026-01-01', '')")
    as_in_sqlite = struct.pack(">q", 981173106789012)
    server.sql("DELETE FROM t WHERE ts < '2002-01-01'; ALTER TABLE t DROP note")
    assert files_with(server, as_in_sqlite) and is_found(server, CANARY)

    server.sql("VACUUM t")
    assert not files_with(server, as_in_sqlite) and not files_with(server, as_in_sqlite[::-1])
    assert not is_found(server, CANARY)


@pytest.mark.parametrize("way", ["vacuum", "restart", "purge"])
def test_the_default_that_a_column_was_added_with_goes_with_its_last_row(server, way):
    server.sql("CREATE TABLE t AS SELECT generate_series(1, 2) AS n")
    server.sql(f"ALTER TABLE t ADD owner text DEFAULT '{CANARY}'")
    server.sql("ALTER TABLE t ALTER owner DROP DEFAULT; INSERT INTO t VALUES (3, 'bob')")
    server.sql("VACUUM t")
    server.restart({"merge.purge_deleted_after": "1ms"} if way == "purge" else {})
    assert server.sql("SELECT owner FROM t WHERE n = 1") == [(CANARY,)]
    assert is_found(server, CANARY)

    server.sql(f"DELETE FROM t WHERE owner = '{CANARY}'")
    if way == "vacuum":
        server.sql("VACUUM t")
    elif way == "restart":
        server.restart()
    else:
        wait_until(lambda: not is_found(server, CANARY), "it is purged")
    assert not is_found(server, CANARY)
    assert server.restart().sql("SELECT * FROM t") == [(3, "bob")]


@pytest.mark.parametrize(
    "stored, typed",
    [
        ("ARRAY['00000000-1111-4222-8333-44445555abcd'::uuid]", "0000000011114222833344445555ABCD"),
        ("ARRAY['2021-01-01 10:11:12+00'::timestamptz]", "2021-01-01T11:11:12+01"),
        (r"'\xdeadbeef77aa'::bytea", r"\xbeef77"),
        ("'10.9.8.7/24'::inet", "10.9.8.7"),
    ],
)
def test_check_finds_a_value_in_another_spelling(server, stored, typed):
    server.sql(f"CREATE TABLE t AS SELECT {stored} AS v")
    assert is_found(server, typed)
    assert not is_found(server, typed.replace("1", "6").replace("7", "6"))


@pytest.mark.parametrize("copy", ["nested/partitions/0000000002/data.hdx", "partitions/rows.bak"])
def test_check_does_not_vouch_for_rows_that_were_copied_into_the_folder(server, copy):
    server.sql("CREATE TABLE t AS SELECT 7000000 + n AS n FROM generate_series(1, 100) n")
    (data,) = server.data_dir.rglob("data.hdx")
    (server.data_dir / copy).parent.mkdir(parents=True, exist_ok=True)
    (server.data_dir / copy).write_bytes(data.read_bytes())
    server.sql("DELETE FROM t WHERE n = 7000050")
    server.sql("VACUUM t")

    result = run_winnow("check", server.data_dir, "--find=7000050")
    assert result.returncode != 0 and f'NOT SEARCHED: "{copy}"' in result.stdout, result
    (server.data_dir / copy).unlink()
    assert not is_found(server, "7000050")


def test_check_finds_a_name_that_a_column_once_had(server):
    server.sql(f'CREATE TABLE t AS SELECT 1 AS "{CANARY}"')
    server.sql(f'ALTER TABLE t RENAME "{CANARY}" TO n')
    server.sql("VACUUM t")
    assert is_found(server, CANARY)


def test_vacuum_erases_the_other_tables_before_it_fails_on_a_damaged_one(server):
    for table in "a", "b":
        server.sql(f"CREATE TABLE {table} (id text); INSERT INTO {table} VALUES ('1'), ('2')")
    server.sql("DELETE FROM a WHERE id = '1'")
    server.stop()
    (file,) = (server.data_dir / "deletes").iterdir()
    file.unlink()
    server.start().sql(f"INSERT INTO b VALUES ('{CANARY}'), ('3')")
    server.sql(f"DELETE FROM b WHERE id = '{CANARY}'")
    assert files_with(server, CANARY.encode())
    assert file.name in server.post_query("VACUUM").error["message"]
    assert not files_with(server, CANARY.encode())


def test_vacuum_waits_for_an_older_snapshot_and_says_whose(server):
    fill(server)
    with server.connect(application_name="report") as reader, server.connect() as operator:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 FROM logs LIMIT 1")
        operator.execute(f"DELETE FROM logs WHERE id = '{CANARY}'")
        notices = []
        operator.add_notice_handler(lambda notice: notices.append(notice.message_primary))

        with ThreadPoolExecutor() as pool:
            vacuum = pool.submit(operator.execute, "VACUUM logs")
            try:
                wait_until(lambda: notices, "VACUUM tells whom it waits for")
                assert f"session {reader.info.backend_pid}" in notices[0] and "report" in notices[0]

                error = server.post_query("VACUUM logs", statement_timeout="500ms").error
                assert error["code"] == "57014" and "report" in error["message"]
                assert reader.execute("SELECT count(body) FROM logs").fetchall() == [(6000,)]
                assert is_found(server, CANARY) and server.metric(AGE, table="logs") > 0
                assert not vacuum.done()
            finally:
                reader.execute("COMMIT")
            vacuum.result()
    assert not is_found(server, CANARY)


def test_vacuum_does_not_wait_for_a_transaction_that_holds_no_snapshot(server):
    fill(server)
    with server.connect(autocommit=False) as idle:
        idle.execute("SELECT count(*) FROM logs").fetchall()
        server.sql(f"DELETE FROM logs WHERE id = '{CANARY}'")
        server.query("VACUUM logs", statement_timeout="60s")
        with pytest.raises(psycopg.errors.ActiveSqlTransaction):
            idle.execute("VACUUM logs")


def test_old_deletions_are_erased_unasked_and_keep_their_age_across_a_restart(server):
    fill(server)
    server.sql(f"DELETE FROM logs WHERE id = '{CANARY}'")
    wait_until(lambda: server.metric(AGE, table="logs") > 1, "the deletion is a second old")
    assert server.restart().metric(AGE, table="logs") > 1
    assert is_found(server, CANARY)

    server.restart({"merge.purge_deleted_after": "1s"})
    wait_until(lambda: server.metric(AGE, table="logs") == 0, "the rows are purged")
    assert server.metric("winnow_purged_rows_total", table="logs") == 2
    assert not is_found(server, CANARY)


def test_inspect_describes_a_vector_file(server):
    server.sql("CREATE TABLE t AS SELECT generate_series(0, 99) AS n")
    server.sql("DELETE FROM t WHERE n IN (3, 50)")
    server.sql("DELETE FROM t WHERE n = 70")
    (file,) = (server.data_dir / "deletes").iterdir()
    (vector,) = json.loads(run_winnow("inspect", file).stdout)["vectors"]
    assert vector.items() >= {"offset": 1, "cardinality": 3, "min": 3, "max": 70}.items()


def test_inspect_describes_a_bitmap_with_no_frame(tmp_path):
    # One bucket, with key 1, of one container that holds 5 and 9.
    bitmap = struct.pack("<QIIIHHIHH", 1, 1, 12346, 1, 0, 1, 16, 5, 9)
    file = tmp_path / "bitmap.bin"
    file.write_bytes(bitmap)
    assert json.loads(run_winnow("inspect", file).stdout)["vectors"] == [
        {"offset": 0, "size": 32, "cardinality": 2, "min": 2**32 + 5, "max": 2**32 + 9}
    ]
    for damaged in bitmap[:-1], bitmap + b"\0":
        file.write_bytes(damaged)
        assert "is damaged" in run_winnow("inspect", file).stderr


@pytest.mark.parametrize("harm", ["remove", "empty", "cut", "flip", "swap"])
def test_a_lost_vector_is_an_error_and_never_revives_a_row(server, harm):
    for table, deleted in ("t", 3), ("other", 4):
        server.sql(f"CREATE TABLE {table} AS SELECT generate_series(0, 99) AS n")
        server.sql(f"DELETE FROM {table} WHERE n = {deleted}")
    server.stop()
    file, other = sorted((server.data_dir / "deletes").iterdir())
    sound = file.read_bytes()
    file.unlink()
    if harm != "remove":
        flipped = sound[:-6] + b"\x02" + sound[-5:]
        harmed = {"empty": b"", "cut": sound[:-1], "flip": flipped, "swap": other.read_bytes()}
        file.write_bytes(harmed[harm])

    check = run_winnow("check", server.data_dir)
    assert check.returncode == 1 and file.name in check.stdout
    server.start()
    for sql in "SELECT count(*) FROM t", "SELECT * FROM t WHERE n = 3", "DELETE FROM t", "VACUUM t":
        assert file.name in server.post_query(sql).error["message"], sql
    assert server.sql("SELECT count(*) FROM other") == [(99,)]

    server.stop()
    file.write_bytes(sound)
    assert server.start().sql("SELECT count(*) FROM t") == [(99,)]
