"""Statements that run in the background, and waiting for what the server says of them."""

import contextlib

from conftest import wait_until
from wire import Wire, query

ENDLESS = "SELECT count(*) FROM generate_series(1, 1e15::bigint)"
ENDLESS_ROWS = "SELECT generate_series(1, 1e15::bigint), repeat('x', 100)"


def states(server):
    """Those of the statements but this one, in the order of their sessions."""
    statement = "SELECT state FROM system.queries WHERE pid <> pg_backend_pid() ORDER BY pid"
    return [state for (state,) in server.sql(statement)]


def wait_for_states(server, *expected):
    wait_until(lambda: states(server) == list(expected), f"the statements are {expected}")


@contextlib.contextmanager
def started(server, statement):
    """A Wire that has sent the statement, and has its session's `pid`."""
    with Wire(server) as wire:
        wire.log_in()
        wire.pid = int(wire.ask(query("SELECT pg_backend_pid()")).rows[0][0])
        wire.send(query(statement))
        yield wire


def cancel(server, wire):
    assert server.sql("SELECT pg_cancel_backend(%s)", [wire.pid]) == [(True,)]
    assert wire.read().error["C"] == "57014"


def exceeded(server, setting):
    return server.metric("winnow_limit_exceeded_total", setting=setting)
