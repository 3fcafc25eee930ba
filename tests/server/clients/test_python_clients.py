"""psycopg's and asyncpg's look-ups, SQLAlchemy and pandas.

$WINNOW_TEST_PYTHON names another Python, with its own SQLAlchemy, pandas and psycopg2.
"""

import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path

import asyncpg
import psycopg2.extras
import pytest
from psycopg.types import TypeInfo
from twins import run_client, running_twins

PYTHON = os.environ.get("WINNOW_TEST_PYTHON", sys.executable)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    with running_twins(tmp_path_factory.mktemp("winnow")) as running:
        yield running


def test_sqlalchemy_reflects_and_pandas_reads_and_writes(twins):
    def reflect(address):
        program = Path(__file__).with_name("reflect.py")
        result = run_client(PYTHON, "-B", program, address.url("postgresql+psycopg2"))
        return json.loads(result.stdout)

    found = twins.agree_on(reflect)
    assert found["inspect"]["tables"] == ["Odd Name", "kinds", "logs"]
    assert found["use_pandas"]["written"][1].count("\n") == 1 + 6


@pytest.mark.parametrize("name", ["uuid", "int8", "timestamp with time zone", "text[]", "hstore"])
def test_psycopg_looks_up_a_type(twins, name):
    def look_up(address):
        with address.connect() as connection:
            info = TypeInfo.fetch(connection, name)
            return info and (info.name, info.oid, info.array_oid, info.regtype, info.delimiter)

    assert (twins.agree_on(look_up) is None) == (name == "hstore")


@pytest.mark.parametrize("binary", [False, True])
def test_psycopg_reads_and_sends_the_catalogs_types(twins, binary):
    query = """
        SELECT oid, typname, typtype, ARRAY[typname], ARRAY[oid], oid::regtype, ARRAY[oid::regtype],
               '23 25'::oidvector, json_build_object('a', 1),
               information_schema._pg_expandarray('{7}'::int2[])
        FROM pg_type WHERE oid = %s::regtype AND typname = %s AND typtype = %s"""

    def read(address):
        with address.connect() as connection:
            return connection.execute(query, ["uuid", "uuid", "b"], binary=binary).fetchall()

    assert len(twins.agree_on(read)) == 1


def test_psycopg2_looks_up_types_and_sees_where_columns_come_from(twins):
    def describe(address):
        with contextlib.closing(psycopg2.connect(address.dsn)) as connection:
            casters = psycopg2.extras.register_json(connection, name="jsonb")
            cursor = connection.cursor()
            cursor.execute("SELECT * FROM logs, errors, (SELECT 1) one")
            columns = cursor.description
            cursor.execute("SELECT oid, relname FROM pg_class")
            names = dict(cursor.fetchall())
            return (
                [caster.values for caster in casters],
                psycopg2.extras.HstoreAdapter.get_oids(connection),
                [(*each, names.get(each.table_oid), each.table_column) for each in columns],
            )

    assert twins.agree_on(describe)[2][2][-2:] == ("logs", 4)


def test_asyncpg_looks_up_the_types_of_arrays(twins):
    async def fetch(address):
        connection = await asyncpg.connect(address.url("postgresql"))
        try:
            await connection.set_type_codec(
                "jsonb", encoder=json.dumps, decoder=json.loads, schema="pg_catalog"
            )
            query = "SELECT id, ARRAY[cost], $2::jsonb FROM logs WHERE id = ANY($1) ORDER BY id"
            return [tuple(row) for row in await connection.fetch(query, [1, 2], {"a": [1]})]
        finally:
            await connection.close()

    assert len(twins.agree_on(lambda address: asyncio.run(fetch(address)))) == 2
