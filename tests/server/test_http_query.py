"""/query, and what all routes share."""

import socket
import subprocess

import pytest
from conftest import HOST, PATIENCE_SECONDS

JSON = {"Content-Type": "application/json; charset=utf-8"}
AWKWARD = 'a,"b"\t\\\n\x1b é'
OUTCOMES = ["pruned_by_range", "pruned_by_bloom", "pruned_by_index", "not_needed", "read"]


@pytest.fixture
def server(start_server):
    server = start_server()
    server.query("CREATE TABLE t (id text, n bigint)")
    server.query("INSERT INTO t VALUES ('a', 9007199254740993), ('b', 9007199254740992)")
    return server


def exchange(server, data):
    """Sends bytes, and returns all that comes back before the server closes."""
    with socket.create_connection((HOST, server.http_port), PATIENCE_SECONDS) as connection:
        connection.sendall(data)
        with connection.makefile("rb") as reader:
            return reader.read()


def test_an_answer_has_columns_rows_and_statistics(server):
    answer = server.query("SELECT n FROM t WHERE id = 'a'")
    assert answer["columns"] == [{"name": "n", "type": "bigint"}]
    assert answer["rows"] == [[2**53 + 1]]

    statistics = answer["statistics"]
    assert statistics.pop("partitions_total") == 1
    assert [statistics.pop(f"partitions_{outcome}") for outcome in OUTCOMES] == [0, 0, 0, 0, 1]
    assert statistics.pop("rows_pruned_by_runtime_filter") == 0
    counts = {"blocks_read", "rows_read", "index_bytes_read", "data_bytes_read"}
    counts |= {"spilled_bytes", "elapsed_ms"}
    assert statistics.keys() == counts


def test_a_command_answers_in_json_whatever_the_format(server):
    answer = server.query("INSERT INTO t VALUES ('c', 1), ('d', 2)", format="csv")
    assert (answer["command"], answer["rows_affected"]) == ("INSERT", 2)
    assert answer["statistics"]["partitions_total"] == 0
    assert server.query("DROP TABLE IF EXISTS absent")["notices"][0]["severity"] == "NOTICE"


def test_each_type_has_its_json_form(server):
    sql = """SELECT true, 1.50, 0.25::float8, 'NaN'::float8, NULL::int, '10.0.0.1'::inet,
             '2024-01-02 03:04:05+00'::timestamptz, ARRAY[1, NULL], ARRAY['a"b']"""
    row = '[true,1.50,0.25,"NaN",null,"10.0.0.1","2024-01-02 12:04:05+09",[1,null],["a\\"b"]]'
    assert f'"rows":[{row}]' in server.post_query(sql, TimeZone="Asia/Tokyo").text


def test_text_stays_text_in_every_format(server):
    def answer(result_format):
        sql = 'SELECT $1::text AS "x,""y", \'\' AS empty, NULL::text AS nothing'
        return server.post_query(sql, [AWKWARD], format=result_format)

    assert answer("json").json()["rows"] == [[AWKWARD, "", None]]
    assert answer("ndjson").json() == {'x,"y': AWKWARD, "empty": "", "nothing": None}
    assert answer("csv").text == '"x,""y",empty,nothing\n"a,""b""\t\\\n\x1b é","",\n'
    assert answer("tsv").text == 'x,"y\tempty\tnothing\na,"b"\\t\\\\\\n\x1b é\t\t\\N\n'
    assert answer("csv").headers["Content-Type"] == "text/csv; charset=utf-8"


def test_parameters_are_exact_and_arrays_are_arrays(server):
    for sql, parameters, rows in [
        ("SELECT id FROM t WHERE n = $1", [2**53 + 1], [["a"]]),
        ("SELECT id FROM t WHERE n = $1", [str(2**53)], [["b"]]),
        ("SELECT id FROM t WHERE n = ANY($1)", [[1, None, 2**53 + 1]], [["a"]]),
        ("SELECT n FROM t WHERE id = ANY($1)", [["b", "c,d"]], [[2**53]]),
        ("SELECT n FROM t WHERE id = ANY($1)", [[]], []),
        ("SELECT id FROM t ORDER BY id LIMIT $1", [1], [["a"]]),
        ("SELECT $1, $2, $3, $4", [10**30, 0.5, True, None], [[10**30, 0.5, True, None]]),
        ("SELECT $1", [["x", None]], [[["x", None]]]),
        ("SELECT $1", [{'"': [10**30, None, {}]}], [[{'"': [10**30, None, {}]}]]),
        ("SELECT '[\"x\"]'::jsonb = $1", [["x"]], [[True]]),
    ]:
        assert server.query(sql, parameters)["rows"] == rows, (sql, parameters)


