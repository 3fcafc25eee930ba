"""What ./run does once it has built: serve, load, show a look-up, and leave no server behind."""

import re
import shutil
import signal
import socket
import subprocess

import pytest
from conftest import BINARY, HOST, PATIENCE_SECONDS, ROOT, environment_with, wait_until


class Run:
    """scripts/serve.sh in a checkout of its own, whose build is the binary under test."""

    def __init__(self, folder):
        self.folder = folder
        self.script = folder / "a checkout/scripts/serve.sh"
        self.process = None
        shutil.copytree(ROOT / "scripts", self.script.parent)
        (folder / "a checkout/build/release").mkdir(parents=True)
        (folder / "a checkout/build/release/winnow").symlink_to(BINARY)

    def start(self, *files):
        """Returns what the script has printed by the time that it serves or exits."""
        output = self.folder / "output"
        with output.open("wb") as file:
            self.process = subprocess.Popen(
                ["env", "--default-signal=INT", self.script, *files],
                cwd=self.folder,
                env=environment_with({"WINNOW_PG_PORT": "0", "WINNOW_HTTP_PORT": "0"}),
                stdout=file,
                stderr=file,
            )
        wait_until(
            lambda: b"Ctrl-C" in output.read_bytes() or self.process.poll() is not None,
            "the script serves",
        )
        return output.read_text(encoding="utf-8")

    def end(self, signal_number):
        self.process.send_signal(signal_number)
        return self.process.wait(PATIENCE_SECONDS)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "My Logs.v2.csv").write_text('"Trace ""ID""",n\n"it\'s, ""odd""",1\nother,2\n')
    run = Run(tmp_path)
    yield run
    run.end(signal.SIGTERM)


def is_listening(output):
    with socket.socket() as connection:
        return connection.connect_ex((HOST, int(re.search(r"psql .* -p (\d+)", output)[1]))) == 0


def test_a_file_is_loaded_once_and_an_id_of_it_is_looked_up(run):
    output = run.start("My Logs.v2.csv")
    assert "Loaded 2 rows from My Logs.v2.csv into my_logs_v2" in output
    assert """WHERE "Trace ""ID\"\"" = 'it''s, "odd"'""" in output
    assert "(1 row)" in output and "EXPLAIN ANALYZE" in output
    assert run.end(signal.SIGINT) == 0
    assert not is_listening(output)

    output = run.start("My Logs.v2.csv")
    assert "table my_logs_v2 already exists" in output and "(1 row)" in output


def test_the_server_ends_even_if_the_script_is_killed(run):
    output = run.start("My Logs.v2.csv")
    assert is_listening(output)
    run.end(signal.SIGKILL)
    wait_until(lambda: not is_listening(output), "the server has ended")


def test_a_bad_file_fails_the_run_and_frees_the_data_folder(run):
    (run.folder / "bad.csv").write_text("id,n\n1\n")
    assert "bad.csv: line 2" in run.start("bad.csv")
    assert run.process.wait(PATIENCE_SECONDS) == 1
    assert "Ctrl-C" in run.start("My Logs.v2.csv")
