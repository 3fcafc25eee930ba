"""Random tables and queries on Winnow and on PostgreSQL 15.

WINNOW_TEST_SEEDS=1000 runs that many seeds of 100 queries, and =17:18 only seed 17.
"""

import os
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from differential.oracle import Connection, running_postgres
from differential.queries import Generator
from differential.tables import make_table

QUERIES_PER_SEED = 100
SEEDS = range(*map(int, os.environ.get("WINNOW_TEST_SEEDS", "8").split(":")))
RULES = [
    "inline_subplans",
    "fold_constants",
    "push_filters",
    "order_joins",
    "extract_keys",
    "use_templates",
    "limit_sorts",
    "prune_columns",
]


@pytest.fixture(scope="module")
def oracle():
    with running_postgres() as dsn, closing(Connection(dsn)) as connection:
        yield connection


def draw_query(generator, oracle):
    """PostgreSQL has no plan for some full joins, and so no answer to compare with."""
    while True:
        query = generator.statement()
        expected = oracle.ask(query.sql, query.is_exact)
        if "FULL JOIN is only supported" not in expected.message:
            return query, expected


def find_difference(query, own, expected):
    if own.error or expected.error:
        # Where several rows fail in different ways, either engine may meet any of them first.
        both_in_data = query.is_exact and all(
            (each.error or "").startswith("22") for each in (own, expected)
        )
        return None if both_in_data else "an error"
    if own.columns != expected.columns:
        return "the columns"
    extra = Counter(own.rows) - Counter(expected.rows)
    missing = Counter(expected.rows) - Counter(own.rows)
    if extra or missing:
        return f"the rows: extra {extra.most_common(3)}, missing {missing.most_common(3)}"
    return "the order" if query.is_ordered and own.rows != expected.rows else None


@pytest.mark.parametrize("seed", SEEDS)
def test_random_queries_agree_with_postgres(seed, oracle, start_server):
    random = Random(seed)
    settings = {
        "storage.block_rows": random.choice([2, 16, 1024]),
        "partition_bloom.enabled": random.choice(["true", "true", "false"]),
        "threads": random.choice([1, 2, 4]),
    }
    zone = random.choice(["UTC", "UTC", "Europe/Berlin"])
    tables, scripts = zip(*(make_table(random, f"t{number}") for number in range(4)))
    setup = [f"SET TIME ZONE '{zone}'"] + [sql for script in scripts for sql in script]

    with closing(Connection(start_server(settings).dsn)) as winnow:
        oracle.run("SET client_min_messages = error; DROP TABLE IF EXISTS t0, t1, t2, t3")
        for sql in setup:
            oracle.run(sql)
            winnow.run(sql)

        generator = Generator(random, list(tables))
        failures = []
        answers_with_rows = 0
        for _ in range(QUERIES_PER_SEED):
            query, expected = draw_query(generator, oracle)
            disabled = random.choice(RULES + ["all"] + [""] * 16)
            batch_rows = random.choice([1, 3, 64, 2048, 2048])
            session = f"SET disabled_rules = '{disabled}'; SET batch_rows = {batch_rows}"
            winnow.run(session)
            own = winnow.ask(query.sql, query.is_exact)
            answers_with_rows += bool(expected.rows)
            if difference := find_difference(query, own, expected):
                failures.append(
                    f"{session};\n{query.sql};\nThey differ in {difference}\n"
                    f"Winnow: {own}\nPostgreSQL: {expected}"
                )

    if failures:
        print(*setup, sep=";\n", end=";\n")
        pytest.fail(f"Seed {seed}, {settings}\n\n" + "\n\n".join(failures), pytrace=False)
    assert answers_with_rows > 0
