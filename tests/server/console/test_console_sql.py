"""The console's editor, its results and their export."""

import csv
import io

from conftest import wait_until
from selenium.webdriver import Keys

pytest_plugins = ["browser"]


def read_csv(content, delimiter=","):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(
        csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    )


def test_values_are_shown_and_exported_exactly(server, page):
    cases = [
        ("9223372036854775807", "9223372036854775807"),
        ("-9007199254740993", "-9007199254740993"),
        ("0.10000000000000000000000000000000000010", "0.10000000000000000000000000000000000010"),
        ("-1e-7::float8", "-1e-07"),
        ("""'{"a]": [9007199254740993, 1.50]}'::jsonb""", '{"a]": [9007199254740993, 1.50]}'),
        ("""'"7"'::jsonb""", '"7"'),
        ("ARRAY[9007199254740993, NULL]", "[9007199254740993,null]"),
        (r"""'żółć 😀 "],[\'""", 'żółć 😀 "],[\\'),
        ("'null'", "null"),
        ("false", "false"),
    ]
    page.open(server, "#sql")
    page.run_sql("SELECT " + ", ".join(f"{sql} AS same" for sql, _ in cases))
    expected = [text for _, text in cases]
    assert page.rows() == [expected]
    assert read_csv(page.download("Export CSV", "result.csv")) == [["same"] * len(cases), expected]


def test_null_and_the_empty_text_look_like_nothing_else(server, page):
    page.open(server, "#sql")
    page.run_sql("SELECT NULL::text AS a, '' AS b, 'NULL' AS c, 'empty' AS d")
    assert page.texts("td:has(.absent)") == page.texts("td:not(:has(*))") == ["NULL", "empty"]
    assert page.download("Export CSV", "result.csv").endswith(b'\r\n,"","NULL","empty"\r\n')


