"""A relay to PostgreSQL that, once told where, cuts the next connection on which Winnow commits."""

import contextlib
import select
import socket
import socketserver
import threading

from conftest import HOST

PIECE_BYTES = 1 << 16


class Passage(socketserver.BaseRequestHandler):
    def handle(self):
        self.cut = None
        with socket.create_connection((HOST, self.server.target)) as self.far:
            with contextlib.suppress(OSError):
                while self.pass_on():
                    pass

    def pass_on(self):
        """Returns whether the connection goes on."""
        [source, *_] = select.select([self.request, self.far], [], [])[0]
        data = source.recv(PIECE_BYTES)
        if source is self.far:
            self.request.sendall(data)
            return data
        if b"INSERT INTO commits" in data:
            self.cut, self.server.cut = self.server.cut, None
        if self.cut == "within a message":
            # PostgreSQL gets one whole message and a part of the next, and never hears of the cut.
            self.far.sendall(data[: int.from_bytes(data[1:5], "big") + 10])
            self.request.shutdown(socket.SHUT_RDWR)
            while self.far.recv(PIECE_BYTES):
                pass
            return False
        if self.cut and b"COMMIT" in data:
            if self.cut == "after the commit":
                self.far.sendall(data)
                self.far.recv(PIECE_BYTES)
            return False
        self.far.sendall(data)
        return data


class CuttingRelay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target):
        super().__init__((HOST, 0), Passage)
        self.target, self.cut = target, None
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
