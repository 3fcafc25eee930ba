"""TLS on both ports, with certificates that the tests make."""

import http.client
import ssl
import struct
import subprocess

import psycopg
import pytest
from conftest import HOST, PATIENCE_SECONDS, run_winnow
from users import account, bearer, connect_as, reload, start_with_file, token_of
from wire import Wire, packet, startup

USERS = [account("ada", "admin")]
SSL_REQUEST = packet(struct.pack("!I", 1234 << 16 | 5679))
ELLIPTIC = ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"]


def make_certificate(folder, name, key=ELLIPTIC):
    files = {"cert_file": str(folder / f"{name}.crt"), "key_file": str(folder / f"{name}.key")}
    command = ["openssl", "req", "-x509", "-newkey", *key, "-nodes", "-subj", f"/CN={name}"]
    command += ["-addext", f"subjectAltName=IP:{HOST}"]
    command += ["-out", files["cert_file"], "-keyout", files["key_file"]]
    subprocess.run(command, check=True, capture_output=True)
    return files


@pytest.fixture
def tls(tmp_path):
    return make_certificate(tmp_path, "first")


@pytest.fixture
def server(start_server, tmp_path, tls):
    return start_with_file(start_server, tmp_path, users=USERS, tls=tls)


def connect_securely(server, tls, **options):
    return connect_as(server, "ada", sslmode="verify-full", sslrootcert=tls["cert_file"], **options)


def https(server, tls):
    context = ssl.create_default_context(cafile=tls["cert_file"])
    return http.client.HTTPSConnection(
        HOST, server.http_port, context=context, timeout=PATIENCE_SECONDS
    )


def ask(connection, statement):
    connection.request("POST", "/query?format=csv", statement, bearer("ada"))
    return connection.getresponse().read().decode().split()[1:]


@pytest.mark.parametrize("key", [ELLIPTIC, ["rsa:2048", "-sha384"]])
def test_scram_is_bound_to_the_channel(start_server, tmp_path, key):
    tls = make_certificate(tmp_path, "bound", key)
    server = start_with_file(start_server, tmp_path, users=USERS, tls=tls)
    for binding in ["require", "disable"]:
        with connect_securely(server, tls, channel_binding=binding) as connection:
            assert connection.pgconn.ssl_in_use


def test_large_requests_and_answers_pass_whole(server, tls, tmp_path):
    rows = 100_000
    file = tmp_path / "rows.csv"
    file.write_text("n,text\n" + "".join(f"{n},{'x' * 50}\n" for n in range(rows)))
    url = ["--url", server.url.replace("http", "https"), "--ca-file", tls["cert_file"]]
    loaded = run_winnow("load", "t", file, *url, environment={"WINNOW_TOKEN": token_of("ada")})
    assert loaded.returncode == 0, loaded.stderr

    connection = https(server, tls)
    for _ in range(2):
        assert ask(connection, "SELECT n FROM t") == [str(n) for n in range(rows)]
    with connect_securely(server, tls) as secure:
        long = "y" * 5_000_000
        assert secure.execute("SELECT %s", [long]).fetchall() == [(long,)]
        assert len(secure.execute("TABLE t").fetchall()) == rows


def test_the_commands_check_the_certificate_and_its_name(server, tls):
    for host, trust, reason in [
        (HOST, {}, "self-signed certificate"),
        ("localhost", {"WINNOW_CA_FILE": tls["cert_file"]}, "hostname mismatch"),
        (HOST, {"WINNOW_CA_FILE": tls["cert_file"]}, "requires a login"),
    ]:
        url = f"https://{host}:{server.http_port}"
        result = run_winnow("sql", "SELECT 1", "--url", url, environment=trust)
        assert result.returncode == 1 and reason in result.stderr


def test_sighup_brings_a_new_certificate_and_keeps_connections(server, tls, tmp_path):
    with connect_securely(server, tls) as old:
        old_https = https(server, tls)
        assert ask(old_https, "SELECT 1") == ["1"]
        other = make_certificate(tmp_path, "other")
        assert not reload(server, users=USERS, tls={**tls, "key_file": other["key_file"]})
        connect_securely(server, tls).close()

        # The same paths, as after a renewal.
        (tmp_path / "old.crt").write_bytes((tmp_path / "first.crt").read_bytes())
        make_certificate(tmp_path, "first")
        assert reload(server, users=USERS, tls=tls)
        connect_securely(server, tls, channel_binding="require").close()
        assert ask(https(server, tls), "SELECT 2") == ["2"]
        with pytest.raises(psycopg.OperationalError, match="certificate verify failed"):
            connect_securely(server, {"cert_file": str(tmp_path / "old.crt")})
        assert old.execute("SELECT 3").fetchall() == [(3,)]
        assert ask(old_https, "SELECT 4") == ["4"]


def test_clients_in_the_clear_are_refused_as_the_setting_says(server, tls):
    connect_as(server, "ada", sslmode="disable").close()
    assert reload(server, users=USERS, tls={**tls, "plain_clients": "none"})

    with pytest.raises(psycopg.OperationalError, match="requires TLS"):
        connect_as(server, "ada", sslmode="disable")
    refusal = server.request("POST", "/query", "SELECT 1", bearer("ada"))
    assert "requires TLS" in refusal.error["message"]
    assert server.request("GET", "/health").status == 200
    connect_securely(server, tls).close()


def test_what_is_sent_in_the_clear_after_the_request_for_tls_is_not_taken(server):
    with Wire(server) as wire:
        wire.send(SSL_REQUEST, startup(user="ada"))
        answer = wire.reader.read()
    assert answer.startswith(b"S") and b"SCRAM" not in answer


def test_tls_may_begin_without_a_request_on_the_postgres_port(server, tls):
    context = ssl.create_default_context(cafile=tls["cert_file"])
    context.set_alpn_protocols(["postgresql"])
    with Wire(server) as wire, context.wrap_socket(
        wire.socket.dup(), server_hostname=HOST
    ) as secure:
        secure.sendall(startup(user="ada"))
        assert secure.selected_alpn_protocol() == "postgresql"
        assert b"SCRAM-SHA-256-PLUS" in secure.recv(1000)


def test_a_bad_file_stops_start_up_and_is_named(tmp_path, tls):
    for settings, reason in [
        ({"cert_file": tls["cert_file"]}, "needs both"),
        ({"plain_clients": "none"}, "no tls.cert_file"),
        ({**tls, "cert_file": "absent.crt"}, 'tls.cert_file "absent.crt": No such file'),
        ({**tls, "key_file": tls["cert_file"]}, "cannot use tls.key_file"),
    ]:
        flags = [f"--set=tls.{name}={path}" for name, path in settings.items()]
        result = run_winnow("serve", "--data-dir", tmp_path / "data", *flags)
        assert result.returncode == 1 and reason in result.stderr
