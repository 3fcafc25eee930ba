"""Whatever goes wrong, the earlier backup stays whole and no restore gives wrong rows."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from backups import Valve, assert_sound, back_up, contents, flip_a_bit, refusal, restore_into
from conftest import BINARY, run_winnow, wait_until

SMALL = "CREATE TABLE t AS SELECT n FROM generate_series(1, 3) n; DELETE FROM t WHERE n = 1"
# Several partitions, and more bytes than the sockets between client and server can hold.
LARGE = """CREATE TABLE large (noise text NOT INDEXED); INSERT INTO large
    SELECT string_agg(gen_random_uuid()::text, '') FROM generate_series(1, 1000000) n
    GROUP BY n / 100"""


@pytest.fixture
def folder(server, tmp_path):
    """A backup of the server, which has table t."""
    server.sql(SMALL)
    back_up(server, tmp_path / "backup")
    return tmp_path / "backup"


@pytest.fixture
def stalled(server, folder):
    """The valve and the future result of a backup that has copied some of a large table."""
    server.restart({"storage.max_partition_rows": 500}).sql(LARGE)
    valve = Valve(server, stops_after=2_000_000)
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(run_winnow, "backup", folder, "--url", valve.url)
        valve.wait()
        yield valve, result
        valve.open("cut")


def assert_earlier_backup_is_whole(folder):
    assert "tables 1, partitions 1, rows 2" in assert_sound(folder)


@pytest.mark.parametrize("fault", ["cut", "flip"])
def test_a_backup_that_the_network_spoils_is_resumed(server, folder, stalled, fault):
    valve, result = stalled
    valve.open(fault)
    assert result.result().returncode == 1
    assert_earlier_backup_is_whole(folder)

    kept = {path: path.stat().st_ino for path in folder.rglob("manifest.hdx")}
    assert back_up(server, folder).stderr.count("warning") == 0
    assert len(kept) > 1 and all(path.stat().st_ino == inode for path, inode in kept.items())
    assert restore_into(server, folder).sql("SELECT count(*) FROM large") == [(10001,)]


def test_a_first_backup_that_is_killed_is_not_restored(server, tmp_path):
    folder = tmp_path / "backup"
    server.sql(LARGE)
    valve = Valve(server, stops_after=100_000)
    with subprocess.Popen([BINARY, "backup", folder, "--url", valve.url]) as client:
        wait_until((folder / "incoming.winnow").exists, "a file is arriving")
        wait_until((folder / "BACKUP").exists, "the folder is marked")
        client.kill()
    valve.open("cut")

    assert "never finished" in refusal("check", folder)
    assert "never finished" in refusal("restore", folder, "--data-dir", tmp_path / "restored")
    back_up(server, folder)
    assert len(contents(folder)) == 5


def test_vacuum_waits_for_a_backup_and_names_it(server, folder, stalled):
    valve, result = stalled
    server.sql("DROP TABLE large")
    with server.connect() as connection:
        connection.execute("SET statement_timeout = '500ms'")
        with pytest.raises(psycopg.errors.QueryCanceled, match="the backup of session"):
            connection.execute("VACUUM")

    valve.open()
    assert result.result().returncode == 0
    server.sql("VACUUM")
    assert restore_into(server, folder).sql("SELECT count(*) FROM large") == [(10001,)]


def test_a_backup_is_seen_and_cancelled(server, folder, stalled):
    valve, result = stalled
    cancel = "SELECT pg_cancel_backend(pid) FROM system.queries WHERE query = 'BACKUP'"
    assert server.sql(cancel) == [(True,)]
    valve.open()
    assert "57014" in result.result().stderr
    assert_earlier_backup_is_whole(folder)


def test_two_backups_do_not_share_a_folder(server, folder, stalled):
    assert "another backup or restore" in refusal("backup", folder, "--url", server.url)


def test_each_damaged_file_is_found_refused_and_repaired(server, folder, tmp_path):
    sound = contents(folder)
    assert len(sound) == 6
    for name in sound.keys() - {"BACKUP"}:
        for damage in [flip_a_bit, lambda path: path.write_bytes(b""), lambda path: path.unlink()]:
            damage(folder / name)
            assert name in refusal("check", folder)
            assert name in refusal("restore", folder, "--data-dir", tmp_path / "restored")
            assert list((tmp_path / "restored").iterdir()) == []
            assert f"warning: {name} was damaged" in back_up(server, folder).stderr
            assert (folder / name).read_bytes() == sound[name]


def test_a_damaged_listing_stops_every_command(server, folder, tmp_path):
    flip_a_bit(folder / "BACKUP")
    before = contents(folder)
    assert "BACKUP" in refusal("check", folder)
    assert "BACKUP" in refusal("restore", folder, "--data-dir", tmp_path / "restored")
    assert "BACKUP" in refusal("backup", folder, "--url", server.url)
    assert contents(folder) == before

    # The way out that the manual gives.
    server.stop()
    shutil.rmtree(server.data_dir)
    shutil.copytree(folder, server.data_dir, ignore=shutil.ignore_patterns("BACKUP"))
    next(server.data_dir.glob("catalog-*")).rename(server.data_dir / "catalog.sqlite")
    assert server.start().sql("TABLE t") == [(2,), (3,)]


@pytest.mark.parametrize("age", ["old", "new"])
@pytest.mark.parametrize("name", ["data.hdx", "index.hdx", "manifest.hdx"])
def test_damage_on_the_server_does_not_enter_the_backup(server, folder, age, name):
    server.sql("INSERT INTO t VALUES (4)")
    paths = sorted(server.data_dir.glob(f"partitions/*/{name}"))
    path = paths[0 if age == "old" else -1]
    sound = path.read_bytes()

    flip_a_bit(path)
    assert f"{path.parent.name}/{name}" in refusal("backup", folder, "--url", server.url)
    assert_earlier_backup_is_whole(folder)
    path.write_bytes(sound)
    back_up(server, folder)
    assert restore_into(server, folder).sql("TABLE t") == [(2,), (3,), (4,)]


def test_a_file_that_the_server_has_lost_is_named(server, folder):
    next(server.data_dir.glob("partitions/*/manifest.hdx")).unlink()
    assert "manifest.hdx" in refusal("backup", folder, "--url", server.url)
    assert_earlier_backup_is_whole(folder)


def test_another_database_does_not_replace_a_backup(start_server, folder):
    other, before = start_server(), contents(folder)
    for number in range(5):
        other.sql(f"CREATE TABLE t{number} (n int)")
    assert "another database" in refusal("backup", folder, "--url", other.url)
    assert contents(folder) == before


def test_a_server_that_went_back_does_not_replace_a_later_backup(server, folder, tmp_path):
    later = tmp_path / "later"
    restore_into(server, folder).sql("INSERT INTO t VALUES (4)")
    back_up(server, later)
    before = contents(later)

    restore_into(server, folder)
    assert "only at commit" in refusal("backup", later, "--url", server.url)
    for statement in ["CREATE TABLE u (n int)", "INSERT INTO u VALUES (5)", "OPTIMIZE t"]:
        server.sql(statement)
        assert "never had" in refusal("backup", later, "--url", server.url)
        server.restart()
    assert contents(later) == before
    back_up(server, folder)


def test_a_copy_of_the_data_folder_does_not_replace_a_later_backup(server, folder, tmp_path):
    shutil.copytree(server.data_dir, tmp_path / "snapshot")
    server.sql("CREATE TABLE precious (n int)")
    back_up(server, folder)
    before = contents(folder)

    server.stop()
    shutil.rmtree(server.data_dir)
    shutil.move(tmp_path / "snapshot", server.data_dir)
    server.start().sql("CREATE TABLE other (n int)")
    assert "never had" in refusal("backup", folder, "--url", server.url)
    assert contents(folder) == before


def test_no_command_writes_into_a_folder_that_is_not_its_own(server, folder, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/today.txt").write_text("keep")
    for place in [tmp_path / "notes", server.data_dir]:
        before = contents(place)
        assert "neither empty nor a backup" in refusal("backup", place, "--url", server.url)
        assert "is not empty" in refusal("restore", folder, "--data-dir", place)
        assert "is not a backup" in refusal("restore", place, "--data-dir", tmp_path / "restored")
        assert contents(place) == before

    before = contents(folder)
    assert "is not empty" in refusal("restore", folder, "--data-dir", folder)
    assert "winnow restore" in refusal("serve", "--data-dir", folder)
    assert contents(folder) == before


def test_a_body_that_is_no_listing_is_refused(server):
    assert server.request("POST", "/backup", "SELECT 1").error["code"] == "08P01"