def test_bad_json_requests_are_refused(server):
    for body, code in [
        ('{"sql": "SELECT 1"', "22P02"),
        ('{"sql": "SELECT 1"} {}', "22P02"),
        ('{"sql": "SELECT $1", "params": [nul]}', "22P02"),
        ('{"sql": "SELECT $1", "params": [01]}', "22P02"),
        ('{"sql": "SELECT 1", "params": ' + "[" * 10_000 + "]" * 10_000 + "}", "22P02"),
        ('{"sql": 1}', "22023"),
        ('{"sql": "SELECT 1", "parameters": []}', "22023"),
        ('{"sql": "SELECT $1"}', "42P02"),
        ('{"sql": "SELECT $1, $2", "params": [1]}', "42P02"),
        ('{"sql": "SELECT $1", "params": [[[1]]]}', "0A000"),
        ('{"sql": "SELECT $1", "params": ["\\u0000"]}', "22021"),
        ('{"sql": "SELECT 1 FROM t WHERE n = $1", "params": ["one"]}', "22P02"),
        ('{"sql": "SELECT 1 FROM t WHERE id = $1", "params": [["a"]]}', "42883"),
    ]:
        response = server.request("POST", "/query", body, JSON)
        assert (response.status, response.error["code"]) == (400, code), body[:80]


def test_an_error_has_a_code_a_message_and_a_position(server):
    response = server.post_query("SELECT nope FROM t")
    assert (response.status, response.error["code"], response.error["position"]) == (
        400,
        "42703",
        8,
    )
    assert "nope" in response.error["message"]


def test_a_request_is_one_statement_and_its_own_session(server):
    assert server.post_query("").error["code"] == "42601"
    assert server.post_query("DROP TABLE t; SELECT 1").error["code"] == "42601"
    assert server.post_query("BEGIN").error["code"] == "0A000"

    connection = server.http_connection()
    for sql in ["SET TimeZone = 'Asia/Tokyo'", "SELECT nope", "SHOW TimeZone"]:
        connection.request("POST", "/query?format=csv", sql)
        response = connection.getresponse()
        body = response.read()
        assert not response.will_close
    connection.close()
    assert body.splitlines()[1] == b"UTC"


def test_get_only_reads(server):
    assert server.request("GET", "/query", sql="SELECT 1 + count(*) FROM t").json()["rows"] == [[3]]
    for sql in ["DROP TABLE t", "INSERT INTO t VALUES ('c', 1)", "CREATE TABLE u (n int)"]:
        response = server.request("GET", "/query", sql=sql)
        assert (response.status, response.error["code"]) == (403, "25006")


def test_url_parameters_are_settings(server):
    response = server.post_query("SELECT pg_sleep(3600)", statement_timeout="20ms")
    assert (response.status, response.error["code"]) == (504, "57014")
    shown = server.query("SHOW partition_bloom_pruning", partition_bloom_pruning="off")
    assert shown["rows"] == [["off"]]
    assert server.post_query("SELECT 1", no_such_setting=1).error["code"] == "42704"
    assert server.post_query("SELECT 1", format="xml").error["code"] == "22023"


def test_a_body_past_the_limit_is_refused(server):
    assert server.post_query("SELECT 1" + " " * 2**24).status == 413


def test_routes_and_methods(server):
    for path in ["/health", "/ready"]:
        assert server.request("GET", path).json() == {"status": "ok"}
    assert server.request("HEAD", "/health").status == 200
    assert server.request("GET", "/elsewhere").status == 404
    assert server.request("POST", "/ingest/").status == 404
    assert server.request("GET", "/query?sql=%zz").status == 400

    response = server.request("PUT", "/query", "SELECT 1")
    assert (response.status, response.headers["Allow"]) == (405, "POST, GET")


def test_a_foreign_host_or_origin_is_refused(server):
    for headers in [
        {"Host": "example.com"},
        {"Host": f"127.0.0.1.example.com:{server.http_port}"},
        {"Host": "localhost:1@example.com"},
        {"Origin": "http://example.com"},
        {"Origin": f"http://{HOST}:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]:
        for path in ["/query", "/ingest/t"]:
            assert server.request("POST", path, "DROP TABLE t", headers).status == 403, headers

    for headers in [{"Host": "LOCALHOST"}, {"Host": "[::1]:80"}, {"Origin": server.url}]:
        assert server.request("POST", "/query", "SELECT * FROM t", headers).status == 200, headers


def test_pipelined_requests_are_answered_in_order(server):
    template = "GET /query?format=csv&sql=SELECT+{}+AS+n HTTP/1.1\r\nHost: localhost\r\n{}\r\n"
    requests = template.format(1, "") + template.format(2, "Connection: close\r\n")
    _, first, second = exchange(server, requests.encode()).split(b"HTTP/1.1 200 OK")
    assert first.endswith(b"\r\n\r\nn\n1\n") and second.endswith(b"\r\n\r\nn\n2\n")


def test_what_is_not_http_gets_an_error_and_is_closed(server):
    start = b"POST /query HTTP/1.1\r\nHost: localhost\r\n"
    for data in [
        b"\x16\x03\x01 not HTTP\r\n\r\n",
        start + b"Padding: " + b"x" * 100_000,
        start + b"Content-Length: -1\r\n\r\n",
        start + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
        start + b"Transfer-Encoding: gzip\r\n\r\n",
        start + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n",
    ]:
        assert exchange(server, data).startswith(b"HTTP/1.1 400 "), data[:80]


def test_curl_needs_no_options(server):
    command = ["curl", "-sS", "--noproxy", "*", f"{server.url}/query?format=csv"]
    for version in ["--http1.0", "--http1.1"]:
        printed = subprocess.check_output([*command, version, "-d", "SELECT 1 + 1 AS n"])
        assert printed == b"n\n2\n"
