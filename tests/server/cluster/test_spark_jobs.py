"""Spark, as a standalone master with two workers, on two servers."""

import itertools
import json
import os
import subprocess
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import BINARY, HOST, ROOT, wait_until
from parts import REAL_PARTS, free_ports

pytest_plugins = ["clusters"]
pytestmark = pytest.mark.skipif(not REAL_PARTS, reason="it is part of `./run test cluster`")


@pytest.fixture(scope="module")
def submit(tmp_path_factory):
    """Gives submit(job, servers), which returns what the job printed."""
    folder = tmp_path_factory.mktemp("spark")
    [home] = Path(REAL_PARTS).glob("lib/python3.??/site-packages/pyspark")
    variables = {"SPARK_HOME": home, "SPARK_LOCAL_IP": HOST, "SPARK_LOCAL_DIRS": folder}
    variables["PYSPARK_PYTHON"] = f"{REAL_PARTS}/bin/python"
    options = {"env": {**os.environ, **variables, "PYTHONDONTWRITEBYTECODE": "1"}, "cwd": folder}
    port, page = free_ports(2)
    master = f"spark://{HOST}:{port}"

    def start(kind, *arguments):
        command = [home / "bin/spark-class", f"org.apache.spark.deploy.{kind}", "--host", HOST]
        with (folder / "log").open("ab") as log:
            return subprocess.Popen(
                [*command, *map(str, arguments)], stdout=log, stderr=log, **options
            )

    def count_workers():
        try:
            return json.load(urllib.request.urlopen(f"http://{HOST}:{page}/json/"))["aliveworkers"]
        except OSError:
            return None

    def run(job, servers):
        command = [home / "bin/spark-submit", "--master", master, "--executor-memory", "600m"]
        command += ["--conf", "spark.sql.shuffle.partitions=4", "--conf", "spark.ui.enabled=false"]
        command += ["--jars", "/usr/share/java/postgresql.jar"]
        command += ["--py-files", ROOT / "spark/winnow_spark.py", job]
        command += [f"{HOST}:{server.pg_port}" for server in servers]
        result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
        assert result.returncode == 0, result.stdout[-5000:] + result.stderr[-5000:]
        return result.stdout

    processes = [start("master.Master", "--port", port, "--webui-port", page)]
    try:
        wait_until(lambda: count_workers() == 0, "the master is up")
        for number, own_page in enumerate(free_ports(2)):
            room = ["--cores", 1, "--memory", "1g", "--work-dir", folder / str(number)]
            processes.append(start("worker.Worker", *room, "--webui-port", own_page, master))
        wait_until(lambda: count_workers() == 2, "the workers are up")
        yield run
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait()


TABLES = '''
    CREATE TABLE events AS SELECT g::bigint AS n, 'k' || g % 7 AS kind
        FROM generate_series(1, 50000) g;
    CREATE TABLE probes AS SELECT g::bigint AS n, 'id-' || g AS id,
        timestamptz '2026-01-01' + g * interval '1.5 s' AS ts FROM generate_series(1, 20000) g;
    CREATE TABLE keys AS SELECT * FROM probes WHERE n % 20 = 0;
    CREATE VIEW few AS SELECT * FROM keys WHERE n <= 100;
    CREATE TABLE "odd ""name""" AS SELECT n, id, ts, md5(id)::uuid AS u, inet '10.0.0.0' + n AS ip,
        jsonb_build_object('n', n) AS doc, nullif(n % 100, 0) / 8::float8 AS x FROM keys;
    CREATE TABLE copied AS SELECT * FROM "odd ""name""" WITH NO DATA'''


def test_a_job_reads_one_snapshot_and_shares_filters(cluster, submit):
    settings = {"merge.enabled": "true", "storage.max_partition_rows": 4000}
    servers = [cluster.start({**settings, "query_history_size": 100_000}) for _ in range(2)]
    servers[0].sql(TABLES)
    is_over = threading.Event()

    def keep_writing():
        for step, server in enumerate(itertools.cycle(servers)):
            server.sql(
                f"INSERT INTO events SELECT g, 'new' FROM generate_series({step}, {step + 99}) g"
            )
            server.sql(f"DELETE FROM events WHERE n = {step * 3 + 1000}")
            if step % 5 == 0:
                server.sql("OPTIMIZE events")
            if is_over.wait(0.2):
                return

    with ThreadPoolExecutor() as threads:
        writer = threads.submit(keep_writing)
        try:
            output = submit(Path(__file__).with_name("spark_checks.py"), servers)
        finally:
            is_over.set()
        writer.result()
    found = json.loads(output.partition("FOUND")[2].splitlines()[0])

    aggregates = found["aggregates"]
    assert aggregates["spark"] == aggregates["winnow"] and len(aggregates["spark"]) == 8
    assert aggregates["tasks"] == 6
    tasks = (
        "SELECT * FROM system.query_history WHERE query LIKE '%_partition_id IN%' AND query LIKE "
    )
    for server in servers:
        reads = server.sql(
            f"SELECT count(*), bool_and(query LIKE '%\"n\" > %') FROM ({tasks} '%events%') t"
        )
        assert reads[0][0] >= 3 and reads[0][1]

    for each in found["filters"]:
        assert each["bytes"][0] == each["bytes"][1] and len(each["bytes"][0]) == 2 * (
            16 + 9024 // 8
        )
        assert each["passed"][0] == each["passed"][1]
        assert set(range(20, 20001, 20)) <= set(each["passed"][0]) and len(each["passed"][0]) < 1500
    assert (found["one row"], found["view"]) == ([["77"]], 5)
    assert servers[1].sql("TABLE copied ORDER BY n") == servers[0].sql(
        'TABLE "odd ""name""" ORDER BY n'
    )


def test_the_example_job(cluster, submit):
    servers = [cluster.start({"storage.max_partition_rows": 10_000}) for _ in range(2)]
    generator = [Path(BINARY).parent / "bench/winnow_generate", "--rows", "100000", "--seed", "1"]
    assert servers[0].ingest("logs", subprocess.check_output(generator)).status == 200
    submit(ROOT / "spark/example_job.py", servers)
    expected = servers[0].sql(
        "SELECT service, count(*), sum(bytes)::bigint FROM logs "
        "WHERE trace_id IN (SELECT trace_id FROM logs WHERE status = 503) GROUP BY 1 ORDER BY 1"
    )
    assert servers[1].sql("TABLE failed_traces ORDER BY 1") == expected and len(expected) > 3
