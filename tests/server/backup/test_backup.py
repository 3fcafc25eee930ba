"""winnow backup and winnow restore, when all goes well."""

import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from backups import assert_sound, back_up, contents, refusal, restore_into
from conftest import ROOT, run_winnow, wait_until
from users import account, start_with_file, token_of
from writers import TABLE, Writer

ROUNDS = 6


def test_a_restore_gives_back_all_that_the_catalog_knows(start_server, tmp_path):
    server = start_server()
    server.sql((ROOT / "tests/golden/contents.sql").read_text(encoding="utf-8"))
    keyed = ["events", '{"n":1}', {"Idempotency-Key": "once"}]
    server.ingest(*keyed)
    names = server.sql(
        "SELECT table_name FROM system.tables UNION SELECT view_name FROM system.views"
    )
    views = ["tables", "views", "columns", "partitions", "bloom_filters"]
    queries = [f"TABLE {name}" for (name,) in names] + [f"TABLE system.{view}" for view in views]
    queries.append("SELECT at, user_name, command, row_count FROM system.audit")
    expected = [server.query(query)["rows"] for query in queries]
    assert len(names) > 5 and all(expected[-6:])

    back_up(server, tmp_path / "backup")
    server.sql("DROP TABLE events; DELETE FROM logs")
    restore_into(server, tmp_path / "backup")

    assert [server.query(query)["rows"] for query in queries] == expected
    assert server.ingest(*keyed).json()["repeated"]


def test_a_backup_under_load_is_a_state_that_was_committed(start_server, tmp_path):
    server = start_server({"merge.enabled": "true", "storage.block_rows": 64})
    restored = start_server()
    server.sql(f"{TABLE}; CREATE TABLE first (n int); CREATE TABLE second (n int)")
    writers = [Writer(owner) for owner in range(3)]
    histories = [[hash(())] for _ in writers]
    ends = threading.Event()

    def write(writer, history):
        def step(connection):
            writer.step(connection)
            history.append(hash(tuple(sorted(writer.rows.items()))))

        return step

    def repeat(step):
        with server.connect() as connection:
            while not ends.is_set():
                step(connection)

    def run_each(*statements):
        return lambda connection: [connection.execute(statement) for statement in statements]

    steps = [write(*pair) for pair in zip(writers, histories)]
    steps.append(run_each("INSERT INTO first VALUES (1)", "INSERT INTO second VALUES (1)"))
    steps.append(run_each("OPTIMIZE t", "VACUUM t"))

    def progress():
        return [len(history) for history in histories]

    def await_a_commit_of_each():
        before = progress()
        wait_until(lambda: all(now > then for now, then in zip(progress(), before)), "all commit")

    with ThreadPoolExecutor(len(steps)) as pool:
        outcomes = pool.map(repeat, steps)
        try:
            for _ in range(ROUNDS):
                await_a_commit_of_each()
                before = progress()
                back_up(server, tmp_path / "backup")
                await_a_commit_of_each()
                after = progress()

                assert "note" not in assert_sound(tmp_path / "backup")
                restore_into(restored, tmp_path / "backup")
                for writer, history, first, last in zip(writers, histories, before, after):
                    assert hash(tuple(writer.rows_on(restored))) in history[first - 1 : last]
                lead = "SELECT (SELECT count(*) FROM first) - (SELECT count(*) FROM second)"
                assert restored.sql(lead) in ([(0,)], [(1,)])
        finally:
            ends.set()
        list(outcomes)
    assert server.metric("winnow_merges_total", table="t") > 0


def test_the_next_backup_copies_only_what_is_new(server, tmp_path):
    folder = tmp_path / "backup"

    def copied():
        return int(re.search(r"Copied (\d+) of", back_up(server, folder).stdout)[1])

    def inodes():
        return {path: path.stat().st_ino for path in folder.rglob("*.hdx")}

    server.sql("CREATE TABLE t AS SELECT n FROM generate_series(1, 1000) n")
    assert copied() == 4
    first = inodes()
    assert copied() == 0
    server.sql("INSERT INTO t VALUES (0)")
    assert copied() == 4
    server.sql("DELETE FROM t WHERE n = 5")
    assert copied() == 2
    assert first.items() < inodes().items()

    server.sql("OPTIMIZE t")
    assert copied() == 4
    assert len(contents(folder)) == 5 and len(list((folder / "partitions").iterdir())) == 1
    assert restore_into(server, folder).sql("SELECT count(*), sum(n) FROM t") == [(1000, 500495)]


