"""The catalog's tables beside PostgreSQL's, under queries of the shapes that tools send."""

import pytest
from differential.oracle import Connection
from twins import running_twins

# What Winnow has for the types that it lacks.
STAND_INS = {
    "aclitem[]": "text[]",
    "anyarray": "text[]",
    "int2vector": "smallint[]",
    "pg_lsn": "text",
    "pg_node_tree": "text",
}

IN_SEARCH_PATH = """quote_ident(table_schema) IN (
    SELECT CASE WHEN trim(path[n]) <> '"$user"' THEN trim(path[n]) ELSE user END
    FROM string_to_array(current_setting('search_path'), ',') path,
         generate_series(array_lower(string_to_array(current_setting('search_path'), ','), 1),
                         array_upper(string_to_array(current_setting('search_path'), ','), 1)) n)"""

QUERIES = {
    "Grafana's version": "SELECT current_setting('server_version_num')::int / 10000 AS major",
    "Grafana's extension": "SELECT count(extversion) FROM pg_extension WHERE extname = 'timescale'",
    "Grafana's tables": f"""
        SELECT CASE WHEN {IN_SEARCH_PATH} THEN quote_ident(table_name)
                    ELSE quote_ident(table_schema) || '.' || quote_ident(table_name) END AS "table"
        FROM information_schema.tables
        WHERE quote_ident(table_schema) = 'public' OR table_name IN ('pg_class', 'schemata')
        ORDER BY CASE WHEN {IN_SEARCH_PATH} THEN 0 ELSE 1 END, 1""",
    "Grafana's columns": f"""
        SELECT quote_ident(column_name) AS "column", data_type AS "type"
        FROM information_schema.columns
        WHERE CASE WHEN array_length(parse_ident('"Odd Name"'), 1) = 2
                   THEN quote_ident(table_schema) = (parse_ident('"Odd Name"'))[1]
                   ELSE table_name = (parse_ident('"Odd Name"'))[1] AND {IN_SEARCH_PATH} END
        ORDER BY 1""",
    "Grafana's first table of metrics": f"""
        SELECT quote_ident(table_name), (
            SELECT quote_ident(column_name) FROM information_schema.columns c
            WHERE c.table_name = t.table_name AND udt_name IN ('timestamptz', 'timestamp')
            ORDER BY ordinal_position LIMIT 1) AS time_column
        FROM information_schema.tables t
        WHERE {IN_SEARCH_PATH} AND EXISTS (
            SELECT 1 FROM information_schema.columns c
            WHERE (c.table_schema, c.table_name) = (t.table_schema, t.table_name)
              AND udt_name = 'float8')""",
    "a browser's tables": """
        SELECT c.relname, c.relkind, c.relnatts, c.relpersistence, c.relreplident, c.relacl IS NULL,
               c.reloptions, d.description, pg_get_expr(c.relpartbound, c.oid),
               pg_catalog.pg_get_partkeydef(c.oid), pg_get_userbyid(c.relowner)
        FROM pg_catalog.pg_class c
        LEFT OUTER JOIN pg_catalog.pg_description d
          ON d.objoid = c.oid AND d.objsubid = 0 AND d.classoid = 'pg_class'::regclass
        WHERE c.relnamespace = 2200 AND c.relkind NOT IN ('i', 'I', 'c') ORDER BY 1""",
    "a browser's columns": """
        SELECT relname, attname, atttypid, attlen, attnum, atttypmod, attbyval, attalign,
               attstorage, attnotnull, atthasdef, attidentity, attgenerated, attcollation,
               pg_get_expr(adbin, adrelid, true), dep.objid
        FROM pg_attribute a JOIN pg_class c ON a.attrelid = c.oid
        LEFT JOIN pg_attrdef ad ON (a.attrelid, a.attnum) = (ad.adrelid, ad.adnum)
        LEFT JOIN pg_depend dep
          ON dep.refobjid = a.attrelid AND dep.deptype = 'i' AND dep.refobjsubid = a.attnum
        WHERE relnamespace = 'public'::regnamespace AND attnum > 0 AND NOT attisdropped
        ORDER BY relname, attnum""",
    "an analyst's fields": """
        SELECT c.table_name, c.column_name, c.udt_name, pk.column_name IS NOT NULL AS is_key,
               col_description(CAST(CAST(format('%I.%I', c.table_schema, c.table_name) AS regclass)
                                    AS oid), c.ordinal_position)
        FROM information_schema.columns c LEFT JOIN (
            SELECT tc.table_name, kc.column_name FROM information_schema.table_constraints tc
            JOIN information_schema.key_column_usage kc USING (constraint_name)
            WHERE tc.constraint_type = 'PRIMARY KEY') pk USING (table_name, column_name)
        WHERE c.table_schema !~ '^information_schema|pg_|system' ORDER BY 1, c.ordinal_position""",
    "an analyst's rights": """
        SELECT name, has_any_column_privilege(current_user, format('%I.%I', schema, name), 'select')
        FROM (SELECT schemaname AS schema, tablename AS name FROM pg_catalog.pg_tables
              UNION SELECT schemaname, viewname FROM pg_catalog.pg_views
              UNION SELECT schemaname, matviewname FROM pg_catalog.pg_matviews) t
        WHERE schema = 'public' AND has_schema_privilege(current_user, schema, 'usage')
        ORDER BY 1""",
    "columns": """
        SELECT * FROM information_schema.columns
        WHERE table_schema = 'public' AND table_name <> 'errors'
        ORDER BY table_name, ordinal_position""",
    "tables": """
        SELECT * FROM information_schema.tables t JOIN pg_tables ON tablename = table_name
        WHERE table_schema = 'public' ORDER BY table_name""",
    "what views read": """
        SELECT * FROM information_schema.view_table_usage
        NATURAL JOIN information_schema.view_column_usage
        WHERE view_schema = 'public' ORDER BY column_name""",
    "constraints": """
        SELECT table_name, constraint_type, check_clause FROM information_schema.table_constraints
        NATURAL JOIN information_schema.check_constraints WHERE table_schema = 'public'""",
    "grants": """
        SELECT * FROM information_schema.role_table_grants
        LEFT JOIN information_schema.column_privileges USING (table_name, privilege_type)
        WHERE table_name = 'Odd Name' ORDER BY privilege_type, column_name""",
    "time zones": """
        SELECT * FROM pg_timezone_names WHERE name IN ('UTC', 'Asia/Tokyo', 'Etc/GMT+5')
        UNION ALL SELECT '', * FROM pg_timezone_abbrevs WHERE abbrev IN ('CET', 'CEST', 'NST')
        ORDER BY 1, 2""",
    "keywords": "SELECT * FROM pg_get_keywords() ORDER BY word",
    "a function": """
        SELECT prokind, proretset, pronargs, prorettype::regtype, proargtypes, oid::regprocedure,
               pg_get_function_result(oid), pg_get_function_arguments(oid)
        FROM pg_proc WHERE proname IN ('split_part', 'bool_or', 'row_number', 'concat', 'pi')
          AND (pronargs > 0 OR proname <> 'concat') ORDER BY proname""",
}


