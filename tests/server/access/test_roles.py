"""Every route and every kind of statement, against every role and against no login."""

import json
import re

import psycopg
import pytest
from conftest import ROOT
from users import account, bearer, connect_as, query_as

OWN = ["own", "own_*", "otel_logs"]
USERS = {
    "R": account("reader", "read"),
    "I": account("shipper", "ingest"),
    "A": account("admin", "admin"),
    "r": account("own_reader", "read", tables=OWN),
    "i": account("own_shipper", "ingest", tables=OWN),
    "a": account("own_admin", "admin", tables=OWN),
}
EVERYONE = "RIAria"
NO_LOGIN = "-"

SETUP = """
    CREATE TABLE own (id text, n int); INSERT INTO own VALUES ('key', 1), ('other', 2);
    CREATE TABLE secret (id text, hidden_column int); INSERT INTO secret VALUES ('key', 4711);
    CREATE VIEW own_view AS SELECT * FROM own;
    CREATE VIEW own_window AS SELECT * FROM secret;
    CREATE TABLE own_base (n int); CREATE VIEW secret_view AS SELECT * FROM own_base;
"""

# The users who may, by their letters above. All the others get 42501.
STATEMENTS = [
    ("SELECT 1", EVERYONE),
    ("SELECT * FROM own", "RAra"),
    ("SELECT * FROM public.secret", "RA"),
    ("TABLE secret", "RA"),
    ("SELECT * FROM own JOIN secret USING (id)", "RA"),
    ("SELECT (SELECT count(*) FROM secret) FROM own", "RA"),
    ("SELECT 1 FROM own WHERE false AND EXISTS (SELECT FROM secret)", "RA"),
    ("WITH own AS (SELECT * FROM secret) SELECT * FROM own", "RA"),
    ("WITH secret AS (SELECT 1) SELECT * FROM secret", EVERYONE),
    ("SELECT * FROM own_view", "RAra"),
    ("SELECT * FROM own_window", "RA"),
    ("SELECT * FROM secret_view", "RA"),
    ("EXPLAIN SELECT * FROM own", "RAra"),
    ("EXPLAIN ANALYZE SELECT * FROM secret", "RA"),
    ("EXPLAIN DELETE FROM own", "Aa"),
    ("EXPLAIN ANALYZE UPDATE secret SET id = ''", "A"),
    ("SELECT * FROM system.partitions", "RAra"),
    ("SELECT * FROM system.settings", "RAra"),
    ("SELECT * FROM system.queries, system.query_history", "RAra"),
    ("SELECT * FROM system.audit", "Aa"),
    ("INSERT INTO own VALUES ('new', 3)", "IAia"),
    ("INSERT INTO secret VALUES ('new', 3)", "IA"),
    ("INSERT INTO own SELECT * FROM own", "Aa"),
    ("INSERT INTO own VALUES ('new', (SELECT max(hidden_column) FROM secret))", "A"),
    ("UPDATE own SET n = 2", "Aa"),
    ("UPDATE own SET n = hidden_column FROM secret WHERE own.id = secret.id", "A"),
    ("DELETE FROM own WHERE id = 'new'", "Aa"),
    ("DELETE FROM secret WHERE id = 'new'", "A"),
    ("WITH gone AS (SELECT 1) DELETE FROM secret WHERE false", "A"),
    ("MERGE INTO own USING (SELECT 1) s ON false WHEN NOT MATCHED THEN DO NOTHING", "Aa"),
    ("MERGE INTO own USING secret ON false WHEN MATCHED THEN DELETE", "A"),
    ("CREATE TABLE IF NOT EXISTS own_new (n int)", "Aa"),
    ("CREATE TABLE IF NOT EXISTS new (n int)", "A"),
    ("CREATE TABLE IF NOT EXISTS own_copy AS TABLE own", "Aa"),
    ("CREATE TABLE own_leak AS TABLE secret", "A"),
    ("CREATE OR REPLACE VIEW own_other AS TABLE own", "Aa"),
    ("CREATE VIEW own_leaky AS TABLE secret", "A"),
    ("ALTER TABLE own ADD IF NOT EXISTS more int", "Aa"),
    ("ALTER TABLE secret SET (false_rate_pct = 1)", "A"),
    ("ALTER TABLE IF EXISTS own_absent RENAME TO elsewhere", "A"),
    ("TRUNCATE own", "Aa"),
    ("TRUNCATE own, secret", "A"),
    ("DROP TABLE IF EXISTS own_absent", "Aa"),
    ("DROP VIEW IF EXISTS absent", "A"),
    ("DROP TABLE own_base CASCADE", "A"),
    ("VACUUM own", "Aa"),
    ("VACUUM secret", "A"),
    ("VACUUM", "Aa"),
    ("OPTIMIZE secret", "A"),
    ("OPTIMIZE", "Aa"),
    ("SET statement_timeout = '1min'", EVERYONE),
    ("SET max_query_memory = '5GB'", "Aa"),
    ("SELECT set_config('idle_in_transaction_session_timeout', '0', false)", "Aa"),
    ("RESET ALL", EVERYONE),
    ("SHOW ALL", EVERYONE),
    ("SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY", EVERYONE),
    ("PREPARE p AS DELETE FROM own", "Aa"),
    ("DEALLOCATE ALL", EVERYONE),
    ("DISCARD ALL", EVERYONE),
    ("DECLARE c CURSOR WITH HOLD FOR TABLE secret", "RA"),
]
# What one request of HTTP cannot be.
SCRIPTS = [
    ("BEGIN; SAVEPOINT s; ROLLBACK TO s; RELEASE s; COMMIT; ROLLBACK", EVERYONE),
    ("PREPARE p AS TABLE own; EXECUTE p; EXPLAIN EXECUTE p", "RAra"),
    ("BEGIN; DECLARE c CURSOR FOR TABLE own; MOVE c; FETCH c; CLOSE c; END", "RAra"),
    ("COPY own TO STDOUT", "RAra"),
    ("COPY secret (id) TO STDOUT", "RA"),
    ("COPY (TABLE secret) TO STDOUT", "RA"),
    ("COPY own FROM STDIN", "IAia"),
    ("COPY secret FROM STDIN", "IA"),
]

