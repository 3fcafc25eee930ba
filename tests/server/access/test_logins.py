"""Passwords and tokens, on both ports."""

import json
import struct

import psycopg
import psycopg2
import pytest
from conftest import HOST, run_winnow
from users import (
    account,
    basic,
    bearer,
    connect_as,
    password_of,
    password_verifier,
    query_as,
    reload,
    start_with_file,
    token_of,
)
from wire import Wire, message, query, startup, string

ADA = account("ada", "admin")
BOB = account("bob", "read")


@pytest.fixture
def server(start_server, tmp_path):
    return start_with_file(start_server, tmp_path, users=[ADA, BOB], log_level="debug")


def who(server, headers):
    response = server.request("POST", "/query", "SELECT current_user", headers)
    return response.json()["rows"][0][0] if response.status == 200 else response.status


def test_a_password_opens_the_postgres_port(server):
    with connect_as(server, "bob") as bob:
        assert bob.execute("SELECT current_user").fetchall() == [("bob",)]
        assert bob.info.parameter_status("is_superuser") == "off"
    psycopg2.connect(server.dsn, user="ada", password=password_of("ada")).close()

    for name, password in [("bob", password_of("ada")), ("eve", "x"), ("bob", token_of("bob"))]:
        with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
            connect_as(server, name, password=password)


def test_http_takes_a_token_or_a_password(server):
    assert who(server, bearer("bob")) == "bob"
    assert who(server, {"Authorization": "bearer  " + token_of("ada")}) == "ada"
    assert who(server, basic("bob", token_of("bob"))) == "bob"
    for _ in range(2):
        assert who(server, basic("ada", password_of("ada"))) == "ada"

    for headers in [
        basic("ada", password_of("bob")),
        basic("ada", token_of("bob")),
        basic("ada", ""),
        basic("ada", ADA["password"]),
        basic("", ""),
        basic("eve", password_of("ada")),
        {"Authorization": "Bearer " + ADA["token"]},
        {"Authorization": "Bearer"},
        {"Authorization": "Basic !"},
        {"Authorization": "Digest x"},
    ]:
        assert who(server, headers) == 401, headers
    refusal = server.post_query("SELECT 1")
    assert refusal.headers["WWW-Authenticate"].startswith("Basic")
    page = server.request("GET", "/metrics", None, bearer("bob")).text
    assert "\nwinnow_login_failures_total 11\n" in page


def first_sasl_message(text, mechanism="SCRAM-SHA-256"):
    return message("p", string(mechanism) + struct.pack("!i", len(text)) + text)


def test_a_stranger_is_challenged_like_a_user(server):
    def challenge(name):
        with Wire(server) as wire:
            wire.ask(startup(user=name), until="R")
            (body,) = wire.ask(first_sasl_message(b"n,,n=,r=abc"), until="R").bodies("R")
        return body.split(b",", 1)[1]

    assert challenge("eve") == challenge("eve") != challenge("mallory")
    assert len(challenge("eve")) == len(challenge("ada"))


def test_nothing_but_the_exchange_gets_past_the_login(server):
    proof = b",p=" + b"A" * 43 + b"="
    for messages in [
        [query("SELECT 1")],
        [message("p", string(password_of("ada")))],
        [first_sasl_message(b"n,,n=,r=abc", "SCRAM-SHA-256-PLUS")],
        [first_sasl_message(b"p=tls-server-end-point,,n=,r=abc")],
        [first_sasl_message(b"n,a=bob,n=,r=abc")],
        [first_sasl_message(b"n,,n=,r=")],
        [first_sasl_message(b"n,,n=,r=abc"), query("SELECT 1")],
        [first_sasl_message(b"n,,n=,r=abc"), message("p", b"c=biws,r=abc" + proof)],
        [first_sasl_message(b"n,,n=,r=abc"), message("p", b"")],
    ]:
        with Wire(server) as wire:
            answer = wire.ask(startup(user="ada"), *messages)
        assert answer.kinds.strip("R") == "E" and answer.error["S"] == "FATAL"
        assert struct.pack("!i", 0) not in answer.bodies("R")


def test_the_commands_make_entries_that_work(start_server):
    # The ligature and the soft hyphen change under SASLprep, which libpq applies.
    password = "\ufb01ne pass\u00adword: \u00e9"
    made = [run_winnow("passwd", stdin=password + "\r\n").stdout.strip() for _ in range(2)]
    token, verifier = run_winnow("token").stdout.split()
    assert made[0] != made[1] and token not in run_winnow("token").stdout
    users = [{"name": "ada", "role": "admin", "password": made[0], "token": verifier}]
    server = start_server(environment={"WINNOW_USERS": json.dumps(users)})

    connect_as(server, "ada", password=password).close()
    assert who(server, basic("ada", password)) == "ada"
    ask = ["sql", "SELECT current_user", "--url", server.url]
    assert "ada" in run_winnow(*ask, environment={"WINNOW_TOKEN": token}).stdout
    refused = run_winnow(*ask)
    assert refused.returncode == 1 and "WINNOW_TOKEN" in refused.stderr
    assert run_winnow("passwd", stdin="\n").returncode == 1


