"""The console's files as HTTP serves them, and who may ask for them."""

import json

from conftest import ROOT
from users import account

PAGE = ROOT / "server/console/page"
LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}


def test_each_file_is_served_as_it_was_written(server):
    files = [path for path in PAGE.rglob("[!.]*[!~]") if path.is_file()]
    assert PAGE / "index.html" in files
    for path in files:
        response = server.request("GET", f"/console/{path.relative_to(PAGE)}")
        assert response.body == path.read_bytes(), path
        assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert server.request("GET", "/").body == (PAGE / "index.html").read_bytes()


def test_nothing_else_is_served(server):
    for path in ["/console/", "/console/absent.js", "/console/../console.cpp"]:
        assert server.request("GET", path).status == 404, path
    assert server.request("POST", "/", "").status == 405


def test_the_policy_allows_no_inline_code_no_frame_and_no_other_site(server):
    header = server.request("GET", "/").headers["Content-Security-Policy"]
    policy = dict(directive.split(" ", 1) for directive in header.split("; "))
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert set(policy.values()) == {"'none'", "'self'"}
    for directive in ["default-src", "base-uri", "form-action", "frame-ancestors", "trusted-types"]:
        assert policy[directive] == "'none'"


def test_a_link_from_another_site_opens_the_page_and_runs_nothing(start_server):
    for settings in [{}, {"users": json.dumps([account("ada", "admin")])}]:
        server = start_server(settings)
        assert server.request("GET", "/", None, LINK).status == 200
        for path in ["/query?sql=SELECT+1", "/metrics"]:
            assert server.request("GET", path, None, LINK).status == 403


def test_without_users_only_a_link_to_loopback_is_let_in(server):
    for foreign in [
        {"Host": "rebound.example"},
        {"Sec-Fetch-Dest": "iframe"},
        {"Sec-Fetch-Dest": "script", "Sec-Fetch-Mode": "no-cors"},
    ]:
        assert server.request("GET", "/", None, {**LINK, **foreign}).status == 403, foreign