def test_the_export_holds_no_formula(server, page):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "  =1", "＝1", '=A("a","b")', "\tx"]
    inner = {"a;=1;": "a;'=1;", "a\n =1": "a\n' =1", 'a\t"+1': "a\t'\"+1", "\r=1": "'\r'=1"}
    harmless = ["-5", "-0.25", "a=b", 'a",=1', "a;b=1"]
    server.sql('CREATE TABLE t (n int, "=name" text)')
    for n, text in enumerate([*formulas, *inner, *harmless], 1):
        server.sql("INSERT INTO t VALUES (%s, %s)", [n, text])

    page.open(server, "#sql")
    page.run_sql("SELECT * FROM t ORDER BY n")
    content = page.download("Export CSV", "result.csv")
    header, *rows = read_csv(content)
    assert header == ["n", "'=name"]
    guarded = [f"'{text}" for text in formulas]
    assert [text for _, text in rows] == [*guarded, *inner.values(), *harmless]
    for delimiter in ";\t":
        cells = [cell.strip(' "') for row in read_csv(content, delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@＝"))] == []


def test_the_export_keeps_a_row_that_is_only_a_null(server, page):
    page.open(server, "#sql")
    page.run_sql("VALUES (-1), (NULL), (2)")
    assert page.download("Export CSV", "result.csv").endswith(b'\r\n-1\r\n""\r\n2\r\n')


def test_controls_and_markup_are_shown_and_do_not_act(server, page):
    page.open(server, "#sql")
    page.run_sql(r"""SELECT E'a\u202Egpj.exe\x1b[0m\nb\u200B' AS "<b>name</b>" """)
    assert page.texts(".rows th") == ["<b>name</b>"]
    assert page.rows() == [[r"aU+202Egpj.exeU+001B[0m\nbU+200B"]]
    page.wait_for(".rows td").click()
    assert page.text(".details dd") == "aU+202Egpj.exeU+001B[0m\nbU+200B"

    page.run_sql(r"SELECT E'a b\u00A0c\u3164\uFE0F'")
    assert page.rows() == [["a bU+00A0cU+3164U+FE0F"]]

    page.run_sql("SELECT '<img src=x>'::int")
    assert '"<img src=x>"' in page.text(".problem strong")


def test_an_error_is_marked_at_its_character(server, page):
    page.open(server, "#sql")
    page.run_sql("SELECT '😀😀',\n  '𝒳é', nosuch, 1")
    assert page.text(".problem strong") == 'column "nosuch" does not exist'
    assert page.text(".excerpt span") == "Line 2, column 9"
    assert page.text(".excerpt mark") == page.script("return getSelection().toString()") == "nosuch"

    page.run_sql("SELECT 1 +")
    assert page.text(".excerpt span") == "Line 1, column 11"


def test_an_error_in_mid_stream_shows_no_rows(server, page):
    statement = "SELECT n, 1 / (50000 - n) FROM generate_series(1, 60000) n"
    page.open(server, "#sql")
    page.run_sql(statement)
    assert page.text(".problem strong") == "division by zero"
    assert "not the whole result" in page.text(".problem") and not page.all(".rows")


def test_a_server_that_dies_in_mid_stream_shows_no_rows(server, page):
    page.open(server, "#sql")
    page.script(
        """const fetchNow = fetch;
        window.fetch = (...request) => fetchNow(...request).finally(() => window.hasBegun = true)"""
    )
    page.start_sql(
        "SELECT n, pg_sleep(CASE WHEN n = 50000 THEN 600 ELSE 0 END)::text "
        "FROM generate_series(1, 60000) n"
    )
    wait_until(lambda: page.script("return window.hasBegun"), "the answer has begun")
    server.kill()
    assert page.text(".problem strong") == "the answer broke off before its end"
    assert not page.all(".rows")
    page.run_sql("SELECT 1")
    assert page.text(".problem strong") == "the server did not answer"


def test_a_huge_result_is_cut_off_and_says_so(server, page):
    page.open(server, "#sql")
    page.run_sql("SELECT n FROM generate_series(1, 100001) n")
    assert "Only the first 100,000 rows are shown" in page.text(".warning")
    assert len(page.rows()) == 200
    page.click("Last")
    assert page.rows()[-1] == ["100000"]
    exported = read_csv(page.download("Export these 100,000 rows", "result-partial.csv"))
    assert exported[1:] == [[str(n)] for n in range(1, 100001)]

    page.run_sql("SELECT repeat('x', 10000) FROM generate_series(1, 100000000000)")
    assert "The query was stopped there" in page.text(".warning")
    assert page.rows()[0] == ["x" * 300 + "…"]
    wait_until(lambda: len(server.sql("TABLE system.queries")) == 1, "the statement has ended")


def test_escape_cancels_the_statement_on_the_server(server, page):
    page.open(server, "#sql")
    page.start_sql("SELECT pg_sleep(600)")
    wait_until(lambda: len(server.sql("TABLE system.queries")) == 2, "the statement runs")
    page.press(Keys.ESCAPE)
    assert page.text(".warning").startswith("Cancelled")
    wait_until(lambda: len(server.sql("TABLE system.queries")) == 1, "the statement has ended")
    page.run_sql("SELECT 1")
    assert page.rows() == [["1"]]


def test_a_running_statement_keeps_its_editor(server, page):
    server.sql("CREATE TABLE t AS SELECT 1 AS n")
    page.open(server, "#sql")
    page.start_sql("SELECT pg_sleep(600)")
    page.script("location.hash = 'tables=t'")
    page.click("Show rows")
    wait_until(lambda: page.script("return location.hash") == "#sql", "the editor is shown")
    assert page.script("return document.querySelector('textarea').value") == "SELECT pg_sleep(600)"


def test_a_waterfall_is_drawn_only_for_what_is_one_trace(server, page):
    def draw(*spans):
        values = ", ".join(f"({span}, {parent}, '{status}')" for span, parent, status in spans)
        page.run_sql(
            f"SELECT *, now() AS ts, 1 AS duration_ms FROM (VALUES {values}) "
            "AS s (span_id, parent_id, status_code)"
        )
        return page.texts(".waterfall header p")

    page.open(server, "#sql")
    assert draw((1, 0, "OK"), (2, 0, "OK")) == []
    assert draw((1, 8, "OK"), (2, 9, "OK")) == []
    spans = [(0, "NULL", "NO_ERROR"), (1, 0, "STATUS_CODE_ERROR"), (2, 0, "OK")]
    assert draw(*spans) == ["3 spans · 1 ms · 1 error"]


def test_a_command_shows_its_count_its_notices_and_its_funnel(server, page):
    server.sql("CREATE TABLE t (n int); INSERT INTO t VALUES (1), (1)")
    server.sql("INSERT INTO t VALUES (2)")
    page.open(server, "#sql")
    page.run_sql("DELETE FROM t WHERE n = 1")
    assert page.text(".note strong") == "DELETE: 2 rows" and page.funnel() == [2, 1, 1, 1, 1]
    page.run_sql("DROP TABLE IF EXISTS absent")
    assert page.text(".note strong") == "DROP TABLE" and "skipping" in page.texts(".note")[1]


def test_the_histogram_counts_each_row_in_its_bar(server, page):
    times = ["00:00:00Z", "00:00:59.999999Z", "00:01:00Z", "06:30:30+05:30"]
    values = ", ".join(f"('2025-03-04 {time}'::timestamptz)" for time in times)
    page.open(server, "#sql")
    page.run_sql(f"VALUES {values}, (NULL), ('infinity')")
    assert [bar.get_attribute("title") for bar in page.all(".bars > :has(*)")] == [
        "2025-03-04 00:00:00: 2 rows",
        "2025-03-04 00:01:00: 1 row",
        "2025-03-04 01:00:00: 1 row",
    ]
    assert page.text(".histogram header p") == "up to 2 rows per 1 min · 2 rows not drawn"

    for day in ["9999-12-30", "1969-12-31"]:
        page.run_sql(f"VALUES ('{day} 23:59:59.999999'::timestamp)")
        assert page.wait_for(".bars > *").get_attribute("title") == f"{day} 23:59:59.999: 1 row"


def test_history_outlives_the_page_until_it_is_cleared(server, page):
    page.open(server, "#sql")
    for statement in ["SELECT 'ann@example.org'", "SELECT\n  2", "SELECT 'ann@example.org'"]:
        page.run_sql(statement)
    page.open(server, "#sql")
    assert page.texts("#history li") == ["SELECT 'ann@example.org'", "SELECT 2"]

    page.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.DOWN, Keys.ENTER)
    assert page.focused.get_property("value") == "SELECT\n  2"
    assert not page.all("#sql-result *")

    page.click("Clear")
    assert not page.all("#history li") and page.script("return localStorage.length") == 0
