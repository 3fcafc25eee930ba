"""A bucket and a catalog that an earlier version wrote must open whole."""

import subprocess

from conftest import ROOT

pytest_plugins = ["clusters"]

GOLDEN = ROOT / "tests/golden/cluster1"


def test_a_catalog_of_format_1_opens_with_its_bucket(cluster):
    """Its server was killed, and left a lease, a retired partition and its commits' notes."""
    restore = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-f", GOLDEN / "catalog.sql"]
    subprocess.run([*restore, cluster.postgres.url], check=True, stdout=subprocess.DEVNULL)
    for file in (GOLDEN / "bucket").rglob("*"):
        if file.is_file():
            cluster.write(file.relative_to(GOLDEN / "bucket"), file.read_bytes())
    cluster.settings["catalog.schema"] = "golden"

    server = cluster.start({"merge.purge_deleted_after": "36500d"})
    expected = [(2, "é"), (3, "é"), (4, "new")]
    assert server.sql("TABLE t") == server.sql("TABLE shown") == expected
    assert server.sql("SELECT command, row_count FROM system.audit") == [("DELETE", 1)]
    server.sql("VACUUM")
    assert server.sql("TABLE t") == expected
    cluster.assert_tidy()
