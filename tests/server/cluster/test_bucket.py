"""The requests that a server sends to its bucket: their form, their number, and their failures."""

import collections
import hashlib
import re
import ssl
import statistics
import subprocess
import time

import pytest
from memory_s3 import BUCKET, KEY_ID, SECRET, Refusal
from parts import REAL_PARTS

pytest_plugins = ["clusters"]
only_with_the_mock = pytest.mark.skipif(REAL_PARTS is not None, reason="it looks inside the mock")

NO_CACHES = {
    "s3.cache_bytes": 0,
    "storage.block_cache_bytes": 0,
    "storage.dictionary_cache_bytes": 0,
}
NO_KEY = {"s3.access_key_id": None, "s3.secret_access_key": None}
# About 7 MB in one partition, which is two parts.
LARGE = (
    "CREATE TABLE t AS SELECT decode(md5(g::text) || md5((-g)::text), 'hex') AS b "
    "FROM generate_series(1, 220000) g"
)
SMALL_PARTS = {"s3.part_bytes": "5MB"}


def write_and_read(server):
    server.sql("CREATE TABLE t AS SELECT generate_series(1, 100) AS n")
    server.sql("DELETE FROM t WHERE n = 1")
    server.sql("VACUUM")
    assert server.sql("SELECT sum(n) FROM t") == [(5049,)]


@only_with_the_mock
def test_the_bucket_may_be_in_the_host_and_the_key_in_the_environment(cluster, monkeypatch):
    gateway, _ = cluster.gateway()
    monkeypatch.setattr(cluster.store.memory, "session_token", "for/now==")
    monkeypatch.setattr(cluster.store.memory, "page_size", 2)
    variables = {
        "AWS_ACCESS_KEY_ID": KEY_ID,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_SESSION_TOKEN": "for/now==",
        "AWS_ENDPOINT_URL": f"http://localhost:{gateway.server_port}",
    }
    server = cluster.start({**NO_KEY, "s3.endpoint": None, "s3.addressing": "host"}, variables)
    write_and_read(server)
    server.stop()
    assert {visit.host for visit in gateway.visits} == {f"{BUCKET}.localhost:{gateway.server_port}"}
    assert sum(key.startswith(cluster.name) for key in cluster.store.memory.objects) == 4


def test_https_trusts_only_whom_it_is_told(cluster, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=s3 -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*command.split(), "-out", certificate, "-keyout", key], capture_output=True, check=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    _, endpoint = cluster.gateway(tls)
    assert "certificate" in cluster.run("check", "--cluster", settings=endpoint).stderr
    write_and_read(cluster.start({**endpoint, "s3.ca_file": certificate}))


@pytest.mark.parametrize(
    "setting, cause",
    [
        ({"s3.secret_access_key": "wrong"}, "SignatureDoesNotMatch"),
        ({"s3.bucket": "other"}, "NoSuchBucket"),
    ],
)
def test_a_refusal_is_named_and_not_tried_again(cluster, tmp_path, setting, cause):
    gateway, endpoint = cluster.gateway()
    result = cluster.run("serve", "--data-dir", tmp_path, settings={**endpoint, **setting})
    assert result.returncode == 1 and cause in result.stderr and "hint:" in result.stderr
    assert len(gateway.visits) <= 3 and SECRET not in result.stderr


def cut_short(go_on):
    status, headers, body = go_on()
    return (status, {**headers, "Content-Length": len(body)}, body[:-1]) if body else None