def test_a_generation_of_hard_links_stays_as_it_was(server, tmp_path):
    server.sql("CREATE TABLE t AS SELECT n FROM generate_series(1, 3) n")
    back_up(server, tmp_path / "latest")
    subprocess.run(["cp", "-al", tmp_path / "latest", tmp_path / "monday"], check=True)
    monday = contents(tmp_path / "monday")

    server.sql("DELETE FROM t WHERE n = 1")
    server.sql("VACUUM")
    back_up(server, tmp_path / "latest")
    assert_sound(tmp_path / "monday")
    assert restore_into(server, tmp_path / "monday").sql("TABLE t") == [(1,), (2,), (3,)]
    assert contents(tmp_path / "monday") == monday


def test_a_restored_server_goes_on_with_its_backup(server, tmp_path):
    server.sql("CREATE TABLE t AS SELECT 1 AS n")
    back_up(server, tmp_path / "backup")
    restore_into(server, tmp_path / "backup").sql("INSERT INTO t VALUES (2)")
    assert "Copied 4 of 7" in back_up(server, tmp_path / "backup").stdout
    assert restore_into(server, tmp_path / "backup").sql("TABLE t") == [(1,), (2,)]


def test_an_empty_database_goes_to_the_top_of_a_new_disk(server, tmp_path):
    for name in ["backup", "restored"]:
        (tmp_path / name / "lost+found").mkdir(parents=True)
    assert "tables 0" in back_up(server, tmp_path / "backup").stdout
    result = run_winnow("restore", tmp_path / "backup", "--data-dir", tmp_path / "restored")
    assert result.returncode == 0, result.stderr
    assert "tables 0" in assert_sound(tmp_path / "restored")


def test_an_erased_value_leaves_with_the_next_backup(server, tmp_path):
    folder, canary = tmp_path / "backup", "canary@example.org"
    server.sql(f"CREATE TABLE t (email text); INSERT INTO t VALUES ('{canary}'), ('other')")
    server.sql(f"DELETE FROM t WHERE email = '{canary}'")
    assert "yet to erase: 1" in back_up(server, folder).stderr

    server.sql("VACUUM")
    assert "rows 1, of which deleted 1" in refusal("check", folder, "--find", canary)
    assert back_up(server, folder).stderr == ""
    assert run_winnow("check", folder, "--find", canary).returncode == 0


def test_a_restore_gives_the_time_and_warns_of_later_erasures(server, tmp_path):
    ((before,),) = server.sql("SELECT now()")
    back_up(server, tmp_path / "backup")
    ((after,),) = server.sql("SELECT now()")

    result = run_winnow("restore", tmp_path / "backup", "--data-dir", tmp_path / "restored")
    time = re.search(r"backup of (.*\+00) to", result.stdout)[1]
    assert before <= datetime.fromisoformat(time) <= after
    assert time in result.stderr and "erasure must be repeated" in result.stderr


def test_only_an_admin_of_all_tables_may_back_up(start_server, tmp_path):
    users = [account("root", "admin"), account("some", "admin", tables=["*"])]
    users += [account("reader", "read"), account("shipper", "ingest")]
    server = start_with_file(start_server, tmp_path, users=users)
    arguments = ["backup", tmp_path / "backup", "--url", server.url]

    assert "requires a login" in refusal(*arguments)
    for name in ["some", "reader", "shipper"]:
        assert "42501" in refusal(*arguments, environment={"WINNOW_TOKEN": token_of(name)})
    assert contents(tmp_path / "backup") == {}
    back_up(server, tmp_path / "backup", environment={"WINNOW_TOKEN": token_of("root")})


def test_a_golden_backup_restores(server, tmp_path):
    shutil.copytree(ROOT / "tests/golden/backup1", tmp_path / "backup")
    assert_sound(tmp_path / "backup")
    assert restore_into(server, tmp_path / "backup").sql("TABLE t") == [(2,), (3,)]
    server.sql("INSERT INTO t VALUES (4)")
    back_up(server, tmp_path / "backup")