@pytest.fixture(scope="module")
def connections(tmp_path_factory):
    with running_twins(tmp_path_factory.mktemp("winnow")) as twins:
        both = Connection(twins.winnow.dsn), Connection(twins.postgres.dsn)
        yield both
        for connection in both:
            connection.close()


def rows_of(connections, query):
    answers = [connection.ask(query) for connection in connections]
    assert not any(answer.error for answer in answers), [str(answer) for answer in answers]
    return [answer.rows for answer in answers]


@pytest.mark.parametrize("name", QUERIES)
def test_answers_as_postgres_does(connections, name):
    winnow, postgres = (connection.ask(QUERIES[name]) for connection in connections)
    assert postgres.rows, postgres
    assert winnow == postgres


def test_every_table_has_all_the_columns_of_postgres(connections):
    query = """
        SELECT table_schema || '.' || table_name, table_type, column_name, ordinal_position,
               format_type(coalesce(nullif(typbasetype, 0), atttypid), NULL)
        FROM information_schema.tables NATURAL JOIN information_schema.columns
        JOIN pg_attribute ON attrelid = format('%I.%I', table_schema, table_name)::regclass
                         AND attname = column_name
        JOIN pg_type ON pg_type.oid = atttypid
        WHERE table_schema IN ('pg_catalog', 'information_schema')
        ORDER BY 1, 4"""
    winnow, postgres = rows_of(connections, query)
    tables = {row[0] for row in winnow}
    assert len(tables) > 100
    assert winnow == [
        (*row[:-1], STAND_INS.get(row[-1], row[-1])) for row in postgres if row[0] in tables
    ]


