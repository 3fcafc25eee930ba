"""Clients that change a table at random, each with a model of what it has committed."""

import os
from random import Random

SEED = int(os.environ.get("WINNOW_TEST_SEEDS", "1").split(":")[0])
TABLE = "CREATE TABLE t (ts timestamptz, owner int, id int, version int)"


class Writer:
    """Changes only its own rows, which share partitions with those of the others."""

    def __init__(self, owner):
        self.owner = owner
        self.random = Random(f"{SEED} {owner}")
        self.rows = {}  # From id to version, as acknowledged.
        self.rows_if_landed = {}  # The same, after the statement that has had no answer.
        self.next_id = 100
        self.acknowledged = 0

    def run(self, connection):
        while True:
            self.step(connection)

    def step(self, connection):
        rows = self.rows_if_landed = dict(self.rows)
        changes = [self.insert, self.insert, self.delete, self.update, self.upsert]
        count = self.random.choice([1, 1, 1, 2])
        sql = "; ".join(change(rows) for change in self.random.choices(changes, k=count))
        connection.execute(sql)
        self.rows = rows
        self.acknowledged += 1

    def new_ids(self):
        first = self.next_id
        self.next_id += self.random.choice([1, 1, 5, 40, 700])
        return range(first, self.next_id)

    def some_rows(self, rows):
        divisor = self.random.choice([2, 3, 17, 101])
        remainder = self.random.randrange(divisor)
        ids = [id for id in rows if id % divisor == remainder]
        return ids, f"owner = {self.owner} AND id % {divisor} = {remainder}"

    def insert(self, rows):
        ids = self.new_ids()
        rows.update(dict.fromkeys(ids, 0))
        return f"""INSERT INTO t SELECT to_timestamp(n * 37 % 1001), {self.owner}, n, 0
            FROM generate_series({ids[0]}, {ids[-1]}) n"""

    def delete(self, rows):
        ids, condition = self.some_rows(rows)
        for id in ids:
            del rows[id]
        return f"DELETE FROM t WHERE {condition}"

    def update(self, rows):
        ids, condition = self.some_rows(rows)
        rows.update({id: rows[id] + 1 for id in ids})
        return f"UPDATE t SET version = version + 1 WHERE {condition}"

    def upsert(self, rows):
        new = self.new_ids()
        ids = range(new[0] - 20, new.stop)
        rows.update({id: rows.get(id, 0) + 1 for id in ids})
        return f"""MERGE INTO t USING generate_series({ids[0]}, {ids[-1]}) n
            ON owner = {self.owner} AND id = n
            WHEN MATCHED THEN UPDATE SET version = version + 1
            WHEN NOT MATCHED THEN INSERT VALUES (now(), {self.owner}, n, 1)"""

    def rows_on(self, server):
        return server.sql("SELECT id, version FROM t WHERE owner = %s ORDER BY id", [self.owner])

    def compare(self, server):
        found = self.rows_on(server)
        assert found in (sorted(self.rows.items()), sorted(self.rows_if_landed.items()))
        self.rows = self.rows_if_landed = dict(found)
