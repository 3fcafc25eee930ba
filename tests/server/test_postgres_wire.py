"""PostgreSQL's protocol, message by message."""

import struct

import pytest
from conftest import wait_until
from wire import FLUSH, SYNC, VERSION_3, Wire
from wire import bind, close, describe, execute, message, packet, parse, query, startup

INT4, INT8, TEXT, VARCHAR, NUMERIC, INET, INT4_ARRAY = 23, 20, 25, 1043, 1700, 869, 1007


@pytest.fixture
def wire(server):
    """A connection to a server whose table t holds 1 to 5."""
    with Wire(server) as connection:
        connection.log_in()
        connection.ask(query("CREATE TABLE t (n int); INSERT INTO t VALUES (1),(2),(3),(4),(5)"))
        yield connection


def count(server):
    return server.sql("SELECT count(*) FROM t")[0][0]


def test_start_up_declines_encryption_and_reports_settings(server):
    with Wire(server) as wire:
        for code in (80877104, 80877103):
            wire.send(packet(struct.pack("!I", code)))
            assert wire.reader.read(1) == b"N"
        answer = wire.log_in(options=r"-c application_name=a\ b --TimeZone=Asia/Tokyo")

    assert answer.kinds.replace("S", "") == "RKZ"
    reported = dict(body.decode().split("\0")[:2] for body in answer.bodies("S"))
    assert reported["server_version"].startswith("15")
    expected = {
        "client_encoding": "UTF8",
        "integer_datetimes": "on",
        "standard_conforming_strings": "on",
        "session_authorization": "tester",
        "application_name": "a b",
        "TimeZone": "Asia/Tokyo",
    }
    assert expected.items() <= reported.items()


def test_a_newer_client_is_told_the_version(server):
    with Wire(server) as wire:
        answer = wire.log_in(version=VERSION_3 + 2, **{"_pq_.novelty": "on"})
    assert answer[0] == ("v", struct.pack("!II", VERSION_3, 1) + b"_pq_.novelty\0")
    assert answer.status == "I"


def test_a_bad_start_up_ends_the_connection(server):
    for first_packet, code in [
        (startup(user="u", database="other"), "3D000"),
        (startup(database="winnow"), "28000"),
        (startup(user="u", database="winnow", no_such_setting="1"), "42704"),
        (startup(user="u", database="winnow", options="-c statement_timeout=soon"), "22023"),
        (startup(user="u", database="winnow", options="verbose"), "42601"),
        (startup(version=4 << 16, user="u"), "0A000"),
        (b"GET / HTTP/1.1\r\n\r\n", "08P01"),
    ]:
        with Wire(server) as wire:
            answer = wire.ask(first_packet)
        assert (answer.error["S"], answer.error["C"], answer.kinds[-1]) == ("FATAL", code, "E")


def test_bad_framing_ends_the_connection(server):
    for data in [message("?"), b"Q\0\0\0\3", b"Q\x7f\xff\xff\xff"]:
        with Wire(server) as wire:
            wire.log_in()
            answer = wire.ask(data)
        assert (answer.kinds, answer.error["C"]) == ("E", "08P01")


def test_a_query_runs_its_statements_as_one_transaction(server, wire):
    answer = wire.ask(query("INSERT INTO t VALUES (6); SELECT max(n), NULL FROM t"))
    assert (answer.kinds, answer.tags) == ("CTDCZ", ["INSERT 0 1", "SELECT 1"])
    assert answer.rows == [[b"6", None]]

    answer = wire.ask(query("INSERT INTO t VALUES (7); SELECT 'é', nope FROM t; SELECT 1"))
    assert (answer.kinds, answer.status) == ("CEZ", "I")
    assert (answer.error["C"], answer.error["P"]) == ("42703", "39")
    assert count(server) == 6


def test_empty_queries(wire):
    assert wire.ask(query(" ; -- nothing")).kinds == "IZ"
    assert wire.ask(parse(""), bind(), describe("P"), execute(), SYNC).kinds == "12nIZ"
    assert wire.ask(SYNC).kinds == "Z"


