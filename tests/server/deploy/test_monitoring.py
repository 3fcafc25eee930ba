"""Prometheus's configuration and rules, and the dashboard's queries against a live server."""

import http.server
import json
import math
import re
import subprocess
import threading
import time
import urllib.parse
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import yaml
from conftest import HOST, PATIENCE_SECONDS, ROOT, wait_until
from stack import SERVICES, Stack, command_of, mounted_file, run

PROMETHEUS, GRAFANA = SERVICES["prometheus"], SERVICES["grafana"]
FLAGS = dict(flag.split("=") for flag in PROMETHEUS["command"])
CONFIGURATION = mounted_file(PROMETHEUS, FLAGS["--config.file"])
RULES = yaml.safe_load((CONFIGURATION.parent / "alerts.yaml").read_text())["groups"][0]["rules"]
RULE_TESTS = Path(__file__).with_name("alerts.test.yaml")


def read_provisioning(kind):
    path = mounted_file(GRAFANA, f"/etc/grafana/provisioning/{kind}/winnow.yaml")
    return yaml.safe_load(path.read_text())


SOURCES = {source["uid"]: source for source in read_provisioning("datasources")["datasources"]}
DASHBOARD_PATH = GRAFANA["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
DASHBOARD = json.loads(mounted_file(GRAFANA, DASHBOARD_PATH).read_text())
PANELS = [panel for panel in DASHBOARD["panels"] if panel["type"] != "row"]


def targets_of(uid):
    panels = [panel for panel in PANELS if panel["datasource"]["uid"] == uid]
    return [(panel["title"], target) for panel in panels for target in panel["targets"]]


@pytest.fixture
def stack(tmp_path):
    stack = Stack(tmp_path)
    stack.make_secrets()
    return stack


def local_configuration(stack):
    configuration = yaml.safe_load(stack.local(CONFIGURATION.read_text()))
    rule_files = configuration["rule_files"]
    return {**configuration, "rule_files": [str(CONFIGURATION.parent / f) for f in rule_files]}


@contextmanager
def proxy_to(server, hosts):
    """Stands for the network in which the server is called `winnow`. Notes each Host in `hosts`."""

    class Relay(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            hosts.add(self.headers["Host"])
            path = urllib.parse.urlsplit(self.path).path
            response = server.request("GET", path, headers=dict(self.headers))
            self.send_response_only(response.status)
            self.send_header("Content-Type", response.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(response.body)

    with http.server.HTTPServer((HOST, 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"http://{HOST}:{proxy.server_port}"
        finally:
            proxy.shutdown()


@contextmanager
def prometheus(folder, configuration):
    """Gives a function that evaluates an expression, and returns the numbers of its series."""
    path, log = folder / "prometheus.yaml", folder / "prometheus.log"
    path.write_text(json.dumps(configuration))
    flags = {**FLAGS, "--config.file": path, "--storage.tsdb.path": folder / "series"}
    command = ["prometheus", f"--web.listen-address={HOST}:0"]
    command += [f"{flag}={value}" for flag, value in flags.items()]

    def find_address():
        assert process.poll() is None, log.read_text()
        return re.search(r'(?s)"Listening on" address=(\S+).*Server is ready', log.read_text())

    def evaluate(expression, **parameters):
        query = urllib.parse.urlencode({"query": expression, **parameters})
        url = f"http://{address}/api/v1/query?{query}"
        with urllib.request.urlopen(url, timeout=PATIENCE_SECONDS) as answer:
            return [float(series["value"][1]) for series in json.load(answer)["data"]["result"]]

    with log.open("wb") as file, subprocess.Popen(command, stderr=file) as process:
        try:
            address = wait_until(find_address, "Prometheus is ready")[1]
            yield evaluate
        finally:
            process.kill()


def work(stack, server):
    """The sample, and then what it does not do: a join, bad rows, an error and an erasure."""
    program, token_file, _, _ = map(stack.local, command_of(SERVICES["sample"]))
    assert "Loaded 20000 rows" in stack.run(program, token_file, 20_000, 3, WINNOW_URL=server.url)
    assert "Loaded" not in stack.run(program, token_file, 20_000, 1, WINNOW_URL=server.url)

    admin = {"Authorization": "Bearer " + stack.logins()["Winnow", "admin", "token"]}
    assert server.ingest("sample_logs", '{"status": 1}\n{', admin).status == 400
    assert server.ingest("sample_logs", '{"status": 1}\n{', admin, on_error="keep").status == 200
    assert server.request("POST", "/query", "SELECT nope", admin).status == 400
    for statement in [
        "SELECT max(ts) FROM sample_logs JOIN (VALUES ('geo'), ('tax')) k(service) USING (service)",
        "DELETE FROM sample_logs WHERE status = 404",
        "OPTIMIZE sample_logs",
        "DELETE FROM sample_logs WHERE status = 500",
    ]:
        assert server.request("POST", "/query", statement, admin).status == 200


def test_promtool_passes_the_configuration(stack, tmp_path):
    path = tmp_path / "prometheus.yaml"
    path.write_text(json.dumps(local_configuration(stack)))
    assert f"{len(RULES)} rules found" in run("promtool", "check", "config", "--lint-fatal", path)


def test_the_rules_pass_their_unit_tests():
    run("promtool", "test", "rules", RULE_TESTS)


def test_each_alert_is_tested_both_ways_and_explained():
    groups = yaml.safe_load(RULE_TESTS.read_text())["tests"]
    cases = [case for group in groups for case in group["alert_rule_test"]]
    names = {rule["alert"] for rule in RULES}
    assert {case["alertname"] for case in cases if case.get("exp_alerts")} == names
    assert {case["alertname"] for case in cases if not case.get("exp_alerts")} == names
    assert set(re.findall(r"`(Winnow\w+)`", (ROOT / "docs/monitoring.md").read_text())) == names


def test_grafana_is_pointed_at_what_compose_runs():
    (provider,) = read_provisioning("dashboards")["providers"]
    assert Path(DASHBOARD_PATH).parent == Path(provider["options"]["path"])
    for panel in PANELS:
        assert panel["datasource"]["type"] == SOURCES[panel["datasource"]["uid"]]["type"]

    for address in [source["url"] for source in SOURCES.values()]:
        name, port = address.removeprefix("http://").split(":")
        assert SERVICES[name]["ports"][0].endswith(":" + port)
    interval = yaml.safe_load(CONFIGURATION.read_text())["global"]["scrape_interval"]
    assert SOURCES["prometheus"]["jsonData"]["timeInterval"] == interval


def test_prometheus_scrapes_a_server_and_every_panel_has_data(stack, start_server, tmp_path):
    server = stack.start(start_server)
    (variable,) = DASHBOARD["templating"]["list"]
    hosts = set()

    def expand(expression):
        expression = re.sub(r"\$__(range|rate_interval)", "10m", expression)
        return expression.replace("$" + variable["name"], variable["allValue"])

    with proxy_to(server, hosts) as proxy_url:
        configuration = local_configuration(stack)
        configuration["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        configuration["scrape_configs"][0]["proxy_url"] = proxy_url
        with prometheus(tmp_path, configuration) as evaluate:
            wait_until(lambda: evaluate("up == 1"), "Prometheus has scraped")
            work(stack, server)
            ended = time.time()
            wait_until(lambda: evaluate(f"timestamp(up) > {ended}"), "it has seen the last change")
            assert evaluate("winnow_deleted_rows > 0")
            wait_until(lambda: evaluate('ALERTS{alertname="WinnowIngestRefused"}'), "it alerts")

            panels, now = {}, time.time()
            for title, target in targets_of("prometheus"):
                values = evaluate(expand(target["expr"]), time=now)
                assert values and all(map(math.isfinite, values)), (title, target, values)
                panels.setdefault(title, []).extend(values)
            assert [title for title, values in panels.items() if max(values) == 0] == []
            assert panels["The funnel"] == sorted(panels["The funnel"], reverse=True)

            expressions = " ".join([variable["query"], *(rule["expr"] for rule in RULES)])
            names = set(re.findall(r"\b(?:winnow|hdx)_\w+", expressions))
            assert [name for name in names if not evaluate(name)] == []
            assert evaluate('ALERTS{alertname!~"Winnow(IngestRefused|DiskNearlyFull)"}') == []
            # Series whose labels do not match would make a rule that can never fire.
            for rule in RULES:
                always = re.sub(r" (>|<|==) (?=\S)", r" \1 bool ", rule["expr"])
                assert evaluate(always), rule["alert"]
    assert hosts == {"winnow:8477"}


def test_the_sql_panels_have_rows_for_grafanas_user(stack, start_server):
    server = stack.start(start_server)
    shipper = {"Authorization": "Bearer " + stack.logins()["Winnow", "shipper", "token"]}
    assert server.ingest("logs", '{"trace_id": "a"}', shipper).status == 200

    source = SOURCES["winnow"]
    password_file = re.fullmatch(r"\$__file\{(.*)\}", source["secureJsonData"]["password"])[1]
    with psycopg.connect(
        host=HOST,
        port=server.pg_port,
        user=source["user"],
        password=stack.secret(password_file),
        dbname=source["jsonData"]["database"],
        sslmode=source["jsonData"]["sslmode"],
    ) as connection:
        rows = [connection.execute(t["rawSql"]).fetchone() for _, t in targets_of("winnow")]
    assert {row[0] for row in rows} == {"logs"}