OTLP = {"Content-Type": "application/json"}
ROW = '{"id": "sent"}\n'
ROUTES = [
    ("GET /health", None, EVERYONE + NO_LOGIN),
    ("HEAD /ready", None, EVERYONE + NO_LOGIN),
    ("GET /", None, EVERYONE + NO_LOGIN),
    ("GET /console/icon.svg", None, EVERYONE + NO_LOGIN),
    ("GET /metrics", None, "RAra"),
    ("POST /backup", "", "A"),
    ("POST /query", "SELECT 1", EVERYONE),
    ("GET /query?sql=TABLE+own", None, "RAra"),
    ("GET /query?sql=TABLE+secret", None, "RA"),
    ("POST /ingest/own", ROW, "IAia"),
    ("POST /ingest/own_made", ROW, "IAia"),
    ("POST /ingest/secret", ROW, "IA"),
    ("POST /ingest/secret?dry_run=true", ROW, "IA"),
    ("POST /ingest/made", ROW, "IA"),
    ("POST /ingest/own?replace=true", ROW, "Aa"),
    ("POST /ingest/secret?replace=true", ROW, "A"),
    ("POST /es/_bulk", '{"index": {"_index": "own-2025.03.04"}}\n' + ROW, "IAia"),
    ("PUT /es/_bulk", '{"index": {"_index": "secret"}}\n' + ROW, "IA"),
    ("POST /es/own/_bulk", '{"index": {}}\n' + ROW, "IAia"),
    ("POST /es/own/_bulk", '{"index": {"_index": "secret"}}\n' + ROW, "IA"),
    ("POST /es/secret/_bulk", '{"index": {}}\n' + ROW, "IA"),
    ("POST /v1/logs", "{}", "IAia"),
    ("POST /v1/traces", "{}", "IA"),
    ("GET /es", None, EVERYONE),
    ("GET /es/", None, EVERYONE),
    ("GET /es/_cat/health", None, EVERYONE),
    ("GET /es/_cluster/health", None, EVERYONE),
]


@pytest.fixture
def server(start_server):
    server = start_server({"users": json.dumps(list(USERS.values()))})
    with connect_as(server, "admin") as admin:
        admin.execute(SETUP)
    return server


def run_on_postgres(server, name, statement):
    """The SQLSTATE, or None."""
    with connect_as(server, name) as connection:
        try:
            if statement.startswith("COPY"):
                with connection.cursor().copy(statement) as copy:
                    list(copy) if "STDOUT" in statement else None
            else:
                connection.execute(statement)
        except psycopg.Error as error:
            return error.sqlstate


def run_on_http(server, name, statement):
    response = query_as(server, name, statement)
    assert response.status in (200, 403), response.text
    return None if response.status == 200 else response.error["code"]


@pytest.mark.parametrize(
    "run, table", [(run_on_postgres, STATEMENTS + SCRIPTS), (run_on_http, STATEMENTS)]
)
def test_each_statement_under_each_role(server, run, table):
    for statement, allowed in table:
        # Those who may not come first, so that they meet the tables as they were.
        for letter in sorted(USERS, key=lambda letter: letter in allowed):
            outcome = run(server, USERS[letter]["name"], statement)
            assert outcome == (None if letter in allowed else "42501"), (statement, letter)


def test_no_statement_runs_without_a_login(server):
    for statement, _ in STATEMENTS:
        assert server.post_query(statement).status == 401
    with pytest.raises(psycopg.OperationalError, match="no password supplied"):
        server.connect()


def test_each_route_under_each_role(server):
    for route, body, allowed in ROUTES:
        for letter in EVERYONE + NO_LOGIN:
            login = {} if letter == NO_LOGIN else bearer(USERS[letter]["name"])
            response = server.request(
                *route.split(), body, {**OTLP, **login} if "v1" in route else login
            )
            refusal = 401 if letter == NO_LOGIN else 403
            assert response.status == (200 if letter in allowed else refusal), (route, letter)


