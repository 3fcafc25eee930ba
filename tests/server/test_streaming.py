"""Results that are larger than the sockets can hold."""

import http.client
import json

import pytest
from conftest import run_winnow, wait_until
from wire import Wire, query

ROWS = 20_000
PADDING = "x" * 2000
WIDE_QUERY = f"SELECT n, '{PADDING}' AS padding FROM t"
FAILS_AT_THE_END = f"SELECT 1 / (n - {ROWS - 1}), '{PADDING[:100]}' AS padding FROM t"


@pytest.fixture
def server(start_server):
    server = start_server({"drain_timeout": "100ms", "storage.max_partition_rows": 1000})
    assert server.ingest("t", "n\n" + "".join(f"{n}\n" for n in range(ROWS))).status == 200
    return server


def test_a_reader_that_pauses_holds_the_statement_and_nobody_else(server):
    with Wire(server) as wire:
        wire.log_in()
        first = wire.ask(query(WIDE_QUERY), until="D")
        assert server.sql("SELECT 1") == [(1,)]
        assert server.metric("winnow_statements_total") == 1

        rest = wire.read()
    assert rest.tags == [f"SELECT {ROWS}"]
    assert sorted(int(n) for n, _ in first.rows + rest.rows) == list(range(ROWS))


def test_a_reader_that_leaves_ends_its_statement(server):
    with Wire(server) as wire:
        wire.log_in()
        wire.ask(query(WIDE_QUERY), until="D")
    connection = server.http_connection()
    connection.request("POST", "/query", WIDE_QUERY)
    connection.getresponse().close()
    connection.close()

    wait_until(lambda: server.metric("winnow_connections") == 1, "only the scrape is connected")
    assert server.metric("winnow_statements_total") == 2
    assert server.metric("winnow_memory_charged_bytes") == 0


def test_a_reader_that_never_reads_does_not_outlast_the_drain(server):
    with Wire(server) as wire:
        wire.log_in()
        wire.ask(query(WIDE_QUERY), until="D")
        server.stop()
    assert "outlasted drain_timeout" in server.log


def test_an_export_leaves_the_block_cache_alone(start_server):
    server = start_server({"threads": 2})
    server.sql("CREATE TABLE big (n bigint NOT INDEXED)")
    server.sql("INSERT INTO big SELECT xxhash64(n) FROM generate_series(1, 800000) n")
    assert server.post_query("TABLE big", format="csv").body.count(b"\n") == 800_001

    # What is cached is still answered once the file is empty.
    for file in server.data_dir.glob("partitions/*/data.hdx"):
        file.write_bytes(b"")
    assert len(server.query("SELECT * FROM big LIMIT 5000")["rows"]) == 5000
    assert server.post_query("SELECT sum(n % 7) FROM big").error["code"] == "XX001"


def test_a_long_answer_over_http_is_chunked_and_whole(server):
    response = server.post_query(WIDE_QUERY)
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert sorted(n for n, _ in response.json()["rows"]) == list(range(ROWS))


def test_an_error_in_mid_stream_follows_the_rows_on_the_postgres_port(server):
    with Wire(server) as wire:
        wire.log_in()
        answer = wire.ask(query(FAILS_AT_THE_END))
    assert answer.kinds.startswith("TD") and answer.kinds.endswith("DEZ")
    assert answer.error["C"] == "22012"


def test_an_error_in_mid_stream_breaks_an_http_answer_off(server):
    for result_format in ["json", "ndjson", "csv", "tsv"]:
        with pytest.raises(http.client.IncompleteRead) as broken:
            server.post_query(FAILS_AT_THE_END, format=result_format)
        ending = json.loads(broken.value.partial.splitlines()[-1])
        assert ending["error"]["code"] == "22012"
        assert "statistics" not in ending


def test_a_client_that_reads_errors_in_the_body_gets_the_whole_of_it(server):
    answer = server.request("POST", "/query", FAILS_AT_THE_END, {"Prefer": "error-in-body"})
    body = json.loads(answer.body)
    assert answer.status == 200 and body["error"]["code"] == "22012"
    assert "statistics" not in body


def test_the_sql_command_fails_on_an_error_in_mid_stream(server):
    for result_format in ["table", "csv", "json"]:
        result = run_winnow("sql", FAILS_AT_THE_END, "--url", server.url, "--format", result_format)
        assert result.returncode == 1
        assert "division by zero (SQLSTATE 22012" in result.stderr
