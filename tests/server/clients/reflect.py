"""Prints what SQLAlchemy and pandas make of a database, as JSON: reflect.py URL.

It is a program so that any Python, with any version of the two, can run it.
"""

import json
import sys

import pandas
import sqlalchemy

PER_TABLE = """get_pk_constraint get_foreign_keys get_indexes get_unique_constraints
    get_check_constraints get_table_comment""".split()


def inspect(engine):
    inspector = sqlalchemy.inspect(engine)
    found = {
        "default schema": inspector.default_schema_name,
        "schemas": [name for name in inspector.get_schema_names() if name != "system"],
        "tables": sorted(inspector.get_table_names()),
        "views": inspector.get_view_names(schema="public"),
        "sequences": inspector.get_sequence_names(),
        "enums": inspector.get_enums(),
        "has": [inspector.has_table(name) for name in ("logs", "errors", "Odd Name", "absent")],
        "view is a query": inspector.get_view_definition("errors").split()[0],
    }
    for name in found["tables"] + found["views"]:
        found[name] = {method: getattr(inspector, method)(name) for method in PER_TABLE}
        found[name]["columns"] = inspector.get_columns(name)
    return found


def reflect(engine):
    metadata = sqlalchemy.MetaData()
    metadata.reflect(engine, views=True)
    logs = sqlalchemy.Table("logs", sqlalchemy.MetaData(), schema="public", autoload_with=engine)
    with engine.connect() as connection:
        rows = connection.execute(logs.select().where(logs.c.id < 3).order_by(logs.c.id))
        return {
            "rows": [[str(value) for value in row] for row in rows],
            "definitions": {
                name: str(sqlalchemy.schema.CreateTable(table).compile(engine))
                for name, table in metadata.tables.items()
            },
        }


def use_pandas(engine):
    def described(frame):
        return [frame.dtypes.astype(str).to_dict(), frame.to_csv()]

    frame = pandas.DataFrame(
        {
            "n": [1, 2, 3],
            "ratio": [0.5, None, -1e300],
            "Some Text": ["a", None, "é"],
            "ok": [True, False, True],
            "at": pandas.to_datetime(["2026-01-01", None, "1969-07-20"]),
            "zoned": pandas.to_datetime(["2026-01-01"] * 3, utc=True),
        }
    )
    frame.to_sql("frame", engine, index=False)
    frame.to_sql("frame", engine, index=False, if_exists="replace")
    frame.to_sql("frame", engine, index=False, if_exists="append", method="multi", chunksize=2)
    found = {
        "query": described(pandas.read_sql("SELECT * FROM logs ORDER BY id", engine)),
        "table": described(pandas.read_sql("logs", engine, index_col="id").sort_index()),
        "written": described(
            pandas.read_sql_table("frame", engine).sort_values("n", ignore_index=True)
        ),
    }
    sqlalchemy.Table("frame", sqlalchemy.MetaData()).drop(engine)
    return found


def main(url):
    engine = sqlalchemy.create_engine(url)
    steps = {step.__name__: step(engine) for step in (inspect, reflect, use_pandas)}
    json.dump(steps, sys.stdout, default=repr)


if __name__ == "__main__":
    main(sys.argv[1])