FAILURES = {
    "slow down": lambda go_on: Refusal(503, "SlowDown").answer(),
    "request timeout": lambda go_on: Refusal(400, "RequestTimeout").answer(),
    "a proxy's page": lambda go_on: (502, {}, b"<html>Bad Gateway"),
    "a lost answer": lambda go_on: go_on() and None,
    "an answer cut short": cut_short,
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_request_that_fails_is_tried_again(cluster, failure):
    gateway, endpoint = cluster.gateway()
    tries = collections.Counter()

    def meddle(method, target, go_on):
        tries[method, target] += 1
        return FAILURES[failure](go_on) if tries[method, target] <= 2 else go_on()

    gateway.meddle = meddle
    server = cluster.start({**endpoint, **SMALL_PARTS})
    server.sql(LARGE)
    assert server.sql("SELECT count(DISTINCT b) FROM t") == [(220_000,)]
    assert server.metric("winnow_s3_retries_total") > 10
    assert len({target for _, target in tries if "partNumber" in target}) == 2
    cluster.assert_tidy()


def test_an_upload_that_ends_with_200_and_an_error_has_failed(cluster):
    gateway, endpoint = cluster.gateway()
    server = cluster.start({**endpoint, **SMALL_PARTS, "s3.max_attempts": 2})
    failure = Refusal(200, "InternalError").answer()
    gateway.meddle = lambda method, target, go_on: (
        failure if method == "POST" and "uploadId" in target else go_on()
    )
    assert "InternalError" in server.post_query(LARGE).error["message"]
    assert not cluster.s3.list_multipart_uploads(Bucket=BUCKET, Prefix=cluster.name).get("Uploads")
    assert cluster.paths() == {"mark"}


def test_a_store_that_stalls_fails_the_statement_and_nothing_after_it(cluster):
    gateway, endpoint = cluster.gateway()
    writer = cluster.start()
    reader = cluster.start({**endpoint, "s3.timeout": "1s", "s3.max_attempts": 1})
    gateway.meddle = lambda *_: time.sleep(30)
    writer.sql("CREATE TABLE t AS SELECT 1 AS n")
    response = reader.post_query("TABLE t")
    assert (response.status, response.error["code"]) == (503, "57P03")
    assert "manifest.hdx" in response.text and "too slow" in response.text
    gateway.mend()
    assert reader.sql("TABLE t") == [(1,)]


def test_the_cache_spares_requests_and_keeps_to_its_budget(cluster):
    gateway, endpoint = cluster.gateway()
    server = cluster.start({**endpoint, **NO_CACHES, "s3.cache_bytes": "1MB"})
    server.sql(LARGE)
    server.sql("CREATE TABLE u AS SELECT generate_series(1, 5000) AS n")
    assert server.sql("SELECT count(DISTINCT b) FROM t") == [(220_000,)]
    # Of two threads that fetch one chunk, the second leaves the slot that it cleared free.
    assert 7 << 17 <= server.metric("winnow_s3_cached_bytes") <= 1 << 20
    counts = []
    for _ in range(2):
        gateway.visits.clear()
        assert server.sql("SELECT n FROM u WHERE n = 77") == [(77,)]
        counts.append(len(gateway.visits))
    assert counts == [2, 0]
    assert list(server.data_dir.iterdir()) == []


def longest_chain(visits):
    """How many of them can have followed one another."""
    length, free_at = 0, 0
    for visit in sorted(visits, key=lambda each: each.end):
        if visit.start >= free_at:
            length, free_at = length + 1, visit.end
    return length


def test_a_look_up_asks_only_for_what_the_filters_pass(cluster):
    """With -s, it prints the times too."""
    partitions = 1000 if REAL_PARTS else 200
    loader = cluster.start({"storage.max_partition_rows": 1000})
    loader.sql(
        "CREATE TABLE t AS SELECT md5(g::text) AS id, g, 'row ' || g AS body "
        f"FROM generate_series(1, {partitions * 1000}) g"
    )
    gateway, endpoint = cluster.gateway()
    server = cluster.start({**endpoint, **NO_CACHES})
    gateway.delay_seconds = 0.02

    def look_up(row, **settings):
        gateway.visits.clear()
        key = hashlib.md5(str(row).encode()).hexdigest()
        answer = server.query(f"SELECT g, body FROM t WHERE id = '{key}'", **settings)
        assert answer["rows"] == [[row, f"row {row}"]]
        return answer["statistics"], list(gateway.visits)

    figures = []
    for row in range(7, partitions * 1000, partitions * 111):
        funnel, visits = look_up(row)
        slow_funnel, all_visits = look_up(row, partition_bloom_pruning="off")
        asked = {re.search(r"partitions/(\d+)", visit.target)[1] for visit in visits}
        assert funnel["partitions_total"] == partitions
        assert len(asked) == funnel["partitions_pruned_by_index"] + funnel["partitions_read"]
        assert 5 * len(visits) <= len(all_visits)
        assert longest_chain(visits) <= 12
        figures.append(
            [len(visits), len(all_visits), funnel["elapsed_ms"], slow_funnel["elapsed_ms"]]
        )
    medians = [round(statistics.median(column)) for column in zip(*figures)]
    print(
        "requests with and without filters, and their ms:",
        medians,
        "most",
        max(figures, key=lambda f: f[2]),
    )
