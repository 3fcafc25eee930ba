"""The fixture `cluster`: a new prefix and a new schema, on which a test starts its servers.

Tests import it as well as name it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import contextlib
import itertools
import signal
import uuid

import psycopg
import pytest
from conftest import HOST, Server, run_winnow
from gateway import Gateway, forward_to
from memory_s3 import BUCKET, KEY_ID, SECRET
from parts import REAL_PARTS, MockStore, Postgres, SeaweedFs, connect_to_s3

SHORT_LEASE = {"catalog.lease": "2s"}


class Cluster:
    def __init__(self, folder, postgres, store):
        self.postgres, self.store = postgres, store
        self.name = "test" + uuid.uuid4().hex
        self.settings = {
            "s3.bucket": BUCKET,
            "s3.prefix": self.name,
            "s3.endpoint": f"http://{HOST}:{store.port}",
            "s3.access_key_id": KEY_ID,
            "s3.secret_access_key": SECRET,
            "catalog.url": postgres.url,
            "catalog.schema": self.name,
        }
        self.s3 = connect_to_s3(store.port)
        self._folder = folder
        self._numbers = itertools.count(100)
        self._servers = []
        self._gateways = []

    def start(self, settings=None, environment=None):
        """A setting whose value is None is left out."""
        folder = self._folder / f"server{next(self._numbers)}"
        server = Server(folder, self._with(settings), environment=environment)
        self._servers.append(server)
        return server.start()

    def run(self, *arguments, settings=None):
        """A command of the binary, with the cluster's settings."""
        return run_winnow(*arguments, *self.flags(settings))

    def flags(self, settings=None):
        return [f"--set={name}={value}" for name, value in self._with(settings).items()]

    def _with(self, settings):
        return {k: v for k, v in {**self.settings, **(settings or {})}.items() if v is not None}

    def gateway(self, tls=None):
        """Another way to the store, and the setting that takes it."""
        answer = forward_to(self.store.port) if REAL_PARTS else self.store.memory.answer
        gateway = Gateway(answer, tls)
        self._gateways.append(gateway)
        scheme = "https" if tls else "http"
        return gateway, {"s3.endpoint": f"{scheme}://{HOST}:{gateway.server_port}"}

    def paths(self):
        pages = self.s3.get_paginator("list_objects_v2").paginate(
            Bucket=BUCKET, Prefix=self.name + "/"
        )
        keys = [each["Key"] for page in pages for each in page.get("Contents", [])]
        return {key.removeprefix(self.name + "/") for key in keys}

    def partitions(self):
        """The ids of those that have an object."""
        return {int(path.split("/")[1]) for path in self.paths() if path.startswith("partitions/")}

    def read(self, path):
        return self.s3.get_object(Bucket=BUCKET, Key=f"{self.name}/{path}")["Body"].read()

    def write(self, path, content):
        self.s3.put_object(Bucket=BUCKET, Key=f"{self.name}/{path}", Body=content)

    def catalog(self, statement):
        options = f"-c search_path={self.name}"
        with psycopg.connect(self.postgres.url, options=options) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description is not None else None

    def assert_tidy(self):
        """Every file is sound and belongs to a table."""
        result = self.run("check", "--cluster")
        assert result.returncode == 0 and result.stdout.startswith("ok:"), result

    def stop(self):
        running = [server for server in self._servers if server.process]
        for gateway in self._gateways:
            gateway.mend()
        for server in running:
            server.process.send_signal(signal.SIGCONT)
            server.process.terminate()
        for server in running:
            server.wait_for_exit()
        for gateway in self._gateways:
            gateway.stop()


@contextlib.contextmanager
def paused(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def partitions_of(server):
    return {each for (each,) in server.sql("SELECT partition_id FROM system.partitions")}


@pytest.fixture(scope="session")
def postgres():
    running = Postgres()
    yield running
    running.remove()


@pytest.fixture(scope="session")
def store():
    running = SeaweedFs() if REAL_PARTS else MockStore()
    yield running
    running.remove()


@pytest.fixture
def cluster(tmp_path, postgres, store):
    made = Cluster(tmp_path, postgres, store)
    yield made
    made.stop()
