"""Tables in the console, and the files that are loaded into them."""

import gzip

from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

pytest_plugins = ["browser"]


def test_a_table_shows_its_filters_its_partitions_and_its_rows(server, page):
    name = 'Odd "name"; #1'
    quoted = '"Odd ""name""; #1"'
    server.sql(f'CREATE TABLE {quoted} ("a time" timestamptz, id bigint, body text NOT INDEXED)')
    server.sql(f"INSERT INTO {quoted} VALUES ('2025-03-04', 1, 'a'), ('2025-03-05', 2, 'b')")
    server.sql(f"INSERT INTO {quoted} VALUES ('2025-03-06', 3, 'c')")
    ((filter_bytes,),) = server.sql("SELECT sum(bytes) FROM system.bloom_filters")

    page.open(server, "#tables")
    assert [row[:4] for row in page.rows(".report")] == [[name, "3", "0", "2"]]
    page.click(name)
    page.wait_for(".title")
    *columns, newer, older = page.rows(".report")
    assert [[row[0], *row[2:4]] for row in columns] == [
        ["a time", "time column", ""],
        ["id", "indexed", f"{filter_bytes} B"],
        ["body", "", ""],
    ]
    assert older[1:4] == ["2025-03-04 00:00:00+00", "2025-03-05 00:00:00+00", "2"]
    ((data_bytes,),) = server.sql("SELECT data_bytes FROM system.partitions WHERE row_count = 1")
    assert newer[5] == f"{data_bytes} B"

    page.click("Show rows")
    page.settle()
    assert [row[2] for row in page.rows()] == ["c", "b", "a"]


def test_chosen_files_are_named_as_run_names_them(server, page, tmp_path):
    files = {"App-Log.v2.CSV": "app_log_v2", "zaż😀.jsonl.gz": "za___jsonl", ".hidden": "_hidden"}
    for name in files:
        (tmp_path / name).write_bytes(gzip.compress(b'{"n": 1}\n'))
    page.open(server, "#tables")
    # WebDriver fills the chooser itself, since it cannot work the system's dialog.
    chooser = page.driver.find_element(By.ID, "file-chooser")
    page.script("arguments[0].onclick = () => !(window.wasOpened = true)", chooser)
    page.press("l")
    assert page.script("return window.wasOpened")
    chooser.send_keys("\n".join(str(tmp_path / name) for name in files))

    for table in files.values():
        page.wait_for_text(".report td", table)
        assert server.sql(f"TABLE {table}") == [(1,)]


def test_a_table_that_exists_is_changed_only_as_the_user_says(server, page, tmp_path):
    server.sql("CREATE TABLE t AS SELECT 1 AS n")
    (tmp_path / "t.jsonl").write_text('{"n": 2}\n')
    page.open(server)
    for answer, outcome, left in [
        ([Keys.TAB] * 3, "Cancelled", [1]),
        ([Keys.TAB], "Loaded 1 row", [1, 2]),
        ([Keys.TAB] * 2, "Loaded 1 row", [2]),
    ]:
        page.drop(tmp_path / "t.jsonl")
        page.wait_for_text("#loads", "The table t exists already")
        page.press(*answer, Keys.ENTER)
        page.wait_for_text("#loads", outcome)
        assert [n for n, in server.sql("SELECT n FROM t ORDER BY n")] == left
        page.click("Dismiss")


def test_a_bad_row_early_in_a_large_file_is_told_and_may_be_set_aside(server, page, tmp_path):
    good_row = '{"body": "%s"}\n' % ("x" * 1000)
    (tmp_path / "t.jsonl").write_text(good_row + '{"body": \n' + good_row * 40_000)
    page.open(server)
    page.drop(tmp_path / "t.jsonl")
    assert page.text("#loads .problem strong").startswith("line 2")
    assert server.sql("TABLE system.tables") == []

    page.click("Load the good rows")
    page.wait_for_text("#loads", "Loaded 40,001 rows into t")
    assert page.text(".remark").startswith("1 bad row went to ingest_rejects. The first: line 2")


def test_an_upload_shows_its_progress_and_can_be_cancelled(server, page, tmp_path):
    (tmp_path / "t.csv").write_text("n\n" + "1\n" * 5_000_000)
    page.open(server)
    page.driver.set_network_conditions(latency=0, download_throughput=-1, upload_throughput=50_000)
    try:
        page.drop(tmp_path / "t.csv")
        page.wait_for_text("#loads", "kB of 10 MB")
        assert page.wait_for("progress").get_property("value") > 0
        page.click("Cancel")
    finally:
        page.driver.delete_network_conditions()
    assert page.text(".state") == "Cancelled"
    assert server.restart().sql("TABLE system.tables") == []


def test_the_servers_notices_and_refusals_are_shown(server, page, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty.csv").touch()
    (tmp_path / "words.csv").write_text("ann,paris\nbob,rome\n")
    notices = server.ingest("x", "ann,paris\nbob,rome\n", dry_run="true").json()["notices"]
    page.open(server)
    page.drop(tmp_path / "folder", tmp_path / "empty.csv", tmp_path / "words.csv")
    page.wait_for_text("#loads", "into words")
    assert page.texts(".remark") == notices
    assert page.texts(".problem strong") == [
        "it is a folder, or a file that cannot be read",
        server.ingest("empty", "").error["message"],
    ]
