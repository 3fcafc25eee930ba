"""A Winnow and a PostgreSQL 15 with the same tables, so that a client's answers can be compared."""

import contextlib
import difflib
import os
import pprint
import select
import socket
import socketserver
import subprocess
import threading
from dataclasses import dataclass

import psycopg
from conftest import HOST, PATIENCE_SECONDS, Server, environment_with
from differential.oracle import running_postgres

TABLES = """
CREATE TABLE logs (
  ts timestamptz NOT NULL DEFAULT now(), id bigint, dropped text, level varchar(8) DEFAULT 'info',
  message text, cost numeric(10, 2), tags text[]);
ALTER TABLE logs DROP COLUMN dropped;
INSERT INTO logs VALUES
  ('2026-01-01 00:00:00+00', 1, 'info', 'started', 1.50, '{a,b}'),
  ('2026-01-01 00:00:01.5+00', 2, 'error', 'é 日本', NULL, NULL),
  ('2026-01-02 00:00:00+00', 3, NULL, NULL, -7.25, '{}');
CREATE TABLE kinds (
  b boolean DEFAULT true, s smallint, i integer DEFAULT 7, r real, d double precision, n numeric,
  v varchar, y bytea, u uuid, a inet, c cidr, day date, t timestamp(3), tz timestamptz(0),
  span interval(2), j jsonb, numbers integer[], codes varchar(2)[]);
CREATE TABLE "Odd Name" ("select" integer, "Two Words" text);
CREATE VIEW errors AS SELECT ts, id, level, length(message) AS size FROM logs WHERE level = 'error';
"""


@dataclass(frozen=True)
class Address:
    port: int

    @property
    def dsn(self):
        return f"host={HOST} port={self.port} dbname=winnow user=winnow"

    def url(self, scheme):
        return f"{scheme}://winnow@{HOST}:{self.port}/winnow"

    def connect(self, **options):
        return psycopg.connect(self.dsn, autocommit=True, **options)


@dataclass(frozen=True)
class Twins:
    winnow: Address
    postgres: Address

    def agree_on(self, ask):
        """Returns `ask(address)`, which must be the same for both."""
        expected, found = ask(self.postgres), ask(self.winnow)
        lines = (pprint.pformat(answer).splitlines() for answer in (expected, found))
        assert found == expected, "\n".join(difflib.unified_diff(*lines, "PostgreSQL", "Winnow"))
        return expected


def run_client(*command, stdin=""):
    """Returns the CompletedProcess of a program that must succeed."""
    result = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=environment_with({"LC_ALL": "C.UTF-8", "TZ": "UTC"}),
        timeout=PATIENCE_SECONDS,
    )
    assert result.returncode == 0, result.stderr
    return result


@contextlib.contextmanager
def port_for(socket_path):
    """Yields a loopback port that leads to a Unix socket, which not every client can use."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with socket.socket(socket.AF_UNIX) as server, contextlib.suppress(ConnectionError):
                server.connect(socket_path)
                peers = {server: self.request, self.request: server}
                while data := (source := select.select(peers, [], [])[0][0]).recv(1 << 16):
                    peers[source].sendall(data)

    with socketserver.ThreadingTCPServer((HOST, 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()


@contextlib.contextmanager
def running_twins(folder):
    with contextlib.ExitStack() as stack:
        with psycopg.connect(stack.enter_context(running_postgres()), autocommit=True) as oracle:
            oracle.execute("CREATE ROLE winnow SUPERUSER CREATEDB CREATEROLE LOGIN")
            oracle.execute("CREATE DATABASE winnow OWNER winnow")
            socket_path = os.path.join(oracle.info.host, f".s.PGSQL.{oracle.info.port}")
        server = Server(folder).start()
        stack.callback(server.stop)

        twins = Twins(Address(server.pg_port), Address(stack.enter_context(port_for(socket_path))))
        for address in (twins.winnow, twins.postgres):
            with address.connect() as connection:
                connection.execute(TABLES)
        yield twins