def test_ready_for_query_follows_the_block(wire):
    assert wire.ask(query("BEGIN")).status == "T"
    assert wire.ask(query("SELECT nope")).status == "E"
    assert wire.ask(query("SELECT 1")).error["C"] == "25P02"
    answer = wire.ask(query("COMMIT"))
    assert (answer.tags, answer.status) == (["ROLLBACK"], "I")
    assert wire.ask(query("COMMIT")).kinds == "NCZ"


def test_a_changed_setting_is_reported_and_so_is_its_rollback(wire):
    answer = wire.ask(query("BEGIN; SET application_name = 'report'"))
    assert answer.bodies("S") == [b"application_name\0report\0"]
    assert wire.ask(query("ROLLBACK")).bodies("S") == [b"application_name\0\0"]


def test_describe_gives_inferred_types_and_keeps_declared_ones(wire):
    sql = "SELECT n FROM t WHERE n = $1 AND $2 = 'x' AND n = ANY($3)"
    answer = wire.ask(parse(sql, "s", [0, VARCHAR]), describe("S", "s"), SYNC)
    assert answer.kinds == "1tTZ"
    assert answer.bodies("t") == [struct.pack("!H3I", 3, INT4, VARCHAR, INT4_ARRAY)]

    answer = wire.ask(bind([b"2", b"x", b"{2,3}"], "s"), execute(), SYNC)
    assert answer.rows == [[b"2"]]


def test_each_column_and_parameter_has_its_own_format(wire):
    answer = wire.ask(
        parse("SELECT $1, $2", types=[INT8, INT8]),
        bind([b"7", struct.pack("!q", -8)], formats=[0, 1], result_formats=[1, 0]),
        execute(),
        SYNC,
    )
    assert answer.rows == [[struct.pack("!q", 7), b"-8"]]


def test_a_portal_is_read_in_runs_and_ends_with_its_block(wire):
    wire.ask(query("BEGIN"))
    opening = parse("SELECT n FROM t ORDER BY n"), bind(portal="p")
    assert wire.ask(*opening, execute("p", 2), SYNC).kinds == "12DDsZ"
    assert wire.ask(query("SELECT 1")).kinds == "TDCZ"
    assert wire.ask(execute("p", 2), SYNC).rows == [[b"3"], [b"4"]]
    assert wire.ask(execute("p", 2), execute("p"), SYNC).tags == ["SELECT 1", "SELECT 0"]

    answer = wire.ask(parse("COMMIT"), bind(), execute(), execute("p"), SYNC)
    assert (answer.tags, answer.error["C"]) == (["COMMIT"], "34000")


def test_sync_closes_portals_outside_a_block(wire):
    wire.ask(parse("SELECT n FROM t"), bind(portal="p"), execute("p", 1), SYNC)
    assert wire.ask(execute("p"), SYNC).error["C"] == "34000"


def test_a_command_runs_once_whatever_its_row_limit(server, wire):
    insert = parse("INSERT INTO t VALUES (6), (7)"), bind(), execute(limit=1)
    assert wire.ask(*insert, SYNC).tags == ["INSERT 0 2"]
    assert wire.ask(*insert, execute(), SYNC).error["C"] == "55000"
    assert count(server) == 7


def test_an_error_skips_to_sync_and_undoes_the_pipeline(server, wire):
    wire.send(parse("INSERT INTO t VALUES ($1)", "s"))
    for value in (b"6", b"six", b"7"):
        wire.send(bind([value], "s"), execute())
    wire.send(SYNC, bind([b"8"], "s"), execute(), SYNC)

    first, second = wire.read(), wire.read()
    assert (first.kinds, first.error["C"], second.kinds) == ("12CEZ", "22P02", "2CZ")
    assert server.sql("SELECT n FROM t WHERE n > 5") == [(8,)]


def test_flush_answers_without_committing(server, wire):
    messages = parse("INSERT INTO t VALUES (6)"), bind(), execute(), FLUSH
    assert wire.ask(*messages, until="C").kinds == "12C"
    assert count(server) == 5
    wire.ask(SYNC)
    assert count(server) == 6


