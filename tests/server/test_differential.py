"""Random tables, queries and changes on Winnow and on PostgreSQL 15.

WINNOW_TEST_SEEDS=1000 runs that many seeds of 100 queries, and =17:18 only seed 17.
"""

import os
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from differential.changes import ChangeGenerator
from differential.forms import for_oracle
from differential.joins import JoinGenerator, make_keyed_table
from differential.oracle import Connection, running_postgres
from differential.queries import Generator, Query
from differential.tables import make_table

QUERIES_PER_SEED = 100
CHANGES_PER_SEED = 40
SEEDS = range(*map(int, os.environ.get("WINNOW_TEST_SEEDS", "8").split(":")))
RULES = [
    "inline_subplans",
    "fold_constants",
    "push_filters",
    "order_joins",
    "extract_keys",
    "use_templates",
    "limit_sorts",
    "read_members",
    "prune_columns",
    "place_runtime_filters",
]


@pytest.fixture(scope="module")
def oracle():
    with running_postgres() as dsn, closing(Connection(dsn)) as connection:
        yield connection


def draw_query(draw, oracle):
    """PostgreSQL has no plan for some full joins, and so no answer to compare with."""
    while True:
        query = draw()
        expected = oracle.ask(for_oracle(query.sql), query.is_exact)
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


def draw_settings(random):
    return {
        "storage.block_rows": random.choice([2, 16, 1024]),
        "partition_bloom.enabled": random.choice(["true", "true", "false"]),
        "threads": random.choice([1, 2, 4]),
    }


def set_up(statements, oracle, winnow):
    oracle.run("SET client_min_messages = error; DROP TABLE IF EXISTS t0, t1, t2, t3")
    for sql in statements:
        oracle.run(sql.replace(" NOT INDEXED", ""))
        winnow.run(sql)


def compare_engines(random, scripts, draw, oracle, start_server):
    """Makes the tables t0 to t3. Runs each query with runtime filters, without, and spilling."""
    settings = draw_settings(random)
    zone = random.choice(["UTC", "UTC", "Europe/Berlin"])
    setup = [f"SET TIME ZONE '{zone}'"] + [sql for script in scripts for sql in script]
    server = start_server(settings)

    with closing(Connection(server.dsn)) as winnow:
        set_up(setup, oracle, winnow)
        failures = []
        answers_with_rows = 0
        for _ in range(QUERIES_PER_SEED):
            query, expected = draw_query(draw, oracle)
            answers_with_rows += bool(expected.rows)
            disabled = random.choice(RULES + ["all"] + [""] * 16)
            batch_rows = random.choice([1, 3, 64, 2048, 2048])
            spilling = (random.choice(["on", "off"]), random.choice([1, 300, 5000]))
            for state, threshold in [("on", 0), ("off", 0), spilling]:
                session = (
                    f"SET disabled_rules = '{disabled}'; SET batch_rows = {batch_rows}; "
                    f"SET runtime_filter = {state}; SET spill_threshold = '{threshold}B'"
                )
                winnow.run(session)
                own = winnow.ask(query.sql, query.is_exact)
                if difference := find_difference(query, own, expected):
                    failures.append(
                        f"{session};\n{query.sql};\nThey differ in {difference}\n"
                        f"Winnow: {own}\nPostgreSQL: {expected}"
                    )

    if failures:
        print(*setup, sep=";\n", end=";\n")
        pytest.fail(f"{settings}\n\n" + "\n\n".join(failures), pytrace=False)
    assert answers_with_rows > 0 and server.metric("winnow_spilled_bytes_total") > 0
    return server


@pytest.mark.parametrize("seed", SEEDS)
def test_random_queries_agree_with_postgres(seed, oracle, start_server):
    random = Random(seed)
    tables, scripts = zip(*(make_table(random, f"t{number}") for number in range(4)))
    generator = Generator(random, list(tables))
    compare_engines(random, scripts, generator.statement, oracle, start_server)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_joins_agree_with_postgres(seed, oracle, start_server):
    random = Random(seed)
    sizes = [random.choice(choices) for choices in ([0, 1, 2], [3, 8], [20, 60], [150, 300])]
    tables, scripts = zip(
        *(make_keyed_table(random, f"t{number}", size) for number, size in enumerate(sizes))
    )
    generator = JoinGenerator(random, list(tables) + list(tables[1:]))

    def draw():
        relation = generator.join(random.randint(0, 2))
        return Query(relation.sql, relation.row_count)

    server = compare_engines(random, scripts, draw, oracle, start_server)
    assert server.metric("winnow_runtime_filter_blocks_pruned_total") > 0
    assert server.metric("winnow_runtime_filter_rows_pruned_total") > 0


def compare_after_changes(generator, table, oracle, winnow):
    """Changes the table, at times in a transaction. Returns how many statements changed a row."""
    random = generator.random
    statements = [generator.change(table) for _ in range(random.choice([1, 1, 1, 3]))]
    if len(statements) > 1:
        statements.insert(1, "SAVEPOINT s")
        statements.insert(3, random.choice(["RELEASE s", "ROLLBACK TO s"]))
        statements = ["BEGIN", *statements, random.choice(["COMMIT", "COMMIT", "ROLLBACK"])]
    statements.append(f"SELECT * FROM {table.name}")

    effective = 0
    for sql in statements:
        expected = oracle.ask(for_oracle(sql), is_exact=False)
        if "FULL JOIN is only supported" in expected.message:
            winnow.ask("SELECT no_such_column")
            continue
        print(sql, end=";\n")
        own = winnow.ask(sql, is_exact=False)
        assert (own.error, own.tag) == (expected.error, expected.tag), f"{own}\n{expected}"
        assert own.error or not find_difference(Query(sql, 0), own, expected)
        effective += sql in statements[:-1] and (own.tag or "0")[-1] in "123456789"
    table.row_count = len(expected.rows)
    return effective


@pytest.mark.parametrize("seed", SEEDS)
def test_random_changes_merges_and_restarts_agree_with_postgres(seed, oracle, start_server):
    random = Random(seed)
    tables, scripts = zip(*(make_table(random, f"t{number}") for number in range(4)))
    generator = ChangeGenerator(random, list(tables))
    server = start_server({**draw_settings(random), "merge.enabled": "true"})
    winnow = Connection(server.dsn)
    setup = ["SET TIME ZONE 'UTC'"] + [sql for script in scripts for sql in script]
    print(*setup, sep=";\n", end=";\n")
    set_up(setup, oracle, winnow)

    effective = 0
    for _ in range(CHANGES_PER_SEED):
        table = random.choice(tables)
        winnow.run(f"SET spill_threshold = '{random.choice([0, 0, 300])}B'")
        effective += compare_after_changes(generator, table, oracle, winnow)

        if generator.chance(0.2):
            winnow.run(f"{random.choice(['OPTIMIZE', 'VACUUM'])} {table.name}")
        if generator.chance(0.1):
            winnow.close()
            random.choice([server.stop, server.kill])()
            winnow = Connection(server.restart(draw_settings(random)).dsn)

        query, expected = draw_query(generator.statement, oracle)
        own = winnow.ask(query.sql, query.is_exact)
        assert not find_difference(query, own, expected), f"{query.sql}\n{own}\n{expected}"
    winnow.close()
    assert effective > 0
