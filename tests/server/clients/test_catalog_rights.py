"""What the catalog tells each user."""

import psycopg
import pytest
from users import account, connect_as, start_with_file

USERS = [
    account("ada", "admin"),
    account("bob", "read", tables=["open*"]),
    account("eve", "ingest"),
]


@pytest.fixture
def server(start_server, tmp_path):
    server = start_with_file(start_server, tmp_path, users=USERS)
    with connect_as(server, "ada") as ada:
        ada.execute("CREATE TABLE open (id int); CREATE TABLE hidden AS SELECT 1 AS secret")
        ada.execute("CREATE VIEW open_view AS SELECT secret AS id FROM hidden")
    return server


def ask(server, user, query):
    with connect_as(server, user) as connection:
        return connection.execute(query).fetchall()


def test_a_table_that_a_user_may_not_see_is_not_there(server):
    [(oid,)] = ask(server, "ada", "SELECT 'hidden'::regclass::oid")
    listing = "SELECT relname FROM pg_class WHERE relnamespace = 2200 ORDER BY 1"
    assert ask(server, "bob", listing) == [("open",), ("open_view",)]
    probes = f"""
        SELECT to_regclass('hidden'), {oid}::regclass::text, pg_table_size({oid}),
               pg_database_size('winnow'),
               (SELECT count(*) FROM pg_attribute WHERE attname = 'secret'),
               (SELECT count(*) FROM information_schema.view_column_usage)"""
    assert ask(server, "bob", probes) == [(None, str(oid), None, 0, 0, 0)]


def test_privileges_are_those_of_the_role(server):
    query = """
        SELECT has_table_privilege('open', 'select'), has_table_privilege('open', 'insert'),
               has_table_privilege('open', 'delete'), has_schema_privilege('public', 'create'),
               has_table_privilege('system.audit', 'select'), pg_has_role('ada', 'member')"""
    assert ask(server, "ada", query) == [(True,) * 6]
    assert ask(server, "bob", query) == [(True, False, False, False, False, False)]
    assert ask(server, "eve", query) == [(False, True, False, False, False, False)]


def test_only_a_superuser_learns_the_tables_of_others(server):
    access = "SELECT relacl FROM pg_class WHERE relname = 'open'"
    owner = "winnow=arwdDxt/winnow"
    assert ask(server, "ada", access) == [([owner, "bob=r/winnow", "eve=a/winnow"],)]
    assert ask(server, "eve", access) == [([owner, "eve=a/winnow"],)]

    inquiry = "SELECT has_table_privilege('bob', 'hidden', 'select')"
    assert ask(server, "ada", inquiry) == [(False,)]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        ask(server, "eve", inquiry)


def test_roles_are_listed_without_their_secrets(server):
    roles = "SELECT rolname, rolsuper, rolcanlogin FROM pg_roles ORDER BY 1"
    assert ask(server, "bob", roles) == [
        ("ada", True, True),
        ("bob", False, True),
        ("eve", False, True),
        ("winnow", True, False),
    ]
    tables = "pg_roles", "pg_user", "pg_shadow", "pg_authid", "pg_settings"
    shown = str([ask(server, "ada", f"TABLE {table}") for table in tables])
    assert not any(user[secret] in shown for user in USERS for secret in ("password", "token"))


def test_the_servers_settings_are_for_those_who_may_read_them(server):
    query = "SELECT name FROM pg_settings WHERE name IN ('data_dir', 'TimeZone') ORDER BY 1"
    assert ask(server, "bob", query) == [("TimeZone",), ("data_dir",)]
    assert ask(server, "eve", query) == [("TimeZone",)]
