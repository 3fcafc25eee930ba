"""Data folders that earlier versions wrote must open whole."""

import json
import shutil

import pytest
from conftest import ROOT, run_winnow

GOLDEN = ROOT / "tests/golden"

# The partitions of v4 have inner keys, and those of v3 have none.
SEARCHES = [
    "messages WHERE has_token(body, 'worker 07')",
    "others WHERE doc @> '{\"a\": [1.5]}'",
    "logs WHERE ip <<= '10.0.0.2/31'",
]


def send_keyed(server):
    return server.ingest("drifted", '{"n":0.5}\n{"n":"-"}', {"Idempotency-Key": "golden"}).json()


def load_drifted(server):
    """A column that is wider than its first partition, a value in _extra, and a receipt."""
    server.ingest("drifted", '{"n":1}')
    send_keyed(server)


def answers(server):
    """Every row, and then a look-up of every key."""
    server.sql("INSERT INTO altered DEFAULT VALUES")
    tables = ["logs", "small", "others", "altered", "shown", "messages", "thinned", "drifted"]
    found = [server.query(f"SELECT * FROM {table}")["rows"] for table in tables]
    found.append(server.sql("SELECT table_name, retention, drift FROM system.tables"))
    found.append(send_keyed(server))
    for position, column in enumerate(["id", "request", "ip", "n", "level"], start=1):
        for key in sorted({row[position] for row in found[0]} - {None}):
            found.append(server.query(f"SELECT id FROM logs WHERE {column} = $1", [key])["rows"])
    for search in SEARCHES:
        found.append(server.query(f"SELECT * FROM {search}")["rows"])
    return found


@pytest.mark.parametrize("version", [3, 4])
def test_a_golden_folder_gives_what_was_put_in_it(start_server, version):
    server = start_server()
    server.sql((GOLDEN / "contents.sql").read_text(encoding="utf-8"))
    load_drifted(server)
    expected = answers(server)
    assert len(expected[0]) == 24 and all(expected)

    server.stop()
    shutil.rmtree(server.data_dir)
    shutil.copytree(GOLDEN / f"v{version}", server.data_dir)
    assert run_winnow("check", server.data_dir).returncode == 0
    # Its deletions are long overdue, and the test is of the files as they are.
    assert answers(server.restart({"merge.purge_deleted_after": "36500d"})) == expected

    path = server.sql("SELECT path FROM system.partitions WHERE table_name = 'logs'")[0][0]
    described = json.loads(run_winnow("inspect", server.data_dir / path).stdout)
    assert (described["format_version"], described["row_count"]) == (version, 24)
    assert (described["columns"][1]["keys"][0]["filter"] is None) == (version == 3)


def open_copy(start_server, name):
    server = start_server({"merge.purge_deleted_after": "36500d"})
    server.stop()
    shutil.rmtree(server.data_dir)
    shutil.copytree(GOLDEN / name, server.data_dir)
    assert run_winnow("check", server.data_dir).returncode == 0
    return server.restart()


def test_a_catalog_of_format_1_gains_the_audit(start_server):
    server = open_copy(start_server, "v4")
    server.sql("TRUNCATE logs")
    assert server.restart().sql("SELECT command, row_count FROM system.audit") == [("TRUNCATE", 24)]


def test_a_catalog_of_format_2_keeps_its_audit(start_server):
    server = open_copy(start_server, "catalog2")
    entries = "SELECT user_name, table_name, command, row_count, erased_at > at FROM system.audit"
    assert server.sql(entries) == [("ada", "t", "DELETE", 2, True), ("ada", "t", "DELETE", 1, None)]
    assert server.sql("TABLE t") == [(4,), (5,)]


def test_an_index_of_several_pages_finds_each_key(start_server):
    server = open_copy(start_server, "paged")
    for keys in [range(1, 601), [7], [600]]:
        listed = ", ".join(str(key * 3) for key in keys)
        assert server.sql(f"SELECT count(*) FROM t WHERE n IN ({listed})") == [(len(keys),)]


def test_objects_that_are_split_into_members_come_back_whole(start_server):
    server = open_copy(start_server, "split")
    server.sql((GOLDEN / "split.sql").read_text(encoding="utf-8").replace(" t ", " fresh "))
    assert len(server.sql("TABLE t")) == 100
    for wanted in ["doc::text", "doc ->> 'zone', doc #>> '{db,rows}', doc ->> 'rare'"]:
        assert server.sql(f"SELECT {wanted} FROM t") == server.sql(f"SELECT {wanted} FROM fresh")


def test_a_catalog_of_format_3_keeps_its_identity(start_server, tmp_path):
    server = open_copy(start_server, "catalog3")
    assert server.sql("TABLE t") == [(2,), (3,)]
    shutil.copytree(GOLDEN / "backup1", tmp_path / "backup")
    assert run_winnow("backup", tmp_path / "backup", "--url", server.url).returncode == 0
