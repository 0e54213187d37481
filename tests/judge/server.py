"""A chat server on loopback that answers as a test tells it to."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from specloom import service


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def text(self):
        return self.body["messages"][-1]["content"]

    @property
    def rules(self):
        whole = "\n".join(message["content"] for message in self.body["messages"])
        return {name for name in service.model_rules() if f"\n{name}: " in whole or f"\nCheck {name}: " in whole}


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    is_cut: bool = False  # The connection closes halfway through.


def says(content, finish_reason="stop"):
    return Reply({"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]})


def claim(*places, rule="contradiction", **more):
    """Each place is a file and a quote, and perhaps a replacement."""
    listed = [dict(zip(("file", "quote", "replacement"), place, strict=False)) for place in places]
    return {"rule": rule, "conviction": 85, "message": "They differ.", "places": listed, **more}


def finds(*claims):
    return says(json.dumps({"findings": claims}))


def placed(text, *quotes):
    """Each quote with the file that a request shows it in."""
    return [([None, *re.findall("^=== (.*)", text[: text.index(each)], re.MULTILINE)][-1], each) for each in quotes]


def refuses(status, message="", **headers):
    return Reply({"error": {"message": message}}, status, {name.replace("_", "-"): v for name, v in headers.items()})


def spots(rule, *quotes, **more):
    """A model that reports one fault, but only to a request that shows it the evidence."""

    def answer(request):
        if rule not in request.rules or not all(each in request.text for each in quotes):
            return finds()
        return finds(claim(*placed(request.text, *filter(None, quotes)), rule=rule, **more))

    return answer


class ChatServer:
    def __init__(self):
        self.answer = lambda request: finds()
        self.requests = []
        self.most_at_once = 0
        self.closing = threading.Event()
        self._at_once = 0
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.chat = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def hang(self, request=None):
        self.closing.wait(60)
        return finds()

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def serve(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            return self.answer(request)
        finally:
            with self._lock:
                self._at_once -= 1


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.chat.serve(Request(self.path, dict(self.headers), body, time.time()))
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        with suppress(OSError):  # The client may have given up.
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(data), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data[: len(data) // 2] if reply.is_cut else data)

    def log_message(self, *arguments):
        pass
