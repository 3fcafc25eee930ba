"""The programs of a cluster beside Winnow, on loopback, each in a folder of its own."""

import json
import os
import random
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import botocore.config
import botocore.exceptions
import botocore.session
from conftest import HOST, wait_until
from gateway import Gateway
from memory_s3 import BUCKET, KEY_ID, REGION, SECRET, MemoryS3

# Where `./run test cluster` has installed SeaweedFS and PySpark. Without it, S3 is a mock.
REAL_PARTS = os.environ.get("WINNOW_TEST_CLUSTER_PARTS")
POSTGRES_PROGRAMS = Path("/usr/lib/postgresql/15/bin")


def free_ports(count):
    """Below those that the kernel hands out, so that one stays free while its program restarts."""
    ports = set()
    while len(ports) < count:
        port = random.SystemRandom().randrange(10_000, 30_000)
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) != 0:
                ports.add(port)
    return list(ports)


class Postgres:
    PASSWORD = "catalog-hush"

    def __init__(self):
        # PostgreSQL refuses to run as root, and its user cannot enter pytest's folders.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="winnow-catalog-"))
        (self._folder / "password").write_text(self.PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        [self.port] = free_ports(1)
        self.url = f"postgresql://winnow:{self.PASSWORD}@{HOST}:{self.port}/postgres"
        login = ["-A", "scram-sha-256", "-U", "winnow", "--pwfile", "password"]
        self._run("initdb", "--locale=C.UTF-8", "--no-sync", *login)
        self.start()

    def _run(self, program, *arguments):
        command = [POSTGRES_PROGRAMS / program, "-D", "data", *arguments]
        options = {"user": self._user, "cwd": self._folder, "stdout": subprocess.DEVNULL}
        subprocess.run(command, check=True, **options)

    def start(self):
        # The tests end its processes and not the machine, so what the kernel has is safe.
        options = f"-k '' -h {HOST} -p {self.port} -c fsync=off"
        self._run("pg_ctl", "start", "-o", options, "-l", "log")

    def crash(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self._folder)


def connect_to_s3(port):
    config = botocore.config.Config(
        s3={"addressing_style": "path"}, proxies={}, retries={"total_max_attempts": 1}
    )
    return botocore.session.Session().create_client(
        "s3",
        REGION,
        endpoint_url=f"http://{HOST}:{port}",
        aws_access_key_id=KEY_ID,
        aws_secret_access_key=SECRET,
        config=config,
    )


class MockStore:
    def __init__(self):
        self.memory = MemoryS3()
        self._gateway = Gateway(self.memory.answer)
        self.port = self._gateway.server_port

    def start(self):
        self._gateway.mend()

    def crash(self):
        self._gateway.meddle = lambda *_: None

    def remove(self):
        self._gateway.stop()


class SeaweedFs:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="winnow-bucket-"))
        key = {"accessKey": KEY_ID, "secretKey": SECRET}
        identity = {"name": "winnow", "credentials": [key], "actions": ["Admin"]}
        (self._folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        services = ["s3", "master", "volume", "filer"]
        names = [f"{service}.port{kind}" for service in services for kind in ["", ".grpc"]]
        self._ports = dict(zip(names, free_ports(len(names))))
        self.port = self._ports["s3.port"]
        self.start()

    def start(self):
        command = [f"{REAL_PARTS}/bin/weed", "server", "-dir=.", f"-ip={HOST}", f"-ip.bind={HOST}"]
        command += ["-s3", "-s3.config=s3.json", "-volume.max=0", "-master.volumeSizeLimitMB=1024"]
        command += [f"-{name}={port}" for name, port in self._ports.items()]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        wait_until(self._takes_objects, "SeaweedFS is ready")

    def _takes_objects(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        client = connect_to_s3(self.port)
        try:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket=BUCKET)
            return client.put_object(Bucket=BUCKET, Key="ready", Body=bytes(100_000))
        except (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError):
            return False

    def crash(self):
        self._process.kill()
        self._process.wait()

    def remove(self):
        self.crash()
        shutil.rmtree(self._folder)
