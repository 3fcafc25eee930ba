"""An HTTP server on loopback in front of an object store, which logs, delays and fails requests."""

import http.client
import http.server
import threading
import time
from dataclasses import dataclass

from conftest import HOST, PATIENCE_SECONDS


@dataclass
class Visit:
    method: str
    target: str
    host: str
    start: float
    end: float


def forward_to(port):
    """An `answer` that asks the store on that port. Host stays as it was, since it is signed."""
    own = threading.local()

    def answer(method, target, headers, body):
        if not hasattr(own, "connection"):
            own.connection = http.client.HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)
        own.connection.request(method, target, body or None, dict(headers))
        response = own.connection.getresponse()
        kept = {name: response.headers[name] for name in ["ETag", "Content-Length"]}
        return response.status, {k: v for k, v in kept.items() if v}, response.read()

    return answer


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        gateway, start = self.server, time.monotonic()
        size = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(size)
        time.sleep(gateway.delay_seconds)

        def go_on():
            return gateway.answer(self.command, self.path, self.headers, body)

        answer = gateway.meddle(self.command, self.path, go_on) if len(body) == size else None
        visit = Visit(self.command, self.path, self.headers["Host"], start, time.monotonic())
        gateway.visits.append(visit)
        if answer is None:
            self.close_connection = True
            return
        status, headers, content = answer
        self.send_response_only(status)
        headers = {"Content-Length": len(content), **headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)
            self.close_connection = len(content) < int(headers["Content-Length"])

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve


class Gateway(http.server.ThreadingHTTPServer):
    """`meddle(method, target, go_on)` gives the answer, or None to drop the connection."""

    request_queue_size = 1024

    def __init__(self, answer, tls=None):
        super().__init__((HOST, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.visits = []
        self.delay_seconds = 0
        self.mend()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def mend(self):
        self.meddle = lambda method, target, go_on: go_on()

    def handle_error(self, request, client_address):
        """A server that is killed breaks its connections."""

    def stop(self):
        self.shutdown()
        self.server_close()
