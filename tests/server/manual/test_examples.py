"""Runs the examples of the manual and of --help.

A page's blocks run in order on a server of its own, which has the sample if they name its table.
A block that cannot run says why on its fence: `syntax` is a summary, `sketch` has made-up hosts or
output, and `system` builds, installs or needs root.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import BINARY, HOST, PATIENCE_SECONDS, Server, environment_with, run_winnow
from pages import PAGES, blocks_of, name_of

LANGUAGES = {"sh", "sql", "console", "python"}
NOT_RUN = {"syntax", "sketch", "system"}
# So that a block which lacks its remark cannot change the machine.
PROGRAMS = {"winnow", "psql", "curl", "cat", "cp", "printf"}

TABLES_BESIDE_THE_SAMPLE = """
    CREATE TABLE suspects AS SELECT client_ip AS ip FROM logs WHERE user_id = 48213;
    CREATE TABLE watched AS SELECT '271316' AS id;
    CREATE TABLE feed AS SELECT cidr '10.0.0.0/24' AS network;
    CREATE TABLE spans (trace_id text, span_id text, parent_id text, name text)"""

ROW = '{"ts": "2026-01-01T00:00:00Z", "trace_id": "abc", "service": "web", "status": 200}\n'
CSV = "ts,trace_id,status\n2026-01-01T00:00:00Z,abc,200\n"
FILES = {
    "app.jsonl": ROW + ROW.replace("200", '"-"'),
    **dict.fromkeys(["more.jsonl", "logs.ndjson"], ROW),
    **dict.fromkeys(["export.csv", "a.csv", "b.csv", "logs.csv"], CSV),
    "customers.csv": "id,name\n007,first\n",
    "password.txt": "a long pass-phrase\n",
    "winnow.yaml": "log_level: info\n",
}

SERVE_AND_STOP = """
    coproc {{ exec {} --data-dir other --pg-port 0 --http-port 0 2>&1; }}
    server=$COPROC_PID
    grep -q 'listening for HTTP' <&${{COPROC[0]}}; kill $server; wait $server"""


def runnable_blocks(page):
    blocks = [block for block in blocks_of(page) if block.language in LANGUAGES]
    assert {block.remark for block in blocks} <= {"", *NOT_RUN}, page
    return [block for block in blocks if not block.remark]


class Terminal:
    """A shell beside a server, in a folder that has the files which the examples name."""

    def __init__(self, server, folder):
        self.server = server
        self.folder = folder
        folder.mkdir()
        (folder / "winnow-data").symlink_to(server.data_dir)
        for name, text in FILES.items():
            (folder / name).write_text(text)
        (folder / ".curlrc").write_text("fail-with-body\nsilent\nshow-error\n")
        subprocess.run(["gzip", "--keep", folder / "app.jsonl"], check=True)

    def run(self, *command):
        """Returns the exit status, and all that it printed."""
        ports = {"5477": self.server.pg_port, "8477": self.server.http_port}
        command = [re.sub(r"\b[58]477\b", lambda m: str(ports[m[0]]), word) for word in command]
        variables = {"WINNOW_URL": self.server.url, "HOME": str(self.folder)}
        variables["PATH"] = f"{Path(BINARY).parent}:{os.environ['PATH']}"
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=environment_with(variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        return result.returncode, result.stdout

    def sh(self, script):
        programs = re.findall(
            r"(?:^|\| |&& |; )([^\s#]+)", script.replace("\\\n", ""), re.MULTILINE
        )
        assert set(programs) <= PROGRAMS, f"this needs a remark on its fence:\n{script}"
        for host in re.findall(r"(?:://|host=|-h |curl )([\w.]+)", script):
            assert host in (HOST, "localhost", "http"), f"an example would reach {host}"
        return self.run("bash", "-e", "-o", "pipefail", "-c", script)

    def sql(self, script):
        (self.folder / "script.sql").write_text(script)
        options = ["-X", "-v", "ON_ERROR_STOP=1", "-P", "footer=off", "-f", "script.sql"]
        return self.run("psql", *options, self.server.dsn)

    def python(self, script):
        return self.run("/usr/bin/python3", "-c", script)

    def console(self, transcript):
        _, *parts = re.split(r"^(\$|winnow=>) (.*)\n", transcript, flags=re.MULTILINE)
        assert parts, transcript
        for prompt, command, expected in zip(parts[::3], parts[1::3], parts[2::3]):
            status, output = self.sh(command) if prompt == "$" else self.sql(command)
            if not reads_as(output, expected):
                return 1, f"{command}\n{output}"
        return 0, ""


def reads_as(output, expected):
    """Three dots stand for any text, or alone on a line for any lines."""

    def lines(text):
        return [line.strip() for line in text.splitlines() if line.strip()]

    pattern = "".join(
        r"(.*\n)*" if line == "..." else re.escape(line).replace(re.escape("..."), ".*") + r"\n"
        for line in lines(expected)
    )
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines(output))) is not None


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """A data folder with the table that ./run makes."""
    server = Server(tmp_path_factory.mktemp("sample")).start()
    try:
        generator = Path(BINARY).parent / "bench/winnow_generate"
        load = '"$0" --rows 1000000 --seed 1 | "$1" load logs - --url "$2"'
        subprocess.run(["bash", "-c", load, generator, BINARY, server.url], check=True)
        server.sql(TABLES_BESIDE_THE_SAMPLE)
        spans = '{"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "pay"}]}]}]}'
        logs = '{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"severityText": "INFO"}]}]}]}'
        for route, body in [("/v1/traces", spans), ("/v1/logs", logs)]:
            server.request("POST", route, body, {"Content-Type": "application/json"})
    finally:
        server.stop()
    return server.data_dir


@pytest.mark.parametrize("page", filter(runnable_blocks, PAGES), ids=name_of)
def test_the_examples_of_a_page(page, server, sample, tmp_path):
    blocks = runnable_blocks(page)
    if any(re.search(r"logs\b", block.text) for block in blocks):
        server.stop()
        subprocess.run(["cp", "-aT", sample, server.data_dir], check=True)
        server.start()

    terminal = Terminal(server, tmp_path / "home")
    for block in blocks:
        status, output = getattr(terminal, block.language)(block.text)
        assert status == 0, f"{block.text}\n{output}"


def test_an_example_that_is_wrong_fails(server, tmp_path):
    terminal = Terminal(server, tmp_path / "home")
    assert terminal.sql("SELECT 1; SELECT nothing; SELECT 2;")[0] != 0
    assert terminal.sh("curl localhost:8477/query -d 'SELECT nothing'\nprintf 1")[0] != 0
    assert terminal.console("winnow=> SELECT 1 AS n;\n...\n 1\n")[0] == 0
    assert terminal.console("winnow=> SELECT 1 AS n;\n...\n 2\n")[0] != 0


def examples_in_help():
    """From each command to its examples. The empty name is the program's."""
    listed = run_winnow("--help").stdout.split("Subcommands:")[1].split("Examples:")[0]
    commands = ["", *re.findall(r"^  (\w+)", listed, re.MULTILINE)]
    texts = {command: run_winnow(*command.split(), "--help").stdout for command in commands}
    return {
        command: re.findall(r"^  (.*)", text.split("Examples:")[1], re.MULTILINE)
        for command, text in texts.items()
    }


def test_the_examples_of_help(server, tmp_path):
    terminal = Terminal(server, tmp_path / "home")
    examples = examples_in_help()
    assert {"serve", "backup", "restore"} < examples.keys() and all(examples.values())
    del examples["migrate"]  # It needs a cluster, whose tests run it.
    for example in sum(examples.values(), []):
        if example.startswith("winnow serve"):
            status, output = terminal.run("bash", "-c", SERVE_AND_STOP.format(example))
        else:
            status, output = terminal.sh(example)
        assert status == 0, f"{example}\n{output}"
