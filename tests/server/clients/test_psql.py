"""psql's own commands, which it answers from the catalog. $WINNOW_TEST_PSQL names another psql."""

import os
import pty
import re
import select
import signal
import subprocess

import pytest
from conftest import PATIENCE_SECONDS, environment_with, wait_until
from twins import run_client, running_twins

PSQL = os.environ.get("WINNOW_TEST_PSQL", "psql")


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    with running_twins(tmp_path_factory.mktemp("winnow")) as running:
        yield running


def psql(address, script, *options):
    result = run_client(PSQL, "-X", *options, address.dsn, stdin=script)
    return result.stdout + result.stderr


def rows(address, script):
    return psql(address, script, "-A", "-t").splitlines()


@pytest.mark.parametrize(
    "command",
    [
        *r"\d \dt \dv \di \ds \dm \dE \df \da \do \dT \dD \dp \z \ddp \dd \dc \dO \dP".split(),
        *r"\dy \dX \dRp \dRs \drds \des \det \deu \dew \dl \df+ \dT+ \di+ \dv+".split(),
        r"\d logs",
        r"\d kinds",
        r"\d errors",
        r'\d "Odd Name"',
        r"\d public.*s",
        r"\d winnow.public.logs",
        r"\d absent",
        r"\dt l*",
        r"\dt public.k?nds",
        r"\dt (logs|kinds)",
        r"\dt absent",
        r"\dt pg_catalog.pg_class",
        r"\l winnow",
        r"\sv logs",
        r"\sv absent",
        r"SELECT *, 1.5::numeric(3, 1), 'logs'::regclass FROM logs, kinds \gdesc",
        r"\copy (SELECT * FROM logs ORDER BY id) TO STDOUT csv header",
    ],
)
def test_prints_what_it_does_for_postgres(twins, command):
    # The catalog's own tables belong to whoever made PostgreSQL's cluster.
    assert twins.agree_on(lambda address: psql(address, command).replace("oracle", "winnow"))


def test_a_table_in_full_differs_only_in_its_access_method(twins):
    expected = psql(twins.postgres, r"\d+ kinds").replace("method: heap", "method: winnow")
    assert psql(twins.winnow, r"\d+ kinds") == expected


def test_shows_a_tables_options_and_size(twins):
    create = "BEGIN; CREATE TABLE kept (ts timestamptz) WITH (retention = '7 days');"
    assert "Options: retention=7 days" in psql(twins.winnow, create + r"\d+ kept")

    size = "SELECT pg_size_pretty(sum(manifest_bytes + data_bytes)) FROM system.partitions"
    [expected] = rows(twins.winnow, size)
    assert rows(twins.winnow, r"\dt+ logs") == [
        f"public|logs|table|winnow|permanent|winnow|{expected}|"
    ]


def test_shows_a_view_as_it_was_written(twins):
    query = "SELECT ts, id, level, length(message) AS size FROM logs WHERE level = 'error'"
    assert rows(twins.winnow, r"\sv errors") == [
        "CREATE OR REPLACE VIEW public.errors AS",
        " " + query,
    ]
    assert f"View definition:\n {query};\n" in psql(twins.winnow, r"\d+ errors")


@pytest.mark.parametrize(
    "command, expected",
    [
        (r"\l", r"winnow\|winnow\|UTF8\|.*C\|C\|.*"),
        (r"\l+", r"winnow\|winnow\|UTF8\|.*\|\d+ (bytes|kB)\|pg_default\|"),
        (r"\dn", r"public\|winnow\nsystem\|winnow"),
        (r"\du", r"winnow\|Superuser.*"),
        (r"\dx", r""),
        (r"\dL", r""),
        (r"\db", r"pg_default\|winnow\|"),
        (r"\dA", r"winnow\|Table"),
        (r"\dv system.tables", r"system\|tables\|view\|winnow"),
        (r"\d system.views", r"view_name\|text\|\|\|\ndefinition\|text\|\|\|"),
        (r"\df pg_size_pretty bigint", r"pg_catalog\|pg_size_pretty\|text\|bigint\|func"),
        (r"\da bool_or", r"pg_catalog\|bool_or\|boolean\|boolean\|Whether any is true\."),
        (r"\do ?&", r"(?s).*pg_catalog\|\?&\|jsonb\|text\[\]\|boolean\|.*"),
        (r"\dT uuid", r"pg_catalog\|uuid\|"),
        (r"\dconfig timezone", r"TimeZone\|UTC"),
    ],
)
def test_lists_what_winnow_has(twins, command, expected):
    assert re.fullmatch(expected, "\n".join(rows(twins.winnow, command)))


class Terminal:
    """An interactive psql."""

    def __init__(self, address, folder):
        self._master, slave = pty.openpty()
        variables = {"TERM": "dumb", "INPUTRC": os.devnull, "PSQL_HISTORY": f"{folder}/history"}
        self.process = subprocess.Popen(
            [PSQL, "-X", "-P", "pager=off", address.dsn],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment_with(variables),
        )
        os.close(slave)
        self._unread = ""
        self.expect("winnow=")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait(PATIENCE_SECONDS)
        os.close(self._master)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def has_shown(self, text):
        while select.select([self._master], [], [], 0.05)[0]:
            self._unread += os.read(self._master, 4096).decode()
        return text in self._unread

    def expect(self, text):
        wait_until(lambda: self.has_shown(text), f"psql shows {text!r}")
        self._unread = self._unread.partition(text)[2]


@pytest.mark.parametrize(
    "typed, completion",
    [
        ("SELECT * FROM lo", "gs"),
        ("SELECT * FROM system.bloom", "_filters"),
        ("SELECT * FROM logs WHERE mes", "sage"),
        ("DROP VIEW er", "rors"),
        ("ALTER TABLE logs ALTER id TYPE uu", "id"),
        (r"\df has_tok", "en"),
        (r"\c winn", "ow"),
        ("SHOW statement_t", "imeout"),
        ("SET statement_t", "imeout"),
    ],
)
def test_tab_completes(twins, tmp_path, typed, completion):
    with Terminal(twins.winnow, tmp_path) as terminal:
        terminal.type(typed + "\t")
        terminal.expect(typed.split()[-1] + completion)


def test_ctrl_c_ends_the_statement_and_not_the_session(twins, tmp_path):
    with Terminal(twins.winnow, tmp_path) as terminal:
        terminal.type("SELECT pg_sleep(3600);\n")
        with twins.winnow.connect() as observer:
            sleepers = "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT pg_sleep%'"
            wait_until(lambda: observer.execute(sleepers).fetchall(), "the statement runs")

        def has_cancelled():
            terminal.process.send_signal(signal.SIGINT)
            return terminal.has_shown("ERROR:  canceling statement due to user request")

        wait_until(has_cancelled, "the statement is cancelled")
        terminal.type("SELECT 111 * 111;\n")
        terminal.expect("12321")
