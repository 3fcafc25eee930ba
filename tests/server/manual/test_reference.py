"""Holds the manual's lists against the server, and its links against the files."""

import re

import pytest
from conftest import ROOT, run_winnow
from pages import PAGES, name_of, names_in, prose_of, sections_of, table_rows

DOCS = ROOT / "docs"


def settings_in_the_code():
    """From each of the server's settings to whether it reloads."""
    source = (ROOT / "config/setting_table.cpp").read_text()
    found = re.findall(r'\{"([\w.]+)",.*?kOn(Reload|Restart)', source, re.DOTALL)
    return {name: effect == "Reload" for name, effect in found}


def listed_with_defaults(text):
    for row in table_rows(text):
        names = names_in(row.get("Key") or row.get("Setting") or "")
        yield from zip(names, row.get("Default", "").replace("`", "").split(", ") * len(names))


def test_the_settings_and_their_defaults(start_server):
    server = start_server({"merge.enabled": "true"})
    actual = dict(server.sql("SELECT name, value FROM system.settings"))
    # The tests' servers have these of their own. The example file is held against the code's.
    example = (ROOT / "config/winnow.example.yaml").read_text()
    actual.update(re.findall(r"^(data_dir|pg_port|http_port): (\S+)", example, re.MULTILINE))

    def as_the_server_writes(name, default):
        server.stop()
        server.settings = {name: default}
        return dict(server.start().sql("SELECT name, value FROM system.settings"))[name]

    pages = [
        prose_of(DOCS / name) for name in ["settings.md", "limits.md", "operating.md", "cluster.md"]
    ]
    listed = list(listed_with_defaults("\n\n".join(pages)))
    assert {name for name, _ in listed} == settings_in_the_code().keys()
    for name, default in listed:
        assert actual[name] == default or actual[name] == as_the_server_writes(name, default), name


def test_the_settings_of_a_connection(server):
    rows = table_rows(sections_of(DOCS / "settings.md")["For one connection"])
    listed = {name for row in rows for name in names_in(row["Name"])}
    assert {"runtime_filter"} < listed < {name for name, *_ in server.sql("SHOW ALL")}


def test_which_settings_reload():
    reloads = settings_in_the_code()
    text = "\n\n".join(prose_of(DOCS / name) for name in ["settings.md", "cluster.md"])
    rows = [row for row in table_rows(text) if "Key" in row]
    assert len(rows) > 30
    for row in rows:
        for name in names_in(row["Key"]):
            assert reloads[name] == (row.get("Reloads", "yes") == "yes"), name


def test_the_metrics_and_their_kinds(server):
    server.ingest("t", '{"id": "a"}')
    server.post_query("SELECT nothing")
    server.post_query("SELECT pg_sleep(10)", statement_timeout="1ms")
    page = server.request("GET", "/metrics").text
    actual = dict(re.findall(r"^# TYPE (\w+) (\w+)", page, re.MULTILINE))

    listed, prefix = {}, ""
    for text in sections_of(DOCS / "metrics.md").values():
        if "The same prefix" not in text:
            prefix = "".join(re.findall(r"begins with `(\w+)`", text))
        for row in table_rows(text):
            listed.update({prefix + name: row["Kind"] for name in names_in(row["Name"])})
    assert listed == actual


def test_the_system_views_and_their_columns(server):
    rows = table_rows(sections_of(DOCS / "sql.md")["System views"])
    listed = {row["View"].strip("`"): row["Columns"] for row in rows if row["Columns"][0] == "`"}
    assert len(listed) > 5
    for view, columns in listed.items():
        names = [column["name"] for column in server.query(f"TABLE {view}")["columns"]]
        assert names == columns.strip("`").split(", "), view


def test_every_command_has_its_section():
    listed = run_winnow("--help").stdout.split("Subcommands:")[1].split("Examples:")[0]
    commands = set(re.findall(r"^  (\w+)", listed, re.MULTILINE))
    headings = list(sections_of(DOCS / "command-line.md"))[1:]
    assert commands == {name for heading in headings for name in heading.split(" and ")}


def links_of(page):
    """The file and the anchor of each link that stays in the project."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in sections_of(page)}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists() and (not anchor or anchor in anchors_of(target)), (target, anchor)


def test_the_readme_leads_to_every_page():
    indexes = [ROOT / "README.md", DOCS / "formats/README.md"]
    linked = {target for index in indexes for target, _ in links_of(index)}
    assert set(PAGES[1:]) <= linked
