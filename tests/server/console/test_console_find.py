"""Looking an ID up in the console: its rows, its funnel and its trace."""

import csv
import json
import os
from pathlib import Path

import pytest
from conftest import wait_until
from selenium.webdriver import Keys

pytest_plugins = ["browser"]

REFERENCE_DATA = os.environ.get("WINNOW_REFERENCE_DATA")
TRACE = "0af7651916cd43dd8448eb211c80319c"
NANOS = 1741064767_123456_789
MARKUP = '<script>document.title = "ran"</script><img src=x onerror=alert(1)>'


def write_pod_logs(path):
    """600 lines with the columns of trainticket_logs.csv. Every fiftieth is of TRACE."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow("Timestamp TimeUnixNano Node PodName TraceID SpanID Log".split())
        for n in range(600):
            trace = TRACE if n % 50 == 0 else f"{n % 50:031x}f"
            time = f"2025-03-04T05:{n // 60:02}:{n % 60:02}Z"
            log = f"TraceID: {trace} {MARKUP if n == 0 else f'step {n}'}"
            writer.writerow([time, NANOS + n, "10.0.0.7", "cart-0", trace, f"{n:015x}a", log])


def test_a_dropped_file_is_searched_by_a_pasted_trace_id(server, page, tmp_path):
    write_pod_logs(tmp_path / "Pod logs.csv")
    page.open(server)
    assert page.text(".empty h2") == "There are no tables yet"
    page.drop(tmp_path / "Pod logs.csv")
    page.wait_for_text("#loads", "Loaded 600 rows into pod_logs")
    page.paste(f" {TRACE}\n")

    assert page.text(".rows header p") == "12 rows, found in TraceID, Log"
    assert page.texts(".rows th")[:3] == ["Timestamp", "Log", "TimeUnixNano"]
    rows = page.rows()
    assert [row[2] for row in rows] == [str(NANOS + n) for n in range(0, 600, 50)]
    assert page.texts(".rows mark") == [TRACE] * 24
    assert page.funnel() == [1, 1, 1, 1, 1]
    assert len(page.all(".bars > * > *")) == 12

    assert rows[0][:2] == ["2025-03-04 05:00:00+00", f"TraceID: {TRACE} {MARKUP}"]
    page.wait_for(".rows td").click()
    assert f"TraceID: {TRACE} {MARKUP}" in page.texts(".details dd")
    assert page.script("return document.querySelector('main script, main img')") is None
    assert page.driver.title == "Winnow"

    fetched = page.script("return performance.getEntriesByType('resource').map((one) => one.name)")
    assert fetched and all(url.startswith(f"{server.url}/") for url in fetched)


@pytest.mark.skipif(not REFERENCE_DATA, reason="WINNOW_REFERENCE_DATA is not set")
def test_the_logs_and_spans_of_trainticket(server, page):
    trace = "49a51828322183eb20bfe4ace3060000"
    folder = Path(REFERENCE_DATA).resolve() / "data"
    page.open(server)
    page.drop(folder / "trainticket_logs.csv", folder / "trainticket_spans.csv")
    page.wait_for_text("#loads", "Loaded 2,473 rows into trainticket_logs")
    page.wait_for_text("#loads", "Loaded 4,890 rows into trainticket_spans")
    page.paste(trace)

    spans = (folder / "trainticket_spans.csv").read_text().count(trace)
    assert page.texts(".rows header p") == [
        "12 rows, found in TraceID, Log",
        f"{spans} rows, found in TraceID",
    ]
    assert "1674982122425293566" in [row[2] for row in page.rows()]
    assert page.funnel() == [2, 2, 2, 2, 2]
    assert len(page.rows(".waterfall")) == spans and not page.all(".tag")


def test_the_funnel_has_the_servers_counts(server, page):
    server.sql("CREATE TABLE t (n bigint)")
    for first in range(30):
        server.sql(f"INSERT INTO t SELECT generate_series({first * 7}, 3000, 211)")
    counts = server.query("SELECT * FROM find_id('70')")["statistics"]
    assert counts["partitions_pruned_by_range"] == 19 and counts["partitions_pruned_by_bloom"] > 0

    page.open(server, "#find=70")
    assert page.funnel() == [30, 11, 11 - counts["partitions_pruned_by_bloom"], 1, 1]
    widths = [bar.rect["width"] for bar in page.all(".funnel .left")]
    assert widths[1] == pytest.approx(widths[0] * 11 / 30, abs=1)

    page.paste("71")
    assert page.text(".empty h2") == "No row has this ID"
    assert page.funnel()[-1] == 0


def test_rows_that_are_alike_stay_two_and_values_stay_exact(server, page):
    odd_id = "o'brien\"; --%&#"
    server.sql('CREATE TABLE "a ""b" (id text, "__proto__" text, n numeric, doc jsonb, e text)')
    row = [odd_id, f"for {odd_id}", "12345678901234567890.10", '{"n": 9007199254740993}', ""]
    for values in [row, row, [odd_id, None, None, '"1"', None]]:
        server.sql('INSERT INTO "a ""b" VALUES (%s, %s, %s, %s, %s)', values)

    page.open(server)
    page.press(odd_id, Keys.ENTER)
    page.settle()
    shown = [*row[:4], "empty"]
    assert sorted(page.rows()) == [[odd_id, "NULL", "NULL", '"1"', "NULL"], shown, shown]
    page.driver.refresh()
    assert page.text(".note strong") == "3 rows in 1 table"


def test_a_search_that_is_cut_off_says_so(server, page):
    server.sql("CREATE TABLE t AS SELECT 'common' AS id, n FROM generate_series(1, 10001) n")
    page.open(server, "#find=common")
    assert "Only 10,000 rows in 1 table are shown" in page.text(".warning")

    server.sql("DELETE FROM t WHERE n = 1")
    page.press(Keys.ENTER)
    page.settle()
    assert page.text(".note strong") == "10,000 rows in 1 table" and not page.all(".warning")


def test_a_late_answer_does_not_replace_a_newer_one(server, page):
    server.sql("CREATE TABLE t AS VALUES ('slow'), ('quick')")
    page.open(server)
    page.script(
        """const fetchNow = fetch;
        window.fetch = async (url, options) => {
          if (!options.body.includes("slow")) return fetchNow(url, options);
          const answer = await fetchNow(url, {...options, signal: null});
          const text = await answer.text();
          return new Promise((resolve) => window.deliver = () => resolve(new Response(text)));
        };"""
    )
    page.press("slow", Keys.ENTER)
    wait_until(lambda: page.script("return 'deliver' in window"), "the answer is held back")
    page.paste("quick")
    # On a busy machine the browser may never call itself idle.
    page.script(
        """deliver();
        return new Promise((resolve) => requestIdleCallback(() => resolve(), {timeout: 5000}));"""
    )
    assert page.rows() == [["quick"]] and not page.all(".warning, .problem")


def test_a_link_looks_an_id_up_and_never_runs_sql(server, page):
    server.sql("CREATE TABLE t AS SELECT 'ord-4711' AS id")
    page.driver.get(f"data:text/html,<a href='{server.url}/%23find=ord-4711'>from a chat</a>")
    page.click("from a chat")
    assert page.text(".rows td") == "ord-4711"

    for fragment in ["#sql=DROP TABLE t", "#find=');DROP TABLE t;--%", "#tables=t;DROP TABLE t"]:
        page.open(server, fragment)
        assert not page.all(".problem")
        assert page.script("return document.querySelector('textarea').value") == ""
    assert server.sql("TABLE t") == [("ord-4711",)]


def send_spans(server, *spans):
    """Each is its number, its parent's, its start and its length in ms, and more members."""
    records = [
        {
            "traceId": TRACE,
            "spanId": f"{number:016x}",
            "parentSpanId": f"{parent:016x}",
            "name": f"step {number}",
            "startTimeUnixNano": NANOS + start_ms * 10**6,
            "endTimeUnixNano": NANOS + (start_ms + length_ms) * 10**6,
            **dict(more),
        }
        for number, parent, start_ms, length_ms, *more in spans
    ]
    body = json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": records}]}]})
    response = server.request("POST", "/v1/traces", body, {"Content-Type": "application/json"})
    assert response.json() == {}


