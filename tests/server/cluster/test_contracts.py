"""The tests that hold for any catalog and any file store, run on PostgreSQL and S3."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BINARY, environment_with
from parts import REAL_PARTS

pytest_plugins = ["clusters"]


def run_unit_tests(cluster, tmp_path, names):
    (tmp_path / "cluster.yaml").write_text(json.dumps(cluster.settings))
    result = subprocess.run(
        [Path(BINARY).parent / "tests/winnow_tests", "--gtest_brief=1", f"--gtest_filter={names}"],
        env=environment_with({"WINNOW_TEST_CLUSTER_CONFIG": tmp_path / "cluster.yaml"}),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-10_000:] + result.stderr
    assert re.search(r"PASSED  ] [1-9]", result.stdout)


@pytest.mark.parametrize("contract", ["CatalogContract", "FileStoreContract"])
def test_the_contract(cluster, tmp_path, contract):
    run_unit_tests(cluster, tmp_path, f"Cluster/{contract}.*")


@pytest.mark.parametrize("variant", ["in_a_cluster", "on_two_servers"])
def test_the_sql_scripts(cluster, tmp_path, variant):
    """With the mock, only those that are about changes."""
    scripts = ["*"] if REAL_PARTS else ["changes", "schemas", "sessions", "upkeep", "views"]
    names = ":".join(f"Cluster/Scripts.*/{script}_{variant}" for script in scripts)
    run_unit_tests(cluster, tmp_path, names)


def test_the_reference_cases(cluster):
    if "WINNOW_REFERENCE_DATA" not in os.environ:
        pytest.skip("WINNOW_REFERENCE_DATA is not set")
    folder = Path(os.environ["WINNOW_REFERENCE_DATA"])
    cases = sorted(folder.glob("cases/*.sql"))
    server = cluster.start({"merge.enabled": "true"})
    command = [sys.executable, "-B", folder / "tools/run-cases", server.dsn, *cases]
    result = subprocess.run(command, capture_output=True, text=True)
    assert cases and result.returncode == 0, result.stdout
