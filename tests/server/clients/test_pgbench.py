"""pgbench on a script of the user's own."""

import pytest
from differential.oracle import PROGRAMS
from twins import run_client

SCRIPT = r"""
\set id random(1, 100)
SELECT n AS found FROM known WHERE id = :id \gset
BEGIN;
INSERT INTO seen VALUES (:client_id, :id, :found);
END;
"""


@pytest.mark.parametrize("mode", ["simple", "extended", "prepared"])
def test_runs_a_script_that_reads_and_writes(server, tmp_path, mode):
    server.sql("CREATE TABLE known AS SELECT id, id * 2 AS n FROM generate_series(1, 100) id")
    server.sql("CREATE TABLE seen (client int, id int, n int)")
    script = tmp_path / "script.sql"
    script.write_text(SCRIPT)

    run_client(PROGRAMS / "pgbench", "-n", "-f", script, "-M", mode, "-c2", "-t10", server.dsn)
    counts = "SELECT client, count(*) FROM seen WHERE n = id * 2 GROUP BY 1 ORDER BY 1"
    assert server.sql(counts) == [(0, 10), (1, 10)]
