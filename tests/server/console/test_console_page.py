"""The console as a whole: signing in, the keyboard, the themes and the policy."""

import json

import pytest
from conftest import wait_until
from selenium.common.exceptions import JavascriptException
from selenium.webdriver import Keys
from users import account, bearer, password_of, reload, start_with_file, token_of

pytest_plugins = ["browser"]

USERS = [account("zoë", "admin"), account("shipper", "ingest")]


def sign_in(page, name, secret):
    page.wait_for("#sign-in-name").clear()
    page.wait_for("#sign-in-name").click()
    page.press(name, Keys.TAB, secret, Keys.ENTER)


def test_a_login_opens_the_link_and_is_stored_nowhere(start_server, page):
    server = start_server({"users": json.dumps(USERS, ensure_ascii=False)})
    server.request("POST", "/ingest/t", '{"id": "ord-4711"}', bearer("shipper"))
    page.open(server, "#find=ord-4711")
    assert not page.all("nav")
    sign_in(page, "zoë", "a guess")
    assert page.text(".problem strong") == "the name, password or token is wrong"

    sign_in(page, "zoë", password_of("zoë"))
    assert page.text(".rows td") == "ord-4711" and page.text("#user") == "zoë"
    assert page.script("return localStorage.length + sessionStorage.length") == 0
    assert page.driver.get_cookies() == []
    assert page.driver.current_url == f"{server.url}/#find=ord-4711"


def test_a_new_tab_shares_the_login_and_signing_out_ends_it_in_all(start_server, page):
    server = start_server({"users": json.dumps([account("ada", "read")])})
    page.open(server)
    sign_in(page, "", token_of("ada"))
    assert page.text("#user") == "ada"
    first_tab = page.driver.current_window_handle

    page.driver.switch_to.new_window("tab")
    page.open(server, "#find=ord-4711")
    page.click("Sign out")
    page.wait_for("#sign-in")
    assert page.driver.current_url == f"{server.url}/"
    page.driver.switch_to.window(first_tab)
    page.wait_for("#sign-in")
    assert not page.all("nav")


def test_a_login_that_is_withdrawn_is_asked_for_again(start_server, page, tmp_path):
    server = start_with_file(start_server, tmp_path, users=[account("ada", "read")])
    page.open(server, "#sql")
    sign_in(page, "ada", token_of("ada"))
    page.run_sql("SELECT 'for ada alone'")

    assert reload(server, users=[account("bob", "read")])
    page.start_sql("SELECT 1")
    sign_in(page, "bob", password_of("bob"))
    assert page.text("#user") == "bob" and not page.all("#history li, .rows")


def test_a_user_who_may_only_ingest_loads_a_file_and_is_not_told_nothing_was_found(
    start_server, page, tmp_path
):
    server = start_server({"users": json.dumps([account("shipper", "ingest")])})
    (tmp_path / "t.jsonl").write_text('{"id": "ord-4711"}\n')
    page.open(server, "#find=ord-4711")
    sign_in(page, "", token_of("shipper"))
    assert page.text(".problem code") == "42501"
    page.drop(tmp_path / "t.jsonl")
    page.wait_for_text("#loads", "Loaded 1 row into t")
    page.drop(tmp_path / "t.jsonl")
    page.wait_for_text("#loads", "The table t exists already")


def test_the_keyboard_reaches_every_view_and_every_row(server, page):
    server.sql("CREATE TABLE t AS VALUES ('ord-1', 'user-7'), ('ord-1', 'user-8')")
    page.open(server)
    page.press("ord-1", Keys.ENTER)
    page.settle()
    page.press(Keys.TAB * 4, Keys.DOWN, Keys.ENTER)
    assert page.texts(".details dd") == ["ord-1", "user-8"]
    page.press(Keys.TAB, Keys.ENTER)
    page.wait_for_text(".rows header p", "1 row, found in column2")

    page.press(Keys.ESCAPE, "s", "VALUES ('s/t')")
    page.press(Keys.ENTER, holding=Keys.CONTROL)
    assert page.text(".rows td") == "s/t"
    page.press(Keys.ESCAPE, "t")
    page.wait_for(".report")
    page.press(Keys.TAB, Keys.ENTER)
    assert page.text(".title h2") == "Tables / t"
    page.paste("user-7")
    assert page.rows() == [["ord-1", "user-7"]]
    page.press(Keys.ESCAPE, "t", "/")
    wait_until(lambda: page.focused.get_property("value") == "user-7", "the box has the focus")


def test_the_theme_follows_the_system_until_it_is_chosen(server, page):
    def is_dark():
        colour = page.script("return getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    for scheme in ["light", "dark"]:
        feature = {"name": "prefers-color-scheme", "value": scheme}
        page.command("Emulation.setEmulatedMedia", features=[feature])
        page.open(server)
        assert is_dark() == (scheme == "dark")
    page.wait_for("#theme").click()
    page.open(server)
    assert not is_dark()


def test_a_narrow_window_needs_no_scrolling_sideways(server, page):
    server.sql("CREATE TABLE t AS SELECT now() AS ts, 'key' AS id, repeat('wide ', 99) AS body")
    size = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.command("Emulation.setDeviceMetricsOverride", **size)
    for fragment in ["#find=key", "#sql", "#tables=t"]:
        page.open(server, fragment)
        assert page.script("return document.documentElement.scrollWidth") <= 360, fragment


def test_the_policy_is_enforced_and_a_violation_would_fail_a_test(server, page):
    page.open(server)
    with pytest.raises(JavascriptException, match="TrustedHTML"):
        page.script("document.body.innerHTML = '<b>'")
    page.script("document.body.setAttribute('style', 'color: red')")
    assert any("Content Security Policy" in fault["message"] for fault in page.faults())