@pytest.mark.parametrize(
    "users, reason",
    [
        ("[{name: a, role: read, password: hunter2}]", "`winnow passwd`"),
        ("[{name: a, role: read, token: hunter2}]", "`winnow token`"),
        ("[{name: a, role: read, password hunter2}]", "a key other than"),
        ("[{name: a, role: hunter2}]", "read, ingest or admin"),
        ("[{name: a, password: hunter2}]", "a name and a role"),
        ("[{name: a, role: read}]", "a password or a token"),
        ("[{name: a, role: read, token: hunter2, tables: logs}]", "must be a list"),
        ("[{name: a, role: read, token: hunter2, tables: }]", "must be a list"),
        ("[{name: a, role: read, role: admin, token: hunter2}]", "given twice"),
        ("[{name: a, role: read, token: x}, {name: a, role: read, token: hunter2}]", "is taken"),
        ("[{name: a, role: read, token: hunter2}, {name: b, role: read, token: hunter2}]", "same"),
        ("{name: a, password: hunter2}", "YAML list"),
        ("[hunter2", "YAML list"),
        ("", "YAML list"),
    ],
)
def test_a_bad_entry_stops_start_up_and_is_not_quoted(tmp_path, users, reason):
    result = run_winnow("serve", "--data-dir", tmp_path / "data", "--set", f"users={users}")
    assert result.returncode == 1 and reason in result.stderr and "hunter2" not in result.stderr


def test_no_secret_is_in_the_log_a_view_or_an_error(server):
    said = [server.request("POST", "/query", "SELECT 1", basic(password_of("ada"), "ada")).text]
    said.append(server.request("POST", "/query", "", basic("ada", token_of("bob"))).text)
    with pytest.raises(psycopg.OperationalError):
        connect_as(server, password_of("ada"), password="ada")
    for statement in ["TABLE system.settings", "SHOW users", "TABLE system.query_history"]:
        said.append(query_as(server, "ada", statement).text)
    said += [server.request("GET", "/metrics", None, bearer("ada")).text, server.log]

    everything = "\n".join(said)
    assert "2 configured" in everything and 'failed, as user "ada"' in everything
    for secret in ["pass-phrase", "token-of", ADA["password"][-20:], ADA["token"][-20:]]:
        assert secret not in everything


def test_a_reload_reaches_open_connections(server):
    with connect_as(server, "ada") as ada, connect_as(server, "bob") as bob:
        assert who(server, basic("ada", password_of("ada"))) == "ada"
        ada.execute("CREATE TABLE t (n int)")
        ada.execute("PREPARE wipe AS DELETE FROM t; SET max_query_memory = '1TB'")
        ada.execute("DECLARE c CURSOR WITH HOLD FOR TABLE t")
        demoted = {**ADA, "role": "read", "password": password_verifier("new")}
        assert reload(server, users=[demoted])

        assert ada.execute("SHOW max_query_memory").fetchall() == [("4GB",)]
        assert ada.execute("SELECT name FROM pg_cursors").fetchall() == []
        for statement in [
            "EXECUTE wipe",
            "EXPLAIN ANALYZE EXECUTE wipe",
            "SET max_query_memory = '1TB'",
        ]:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                ada.execute(statement)
        with pytest.raises(psycopg.OperationalError, match="login has lapsed"):
            bob.execute("SELECT 1")
    assert who(server, basic("ada", password_of("ada"))) == who(server, bearer("bob")) == 401
    assert who(server, basic("ada", "new")) == "ada"


def test_the_first_users_shut_out_those_who_never_logged_in(start_server, tmp_path):
    server = start_with_file(start_server, tmp_path)
    with connect_as(server, "ada", password="unchecked") as early:
        assert reload(server, users=[ADA])
        with pytest.raises(psycopg.OperationalError, match="login has lapsed"):
            early.execute("SELECT 1")


def test_a_reload_cannot_remove_the_last_user(start_server, tmp_path):
    server = start_with_file(start_server, tmp_path, listen="0.0.0.0", users=[ADA])
    assert "in the clear" in server.log
    for each in [server, start_with_file(start_server, tmp_path, users=[ADA])]:
        assert not reload(each, listen=HOST)
        assert each.post_query("SELECT 1").status == 401


def test_a_load_is_its_users(server):
    query_as(server, "ada", "CREATE TABLE t (n int, who text DEFAULT current_user)")
    server.ingest("t", "n\n1\n", bearer("ada"))
    assert query_as(server, "ada", "TABLE t").json()["rows"] == [[1, "ada"]]


def test_a_foreign_page_cannot_use_a_password_that_the_browser_knows(server):
    login = {**basic("ada", password_of("ada")), "Host": "logs.example:8477"}
    for own in [{}, {"Origin": "https://logs.example:8477", "Sec-Fetch-Site": "same-origin"}]:
        assert who(server, {**login, **own}) == "ada"
    for foreign in [
        {"Origin": "http://other.example"},
        {"Origin": "http://logs.example:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert who(server, {**login, **foreign}) == 403
        assert server.request("POST", "/ingest/t", "n\n1\n", {**login, **foreign}).status == 403
    rebound = {"Host": "rebound.example:8477", "Origin": "http://rebound.example:8477"}
    assert who(server, rebound) == 401
