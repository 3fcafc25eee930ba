"""A bare client of PostgreSQL's protocol, for what drivers hide or would never send."""

import socket
import struct

from conftest import HOST, PATIENCE_SECONDS

VERSION_3 = 3 << 16


def string(text):
    return (text.encode() if isinstance(text, str) else text) + b"\0"


def counted(code, values):
    return struct.pack(f"!H{len(values)}{code}", len(values), *values)


def packet(body):
    return struct.pack("!I", len(body) + 4) + body


def message(kind, body=b""):
    return kind.encode() + packet(body)


def startup(version=VERSION_3, **parameters):
    pairs = b"".join(string(name) + string(value) for name, value in parameters.items())
    return packet(struct.pack("!I", version) + pairs + b"\0")


def query(sql):
    return message("Q", string(sql))


def parse(sql, name="", types=()):
    return message("P", string(name) + string(sql) + counted("I", types))


def bind(values=(), statement="", portal="", formats=(), result_formats=()):
    body = string(portal) + string(statement) + counted("h", formats)
    body += struct.pack("!H", len(values))
    for value in values:
        body += struct.pack("!i", -1) if value is None else struct.pack("!i", len(value)) + value
    return message("B", body + counted("h", result_formats))


def describe(kind, name=""):
    return message("D", kind.encode() + string(name))


def execute(portal="", limit=0):
    return message("E", string(portal) + struct.pack("!i", limit))


def close(kind, name=""):
    return message("C", kind.encode() + string(name))


SYNC = message("S")
FLUSH = message("H")


class Answer(list):
    """Messages from the server, as pairs of a type and a body."""

    @property
    def kinds(self):
        return "".join(kind for kind, _ in self)

    def bodies(self, kind):
        return [body for found, body in self if found == kind]

    @property
    def error(self):
        (body,) = self.bodies("E")
        return {field[0]: field[1:] for field in body.decode().split("\0") if field}

    @property
    def tags(self):
        return [body[:-1].decode() for body in self.bodies("C")]

    @property
    def status(self):
        return self.bodies("Z")[-1].decode()

    @property
    def rows(self):
        return [self._cells(body[2:]) for body in self.bodies("D")]

    @staticmethod
    def _cells(data):
        cells = []
        while data:
            (length,) = struct.unpack_from("!i", data)
            cells.append(None if length < 0 else data[4:][:length])
            end = 4 + max(length, 0)
            data = data[end:]
        return cells


class Wire:
    def __init__(self, server):
        self.socket = socket.create_connection((HOST, server.pg_port), PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.reader.close()
        self.socket.close()

    def log_in(self, **parameters):
        return self.ask(startup(user="tester", database="winnow", **parameters))

    def send(self, *messages):
        self.socket.sendall(b"".join(messages))

    def read(self, until="Z"):
        """Reads up to a message of the given type, or to the end of the connection."""
        answer = Answer()
        while header := self.reader.read(5):
            kind, length = struct.unpack("!cI", header)
            answer.append((kind.decode(), self.reader.read(length - 4)))
            if kind.decode() == until:
                break
        return answer

    def ask(self, *messages, until="Z"):
        self.send(*messages)
        return self.read(until)
