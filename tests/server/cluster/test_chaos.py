"""Three servers under inserts, deletes, updates and merges, while every part fails in turn.

WINNOW_TEST_ROUNDS sets how often each does, and WINNOW_TEST_SEED the choices.
"""

import itertools
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
from clusters import SHORT_LEASE, paused
from conftest import wait_until
from parts import REAL_PARTS

pytest_plugins = ["clusters"]

ROUNDS = int(os.environ.get("WINNOW_TEST_ROUNDS", 3 if REAL_PARTS else 1))
SEED = int(os.environ.get("WINNOW_TEST_SEED", 1))
ROWS_PER_KEY = 5
# After these, nothing has changed. After a broken connection or 08007, something may have.
REFUSALS = {"40001", "53000", "57P03"}


class Client:
    """Changes keys of its own, on any server, and knows what each may be by now.

    A key's state is its rows' version, or None if it has no rows.
    """

    def __init__(self, number, servers):
        self.acknowledged = 0
        self._number, self._servers = number, servers
        self._random = random.Random(f"{SEED} {number}")
        self._keys = itertools.count()
        self._possible = {}
        self._settled = set()  # No statement on these can still be under way.

    def _attempt(self, statement):
        """Returns the cursor, or whether the statement may have had an effect all the same."""
        try:
            connection = self._random.choice(self._servers).connect(connect_timeout=2)
        except psycopg.OperationalError:
            return False
        try:
            with connection:
                return connection.execute(statement)
        except psycopg.Error as error:
            assert error.sqlstate in REFUSALS | {None, "08007"}, f"{statement}: {error}"
            return error.sqlstate not in REFUSALS

    def _change(self, key, statement, state):
        outcome = self._attempt(statement)
        if outcome is True:
            self._possible[key].add(state)
            self._settled.discard(key)
        elif outcome:
            assert outcome.rowcount == ROWS_PER_KEY, statement
            self._possible[key] = {state}
            self.acknowledged += 1

    def step(self):
        live = sorted(key for key in self._settled if self._possible[key] != {None})
        choice = self._random.random()
        if choice < 0.4 or not live:
            key = next(self._keys)
            self._possible[key] = {None}
            self._settled.add(key)
            rows = f"SELECT {self._number}, {key}, g, 0 FROM generate_series(1, {ROWS_PER_KEY}) g"
            return self._change(key, f"INSERT INTO t {rows}", 0)

        key = self._random.choice(live)
        [version] = self._possible[key]
        where = f"WHERE client = {self._number} AND key = {key}"
        if choice < 0.55:
            self._change(key, f"DELETE FROM t {where}", None)
        elif choice < 0.7:
            self._change(key, f"UPDATE t SET version = version + 1 {where}", version + 1)
        else:
            self.check()

    def check(self):
        """Returns whether it was answered."""
        cursor = self._attempt(
            "SELECT key, min(version), max(version), count(*), count(DISTINCT part) "
            f"FROM t WHERE client = {self._number} GROUP BY key"
        )
        if isinstance(cursor, bool):
            return False
        found = {}
        for key, version, greatest, rows, parts in cursor.fetchall():
            assert (version, rows, parts) == (greatest, ROWS_PER_KEY, ROWS_PER_KEY), key
            found[key] = version
        assert found.keys() <= self._possible.keys()
        for key, possible in self._possible.items():
            assert found.get(key) in possible, (self._number, key)
        return True

    def tend(self):
        self._attempt(self._random.choice(["OPTIMIZE t", "VACUUM t"]))
        time.sleep(0.3)


def test_no_acknowledged_change_is_lost_doubled_or_revived(cluster):
    servers = [cluster.start({**SHORT_LEASE, "merge.enabled": "true"}) for _ in range(3)]
    servers[0].sql("CREATE TABLE t (client int, key int, part int, version int)")
    clients = [Client(number, servers) for number in range(5)]
    chance, is_over = random.Random(SEED), threading.Event()

    def keep_on(work):
        while not is_over.is_set():
            work()

    def kill(server):
        server.kill()
        time.sleep(chance.random())
        server.start()

    def pause(server, seconds):
        with paused(server):
            time.sleep(seconds)

    def restart(part):
        part.crash()
        time.sleep(chance.uniform(0, 3))
        part.start()

    faults = [(restart, cluster.postgres), (restart, cluster.store)]
    for server in servers:
        faults += [(kill, server), (pause, server, 0.5), (pause, server, 3.5)]

    def count():
        return sum(client.acknowledged for client in clients)

    with ThreadPoolExecutor(len(clients) + 1) as threads:
        jobs = [client.step for client in clients] + [Client(-1, servers).tend]
        running = [threads.submit(keep_on, job) for job in jobs]
        try:
            for _ in range(ROUNDS):
                for fault, *arguments in chance.sample(faults, len(faults)):
                    enough = count() + 15
                    wait_until(
                        lambda: count() >= enough or any(each.done() for each in running),
                        "the cluster takes changes again",
                    )
                    fault(*arguments)
        finally:
            is_over.set()
        for each in running:
            each.result()

    print(f"acknowledged changes: {count()}")
    for client in clients:
        wait_until(client.check, "the cluster answers")
    rows = servers[0].sql("SELECT * FROM t ORDER BY 1, 2, 3")
    for server in servers:
        assert server.sql("SELECT * FROM t ORDER BY 1, 2, 3") == rows
        server.stop()
    fresh = cluster.start()
    fresh.sql("VACUUM")
    assert fresh.sql("SELECT * FROM t ORDER BY 1, 2, 3") == rows
    cluster.assert_tidy()
