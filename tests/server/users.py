"""Servers with users. The verifiers are made here, by other code than the server's."""

import base64
import hashlib
import hmac
import json
import signal

import psycopg
from conftest import HOST, wait_until


def password_of(name):
    return f"{name}'s pass-phrase"


def token_of(name):
    return f"token-of-{name}-0123456789"


def password_verifier(password, salt=b"sixteen-byte-slt"):
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 4096)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    parts = [salt, stored_key, hmac.digest(salted, b"Server Key", "sha256")]
    return "SCRAM-SHA-256$4096:{}${}:{}".format(*(base64.b64encode(p).decode() for p in parts))


def account(name, role, **more):
    token = "sha256:" + hashlib.sha256(token_of(name).encode()).hexdigest()
    password = password_verifier(password_of(name))
    return {"name": name, "role": role, "password": password, "token": token, **more}


def bearer(name):
    return {"Authorization": "Bearer " + token_of(name)}


def basic(name, secret):
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{secret}".encode()).decode()}


def connect_as(server, name, **options):
    options = {"host": HOST, "password": password_of(name), "autocommit": True, **options}
    return psycopg.connect(port=server.pg_port, dbname="winnow", user=name, **options)


def query_as(server, name, statement):
    return server.request("POST", "/query", statement, bearer(name))


def start_with_file(start_server, folder, **settings):
    """A server whose settings `reload` can change. JSON is YAML too."""
    path = folder / "winnow.yaml"
    path.write_text(json.dumps(settings))
    server = start_server(arguments=["--config", path])
    server.config_path = path
    return server


def reload(server, **settings):
    """Returns whether the server took the new settings."""

    def outcomes():
        return [server.log.count(text) for text in ["reloaded the", "keeping the old"]]

    before = outcomes()
    server.config_path.write_text(json.dumps(settings))
    server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: outcomes() != before, "the server has read its settings")
    return outcomes()[0] > before[0]