def test_the_tables_above_have_every_route_and_kind_of_statement():
    source = (ROOT / "server/http/routes.cpp").read_text()
    paths = re.findall(r'^    \{"(/[^"]*)"', source, re.M)
    tested = [route.split()[1].split("?")[0] for route, _, _ in ROUTES]
    assert len(paths) >= 13
    for path in paths:
        assert any(re.fullmatch(path.replace("*", ".+"), each) for each in tested), path

    grammar = (ROOT / "parser/Sql.g4").read_text()
    rules = re.findall(r"\w+", re.search(r"^statement\n(.*?);", grammar, re.M | re.S)[1])
    spelt = {"anyQuery": "select", "rowChange": "merge", "resetSetting": "reset"}
    text = " ".join(statement for statement, _ in STATEMENTS + SCRIPTS).lower()
    assert len(rules) >= 27
    for rule in rules:
        assert re.search(spelt.get(rule, re.sub("([A-Z])", r" .*\1", rule).lower()), text), rule


def test_a_load_that_is_turned_away_at_the_door_is_counted(server):
    server.ingest("own", ROW, bearer("nobody"))
    server.ingest("secret", ROW, bearer("own_shipper"))
    server.ingest("own", ROW, {**bearer("own_shipper"), "Content-Encoding": "br"})
    query_as(server, "nobody", "SELECT 1")
    page = server.request("GET", "/metrics", None, bearer("admin")).text
    counts = re.findall(
        r'^winnow_ingest_refused_requests_total\{code="(\w+)"\} ([1-9].*)', page, re.M
    )
    assert dict(counts) == {"28P01": "1", "42501": "1", "0A000": "1"}


def test_a_refused_request_changes_nothing(server):
    both = "".join(f'{{"index": {{"_index": "{table}"}}}}\n{ROW}' for table in ["own", "secret"])
    assert server.request("POST", "/es/_bulk", both, bearer("own_shipper")).status == 403
    assert query_as(server, "own_admin", "DROP TABLE own_base CASCADE").status == 403
    tables = query_as(server, "admin", "SELECT table_name, row_count FROM system.tables").json()
    assert tables["rows"] == [["own", 2], ["own_base", 0], ["secret", 1]]


def test_other_tables_show_nowhere(server):
    query_as(server, "admin", "DELETE FROM secret")
    query_as(server, "admin", "INSERT INTO secret VALUES ('key', 4711)")
    views = "tables columns partitions bloom_filters queries query_history audit".split()
    for statement in [f"SELECT * FROM system.{view}" for view in views] + [
        "SELECT * FROM find_id('key')",
        "SELECT * FROM own_secret",
    ]:
        assert 'secret"' not in query_as(server, "own_admin", statement).text.replace(
            "own_secret", ""
        )
    assert '"secret"' in query_as(server, "reader", "SELECT * FROM find_id('key')").text
    assert query_as(server, "shipper", "SELECT * FROM find_id('key')").json()["rows"] == []

    for name, sees_it in [("reader", True), ("own_reader", False)]:
        page = server.request("GET", "/metrics", None, bearer(name)).text
        assert 'table="own"' in page and ('table="secret"' in page) == sees_it


def test_a_refusal_does_not_tell_what_exists(server):
    for form in ["SELECT hidden_colum FROM {}", "INSERT INTO {} (x) VALUES (1)", "DROP TABLE {}"]:
        there, absent = (
            query_as(server, "own_admin", form.format(t)) for t in ["secret", "secreu"]
        )
        assert there.status == 403 and there.text == absent.text.replace("secreu", "secret")


def test_a_limited_vacuum_leaves_other_tables_alone(server):
    with connect_as(server, "admin") as admin:
        admin.execute(
            "INSERT INTO secret VALUES ('a', 1), ('b', 2); DELETE FROM secret WHERE id = 'a'"
        )
        admin.execute("DELETE FROM own WHERE n = 1")
        assert query_as(server, "own_admin", "VACUUM").status == 200
        left = admin.execute("SELECT table_name FROM system.tables WHERE deleted_rows > 0")
        assert left.fetchall() == [("secret",)]


def test_a_session_cannot_become_another_user(server):
    with connect_as(server, "reader") as reader:
        for statement in [
            "SET session_authorization = admin",
            "SET ROLE admin",
            "SET is_superuser = on",
        ]:
            with pytest.raises(psycopg.Error):
                reader.execute(statement)
        assert reader.execute("SELECT current_user").fetchall() == [("reader",)]
    with pytest.raises(psycopg.OperationalError, match="changing the session's user"):
        connect_as(server, "reader", options="-c session_authorization=admin")
    with pytest.raises(psycopg.OperationalError, match="raise max_query_memory"):
        connect_as(server, "reader", options="-c max_query_memory=1TB")
    path = "/query?session_authorization=admin"
    assert server.request("POST", path, "SELECT 1", bearer("reader")).status == 400
