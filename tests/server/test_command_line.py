"""The commands other than serve."""

import contextlib
import json
import os
import pty
import socket
import subprocess

import pytest
from conftest import BINARY, HOST, PATIENCE_SECONDS, environment_with, run_winnow


@pytest.fixture
def winnow(server):
    """Runs a client command against the server, which it names in the environment."""
    return lambda *arguments, stdin="": run_winnow(
        *arguments, stdin=stdin, environment={"WINNOW_URL": server.url}
    )


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def on_a_terminal(*arguments):
    """What a command that succeeds shows on a terminal."""
    screen, device = pty.openpty()
    command = [BINARY, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=device, stderr=device, env=environment_with())
    os.close(device)
    shown = b""
    with contextlib.suppress(OSError):  # Reading fails once the command has closed its end.
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert process.wait(PATIENCE_SECONDS) == 0, shown
    return shown.decode()


def numbers(server):
    return [n for n, in server.sql("SELECT n FROM t ORDER BY n")]


def test_usage():
    assert run_winnow("--version").stdout.startswith("winnow ")
    assert "--data-dir" in run_winnow("serve", "--help").stdout
    for arguments in [[], ["dance"], ["load", "t"], ["sql", "SELECT 1", "--format", "xml"]]:
        assert run_winnow(*arguments).returncode == 2


def test_sql_prints_a_table_or_a_command(winnow):
    assert winnow("sql", "CREATE TABLE t (name text, n bigint)").stdout == "CREATE TABLE\n"
    inserted = winnow("sql", "INSERT INTO t VALUES ('é\n\x1b[2J', 7), (NULL, 9007199254740993)")
    assert inserted.stdout == "INSERT 2\n"
    assert winnow("sql", "SELECT * FROM t ORDER BY n").stdout.splitlines() == [
        " name       |                n",
        "------------+------------------",
        " é\\n\\x1b[2J |                7",
        "            | 9007199254740993",
        "(2 rows)",
    ]


def test_sql_passes_the_other_formats_through(winnow):
    sql = "SELECT 1 AS n, 'a,\x1b' AS s"
    assert winnow("sql", sql, "--format", "csv").stdout == 'n,s\n1,"a,\x1b"\n'
    assert json.loads(winnow("sql", sql, "--format", "ndjson").stdout) == {"n": 1, "s": "a,\x1b"}
    assert json.loads(winnow("sql", sql, "--format", "json").stdout)["rows"] == [[1, "a,\x1b"]]


def test_sql_lets_no_value_command_a_terminal(server):
    shown = on_a_terminal("sql", "SELECT '\x1b[2J' AS s", "--format", "csv", "--url", server.url)
    assert shown == "s\r\n\\x1b[2J\r\n"


def test_sql_reports_an_error_and_fails(winnow):
    result = winnow("sql", "SELECT nope")
    assert (result.returncode, result.stdout) == (1, "")
    assert '"nope" does not exist (SQLSTATE 42703, at character 8)' in result.stderr


def test_a_server_that_cannot_be_reached_is_named(winnow):
    with socket.socket() as unlistening:
        unlistening.bind((HOST, 0))
        url = f"http://{HOST}:{unlistening.getsockname()[1]}"
        for wrong in [url, url.replace("http", "https")]:
            result = winnow("sql", "SELECT 1", "--url", wrong)
            assert result.returncode == 1 and wrong in result.stderr


def test_load_appends_files_and_standard_input(server, winnow, file):
    first = file("first.csv", "n\n1\n2\n")
    result = winnow("load", "t", first, "-", stdin='{"n": 3}\n')
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        f"Loaded 2 rows from {first} into t",
        "Loaded 1 row from standard input into t",
    ]
    assert numbers(server) == [1, 2, 3]


def test_load_sends_a_large_file_whole_or_tells_why_not(server, winnow, file):
    count = 300_000
    large = file("large.jsonl", "".join(f'{{"n":{n}}}\n' for n in range(count)))
    assert winnow("load", "t", large).returncode == 0
    assert server.sql("SELECT count(*), sum(n) FROM t") == [(count, sum(range(count)))]

    server.sql("CREATE VIEW shown AS TABLE t")
    refused = winnow("load", "shown", large, large, large)
    assert refused.returncode == 1 and "is not a table" in refused.stderr


def test_load_stops_at_a_bad_file_and_keeps_those_before_it(server, winnow, file):
    good, bad = file("good.csv", "n\n1\n"), file("bad.csv", "n\n2\nseven,8\n" + "3\n" * 10_000_000)
    result = winnow("load", "t", good, bad, good)
    assert result.returncode == 1
    assert all(part in result.stderr for part in [str(bad), "line 3", "seven"]), result.stderr
    assert numbers(server) == [1]


def test_load_sends_nothing_if_a_file_cannot_be_read(server, winnow, file, tmp_path):
    for unreadable in [tmp_path / "absent.csv", tmp_path]:
        result = winnow("load", "t", file("good.csv", "n\n1\n"), unreadable)
        assert result.returncode == 1 and f"cannot read {unreadable}" in result.stderr
    assert server.post_query("SELECT * FROM t").error["code"] == "42P01"


def test_replace_swaps_in_all_the_files_or_none(server, winnow, file):
    winnow("load", "t", file("old.csv", "n\n0\n"))
    first, second = file("first.csv", "n\n1"), file("second.json", '{"n": 2}')
    bad = file("bad.csv", "n\n7\nseven,8\n")

    result = winnow("load", "t", first, bad, second, "--replace")
    assert result.returncode == 1 and f"{bad}: " in result.stderr
    assert numbers(server) == [0]

    assert winnow("load", "t", first, second, "--replace").returncode == 0
    assert numbers(server) == [1, 2]


def test_load_shows_progress_on_a_terminal(server, file):
    shown = on_a_terminal("load", "t", file("rows.csv", "n\n1\n"), "--url", server.url)
    assert "#] 100%" in shown and "Loaded 1 row" in shown


def test_inspect_and_check_read_a_data_folder(server):
    server.sql("CREATE TABLE t (id text); INSERT INTO t VALUES ('a')")
    ((path,),) = server.sql("SELECT path FROM system.partitions")
    server.stop()

    assert json.loads(run_winnow("inspect", server.data_dir / path).stdout)["format_version"] == 4
    assert run_winnow("check", server.data_dir).returncode == 0
    (server.data_dir / path / "data.hdx").write_bytes(b"")
    assert run_winnow("check", server.data_dir).returncode == 1
    assert run_winnow("inspect", server.data_dir / "absent").returncode == 1