def test_a_waterfall_nests_spans_and_places_them_in_time(server, page):
    failed = ("status", {"code": 2})
    send_spans(server, (4, 2, 70, 10), (3, 1, 50, 25, failed), (2, 1, 10, 80), (1, 0, 0, 100))
    page.open(server, f"#find={TRACE}")

    assert page.text(".waterfall header p") == "4 spans · 100 ms · 1 error"
    assert [(row[0], row[2]) for row in page.rows(".waterfall")] == [
        ("step 1", "100 ms"),
        ("step 2", "80 ms"),
        ("step 4", "10 ms"),
        ("errorstep 3", "25 ms"),
    ]
    indents = [cell.value_of_css_property("padding-left") for cell in page.all("td.name")]
    assert indents == ["14px", "24px", "34px", "24px"]
    whole, *_, last = [bar.rect for bar in page.all(".track span")]
    assert last["x"] - whole["x"] == pytest.approx(whole["width"] / 2, abs=1)
    assert last["width"] == pytest.approx(whole["width"] / 4, abs=1)

    page.paste(f"{4:016x}")
    assert len(page.rows()) == 1 and not page.all(".waterfall")
    page.click("SQL")
    page.run_sql("TABLE otel_spans")
    assert len(page.rows(".waterfall")) == 4


def test_a_waterfall_survives_lost_parents_cycles_and_a_long_chain(server, page):
    odd = [(1, 99, 0, 5), (2, 3, 2, 5), (3, 2, 3, 5), (4, 3, 1, 5), (5, 5, 4, -1)]
    chain = [(n, n - 1 if n > 100 else 1, 5, 1) for n in range(100, 9100)]
    send_spans(server, *odd, *chain)
    page.open(server, f"#find={TRACE}")

    assert page.text(".waterfall header p").startswith("9,005 spans")
    assert page.texts("td.name")[:2] == ["parent missingstep 1", "step 100"]
    page.click("Last")
    assert page.texts("td.name") == [
        "step 9099",
        "its own ancestorstep 3",
        "step 4",
        "step 2",
        "its own ancestorstep 5",
    ]


def test_a_waterfall_takes_other_names_but_guesses_no_unit(server, page):
    names = "TraceID,SpanID,ParentID,OperationName,StartTimeUnixNano"
    server.ingest("ended", f"{names},EndTimeUnixNano\n{TRACE},a,root,GET,{NANOS},{NANOS + 7}\n")
    server.ingest("unitless", f"{names},Duration\n{TRACE},a,root,PUT,{NANOS},7\n")
    page.open(server, f"#find={TRACE}")
    assert len(page.all(".rows")) == 2
    assert page.rows(".waterfall") == [["GET", "", "7 ns", ""]]