def test_messages_may_arrive_a_byte_at_a_time(wire):
    for byte in parse("SELECT $1::text") + bind(["é".encode()]) + execute() + SYNC:
        wire.send(bytes([byte]))
    assert wire.read().rows == [["é".encode()]]


def test_named_statements_last_until_closed_or_deallocated(wire):
    wire.ask(*(parse("SELECT 1", name) for name in "abc"), SYNC)
    assert wire.ask(parse("SELECT 2", "a"), SYNC).error["C"] == "42P05"
    assert wire.ask(close("S", "a"), close("S", "a"), close("P", "p"), SYNC).kinds == "333Z"
    assert wire.ask(query("DEALLOCATE b")).tags == ["DEALLOCATE"]
    assert wire.ask(query("DEALLOCATE b")).error["C"] == "26000"
    assert wire.ask(bind(statement="c"), execute(), SYNC).rows == [[b"1"]]

    wire.ask(query("DEALLOCATE ALL"))
    for name in "abc":
        assert wire.ask(bind(statement=name), SYNC).error["C"] == "26000"


def test_a_statement_whose_columns_have_changed_is_refused(wire):
    wire.ask(parse("SELECT * FROM t", "all"), parse("SELECT n FROM t", "one"), SYNC)
    wire.ask(query("DROP TABLE t; CREATE TABLE t (n int, added text)"))
    assert wire.ask(bind(statement="all"), execute(), SYNC).error["C"] == "0A000"
    assert wire.ask(bind(statement="one"), execute(), SYNC).tags == ["SELECT 0"]


def test_a_bad_message_is_an_error_that_the_connection_survives(wire):
    def with_parameter(oid, value, format_code=1):
        return parse("SELECT $1", types=[oid]) + bind([value], formats=[format_code])

    for messages, code in [
        (parse("SELECT 1; SELECT 2"), "42601"),
        (parse(b"SELECT '\xff'"), "22021"),
        (parse("SELECT $1::int") + bind(), "08P01"),
        (parse("SELECT 1") + bind(result_formats=[0, 0]), "08P01"),
        (parse("SELECT 1") + bind(portal="p") + bind(portal="p"), "42P03"),
        (with_parameter(TEXT, b"\xc3(", 0), "22021"),
        (with_parameter(TEXT, b"a\0b"), "22021"),
        (with_parameter(TEXT, b"a", 2), "22023"),
        (with_parameter(INT4, bytes(5)), "22P03"),
        (with_parameter(INET, b"\2\x21\0\4abcd"), "22P03"),
        (with_parameter(NUMERIC, struct.pack("!5h", 1, 0, 0, 0, 10000)), "22P03"),
        (with_parameter(INT4_ARRAY, struct.pack("!3i", 0, 0, TEXT)), "42804"),
        (message("B", b"no terminator"), "08P01"),
        (message("E", b"\0\0"), "08P01"),
        (describe("X"), "08P01"),
    ]:
        assert wire.ask(messages, SYNC).error["C"] == code, messages
        assert wire.ask(query("SELECT 1")).rows == [[b"1"]]


def test_a_cancel_request_needs_the_secret(server):
    def cancel(key):
        with Wire(server) as other:
            assert other.ask(packet(struct.pack("!I", 80877102) + key)) == []

    with Wire(server) as wire:
        (key,) = wire.log_in().bodies("K")
        cancel(key)  # Nothing is running, so it must leave no trace.
        wire.send(query("SELECT pg_sleep(0.3)"))
        cancel(key[:-1] + bytes([key[-1] ^ 1]))
        assert wire.read().tags == ["SELECT 1"]


def test_a_disconnect_rolls_back_and_frees_the_connection(server):
    server.sql("CREATE TABLE t (n int)")
    with Wire(server) as wire:
        wire.log_in()
        wire.ask(query("BEGIN; INSERT INTO t VALUES (1)"))
        wire.ask(parse("SELECT n FROM t"), bind(portal="p"), execute("p", 1), SYNC)
        wire.send(query("COMMIT")[:-1])

    wait_until(lambda: server.metric("winnow_connections", protocol="postgres") == 0, "it closes")
    assert count(server) == 0
    assert server.metric("winnow_memory_charged_bytes") == 0
