"""What an operator sees of statements that spill. The rows are tested in tests/unit/executor."""

import os
from hashlib import md5
from pathlib import Path

from conftest import wait_until
from sessions import cancel, exceeded, started

SMALL = {"max_query_memory": "4MB"}
SORT = "SELECT md5(n::text) FROM generate_series(1, {}::bigint) n ORDER BY 1 OFFSET 99999"


def spill_files(server):
    """The folders of the files that it has open and nobody else can."""
    folders = []
    for link in Path(f"/proc/{server.process.pid}/fd").iterdir():
        try:
            target = os.readlink(link)
        except FileNotFoundError:
            continue
        if target.endswith(" (deleted)") and int(link.name) > 2:
            folders.append(Path(target).parent)
    return folders


def read_calls(server):
    counts = Path(f"/proc/{server.process.pid}/io").read_text().split()
    return int(counts[counts.index("syscr:") + 1])


def test_it_is_counted_and_explained(start_server):
    server = start_server(SMALL)
    assert server.query("SELECT 1")["statistics"]["spilled_bytes"] == 0
    answer = server.query(SORT.format(100_000))
    assert answer["rows"] == [[max(md5(b"%d" % n).hexdigest() for n in range(1, 100_001))]]
    assert server.metric("winnow_spilled_bytes_total") == answer["statistics"]["spilled_bytes"] > 0
    plan = server.sql("EXPLAIN ANALYZE " + SORT.format(100_000))
    assert any(line.startswith("Spilled to disk: ") for (line,) in plan)


def test_its_files_go_at_a_cancel_and_at_a_crash(start_server, tmp_path):
    folder = tmp_path / "spill"
    folder.mkdir()
    server = start_server({**SMALL, "spill_dir": str(folder)})
    with started(server, SORT.format(1e12)) as sort:
        assert set(wait_until(lambda: spill_files(server), "it spills")) == {folder}
        cancel(server, sort)
        assert not spill_files(server)
    with started(server, SORT.format(1e12)):
        wait_until(lambda: spill_files(server), "it spills")
        server.kill()
    assert not list(folder.iterdir())


def test_a_tiny_threshold_does_not_make_a_block_of_each_row(start_server):
    server = start_server(SMALL)
    sort = "SELECT n FROM generate_series(1, 300000) n ORDER BY -n OFFSET 299999"
    with server.connect() as session:
        session.execute("SET spill_threshold = '1'")
        before = read_calls(server)
        assert session.execute(sort).fetchall() == [(1,)]
    assert 0 < read_calls(server) - before < 30_000


def test_max_query_spill(start_server):
    server = start_server({**SMALL, "max_query_spill": "1MB"})
    refusal = server.post_query(SORT.format(100_000))
    assert (refusal.status, refusal.error["code"]) == (507, "53400")
    assert "max_query_spill" in refusal.error["message"]
    assert exceeded(server, "max_query_spill") == 1 and not spill_files(server)


def test_a_spill_dir_that_is_missing_is_named(start_server, tmp_path):
    server = start_server({**SMALL, "spill_dir": str(tmp_path / "nowhere")})
    assert "nowhere" in server.post_query(SORT.format(100_000)).error["message"]
    assert server.sql("SELECT 1") == [(1,)]
