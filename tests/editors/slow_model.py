"""A model server on loopback that never answers, so that a judge can be seen to start and be cancelled."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextlib.contextmanager
def start():
    """Yields its `url`, the `keys` that it was sent, and an event for when a client has `hung_up`."""
    seen = SimpleNamespace(keys=[], hung_up=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.keys.append(self.headers["Authorization"])
            with contextlib.suppress(ConnectionError):
                self.rfile.read()
            seen.hung_up.set()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        seen.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield seen
        finally:
            server.shutdown()