def test_every_table_can_be_read(connections):
    winnow = connections[0]
    listing = "SELECT oid::regclass, relnatts FROM pg_class WHERE relnamespace <> 2200"
    for name, column_count in winnow.ask(listing).rows:
        answer = winnow.ask(f"SELECT * FROM {name}")
        assert not answer.error and len(answer.columns) == int(column_count), (name, str(answer))


@pytest.mark.parametrize(
    "query",
    [
        "SELECT oid, relname FROM pg_class WHERE relkind = 'r' AND relnamespace = 11",
        """SELECT oid, typname, typlen, typbyval, typtype, typcategory, typispreferred, typdelim,
                  typelem, typarray, typalign, typstorage, typcollation, format_type(oid, NULL)
           FROM pg_type WHERE oid <> 'cstring'::regtype""",
        """SELECT typname, typinput::text, typoutput::text, typreceive::text, typsend::text
           FROM pg_type JOIN pg_proc ON pg_proc.oid = typreceive WHERE typtype = 'b'""",
        "SELECT * FROM pg_timezone_abbrevs",
        "SELECT castsource, casttarget, castcontext FROM pg_cast",
        "SELECT oid, collname, collprovider, collcollate FROM pg_collation",
    ],
)
def test_built_in_objects_are_among_those_of_postgres(connections, query):
    winnow, postgres = rows_of(connections, query)
    assert winnow and set(winnow) - set(postgres) == set()


def test_oids_outlast_a_restart(server):
    server.sql("CREATE TABLE gone (id int); DROP TABLE gone; CREATE TABLE t (id int DEFAULT 1)")
    tables = "class", "attrdef", "roles", "proc", "namespace"
    query = " UNION ALL ".join(f"SELECT array_agg(oid ORDER BY oid) FROM pg_{t}" for t in tables)
    before = server.sql(query)
    assert server.restart().sql(query) == before


def test_an_open_query_on_the_catalog_keeps_no_table_from_being_erased(server):
    server.sql("CREATE TABLE t AS SELECT generate_series(1, 10) AS id")
    [(path,)] = server.sql("SELECT path FROM system.partitions")
    with server.connect() as connection:
        connection.execute("BEGIN")
        connection.execute("DECLARE c CURSOR FOR SELECT 't'::regclass, relname FROM pg_class")
        assert connection.execute("FETCH 1 FROM c").fetchone()[0] == "t"
        server.sql("DELETE FROM t")
        server.sql("VACUUM t")
        assert not (server.data_dir / path).exists()
        assert connection.execute("FETCH 1 FROM c").fetchone()[0] == "t"


def test_http_gives_the_catalogs_types_as_json(server):
    server.sql('CREATE TABLE "a""b" (id int)')
    query = """SELECT 23::oid, relname, relkind, oid::regclass, ARRAY[relname],
                      json_build_object('a', 1) FROM pg_class WHERE oid = $1::regclass"""
    assert server.query(query, ['"a""b"'])["rows"] == [
        [23, 'a"b', "r", '"a""b"', ['a"b'], {"a": 1}]
    ]
