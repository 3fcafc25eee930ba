"""kill -9 under load, against a model of what was acknowledged.

WINNOW_TEST_ROUNDS=200 kills that many times. The seed fixes the statements and the pauses.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import psycopg
from conftest import run_winnow
from writers import SEED, TABLE, Writer

ROUNDS = int(os.environ.get("WINNOW_TEST_ROUNDS", 10))


def tend(connection):
    while True:
        connection.execute("OPTIMIZE t")
        connection.execute("VACUUM t")
        time.sleep(0.05)


def until_killed(connection, work):
    try:
        work(connection)
    except psycopg.OperationalError as error:
        assert error.sqlstate is None, error
    finally:
        connection.close()


def test_kill_9_loses_revives_and_duplicates_nothing(start_server):
    server = start_server({"merge.enabled": "true", "storage.block_rows": 64})
    server.sql(TABLE)
    writers = [Writer(owner) for owner in range(4)]
    random = Random(SEED)

    for round in range(ROUNDS):
        # In odd rounds the merges are the server's own.
        works = [writer.run for writer in writers] + [tend] * (round % 2 == 0)
        connections = [server.connect() for _ in works]
        with ThreadPoolExecutor(len(works)) as pool:
            outcomes = pool.map(until_killed, connections, works)
            time.sleep(random.uniform(0.02, 0.6))
            server.kill()
            list(outcomes)

        check = run_winnow("check", server.data_dir)
        assert check.returncode == 0, f"round {round}: {check.stdout}{check.stderr}"
        server.start()
        for writer in writers:
            writer.compare(server)

    acknowledged = sum(writer.acknowledged for writer in writers)
    print(f"{acknowledged} statements were acknowledged in {ROUNDS} rounds")
    assert acknowledged > 0
