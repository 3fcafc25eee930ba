"""pgJDBC, through JdbcProgram.java."""

from collections import defaultdict
from pathlib import Path

import pytest
from conftest import HOST
from twins import run_client, running_twins

DRIVER = "/usr/share/java/postgresql.jar"
DIFFERENT = ("catalogs", "types", "own types")


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """The program's lines by topic: for Winnow, and for PostgreSQL."""
    classes = tmp_path_factory.mktemp("classes")
    run_client("javac", "-cp", DRIVER, "-d", classes, Path(__file__).with_name("JdbcProgram.java"))

    def run(address):
        url = f"jdbc:postgresql://{HOST}:{address.port}/winnow?user=winnow"
        topics = defaultdict(list)
        output = run_client("java", "-cp", f"{DRIVER}:{classes}", "JdbcProgram", url).stdout
        for line in output.splitlines():
            topic, _, values = line.partition(": ")
            topics[topic].append(values)
        return dict(topics)

    with running_twins(tmp_path_factory.mktemp("winnow")) as twins:
        return run(twins.winnow), run(twins.postgres)


def test_metadata_queries_and_batches_are_as_on_postgres(printed):
    winnow, postgres = (
        {topic: lines for topic, lines in topics.items() if topic not in DIFFERENT}
        for topics in printed
    )
    assert winnow == postgres
    assert [len(winnow[topic]) for topic in ("tables", "repeated", "fetched")] == [4, 16, 11]
    assert winnow["grown"] == ["[1, 2]"]


def test_lists_one_database_and_fewer_types(printed):
    winnow, postgres = printed
    assert winnow["catalogs"] == ["[winnow]"]
    assert set(winnow["types"]) < set(postgres["types"])
    assert "own types" not in winnow, "tables have no row types"
    names = {line[1:].split(",")[0] for line in winnow["types"]}
    assert {"int8", "_int8", "text", "uuid", "timestamptz", "jsonb"} <= names
