"""What the tests of backups share."""

import shutil
import socket
import threading

from conftest import HOST, PATIENCE_SECONDS, run_winnow


def back_up(server, folder, **options):
    result = run_winnow("backup", folder, "--url", server.url, **options)
    assert result.returncode == 0, result.stderr
    return result


def refusal(*arguments, **options):
    """The message of a command that must fail."""
    result = run_winnow(*arguments, **options)
    assert result.returncode == 1, result.stdout
    return result.stdout + result.stderr


def assert_sound(folder):
    result = run_winnow("check", folder)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def restore_into(server, backup):
    """Replaces the server's data folder, and starts the server on it."""
    if server.process:
        server.stop()
    shutil.rmtree(server.data_dir)
    result = run_winnow("restore", backup, "--data-dir", server.data_dir)
    assert result.returncode == 0, result.stderr
    assert "note" not in assert_sound(server.data_dir)
    return server.start()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def flip_a_bit(path, offset=None):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 if offset is None else offset] ^= 1
    path.write_bytes(content)


class Valve:
    """Relays one connection to a server, and stops after so many bytes of the answer."""

    def __init__(self, server, stops_after):
        self._listener = socket.create_server((HOST, 0))
        self._upstream = socket.socket()
        self._upstream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        self._upstream.connect((HOST, server.http_port))
        self.url = f"http://{HOST}:{self._listener.getsockname()[1]}"
        self._has_stopped = threading.Event()
        self._goes_on = threading.Event()
        self._fault = None
        threading.Thread(target=self._relay, args=[stops_after], daemon=True).start()

    def wait(self):
        assert self._has_stopped.wait(PATIENCE_SECONDS)

    def open(self, fault=None):
        """`fault` is "cut", or "flip" for one wrong bit."""
        self._fault = fault
        self._goes_on.set()

    def _relay(self, bytes_left):
        with self._listener, self._listener.accept()[0] as client, self._upstream as upstream:
            request = b""
            while not request.endswith(b"\r\n0\r\n\r\n"):
                request += client.recv(65536)
            upstream.sendall(request)
            while bytes_left and (piece := upstream.recv(min(bytes_left, 65536))):
                client.sendall(piece)
                bytes_left -= len(piece)

            self._has_stopped.set()
            self._goes_on.wait(PATIENCE_SECONDS)
            if self._fault == "flip":
                client.sendall(bytes([upstream.recv(1)[0] ^ 1]))
            while self._fault != "cut" and (piece := upstream.recv(65536)):
                client.sendall(piece)
