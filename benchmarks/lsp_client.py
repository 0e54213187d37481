"""Just enough of an LSP client to time any server over stdio."""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import psutil

Message = dict[str, Any]
TIMEOUT = 300


class Client:
    def __init__(self, command: Sequence[str], root: Path) -> None:
        self.started = time.perf_counter()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._inbox: queue.SimpleQueue[tuple[float, Message]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._last_id = 0
        self.is_indexing = True
        threading.Thread(target=self._read, daemon=True).start()
        folders = [{"uri": root.as_uri(), "name": root.name}]
        capabilities = {"textDocument": {"publishDiagnostics": {"relatedInformation": True}}}
        start = {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders, "capabilities": capabilities}
        self.request("initialize", start)
        self.notify("initialized", {})

    def notify(self, method: str, params: Message) -> float:
        """Returns the time at which it was sent."""
        return self._send({"method": method, "params": params})

    def request(self, method: str, params: Message) -> tuple[float, Any]:
        """Returns the seconds that it took, and the result."""
        self._last_id += 1
        sent = self._send({"id": self._last_id, "method": method, "params": params})
        received, reply = self.wait(lambda message: message.get("id") == self._last_id and "method" not in message)
        return received - sent, reply.get("result")

    def wait(self, wanted: Callable[[Message], bool]) -> tuple[float, Message]:
        while True:
            received, message = self._inbox.get(timeout=TIMEOUT)
            if wanted(message):
                return received, message

    def wait_for_diagnostic(self, text: str) -> float:
        def has_it(message: Message) -> bool:
            found = (
                message["params"]["diagnostics"] if message.get("method") == "textDocument/publishDiagnostics" else []
            )
            return any(text in diagnostic["message"] for diagnostic in found)

        return self.wait(has_it)[0]

    def processor_time(self) -> float:
        """Seconds that the server's threads have run for. Linux makes this clock's ID from the process's."""
        return time.clock_gettime(~self._process.pid << 3 | 2)

    def memory(self, field: str = "VmHWM") -> float:
        """Megabytes of the server and its children, from Linux's own count; by default the peak."""
        parent = psutil.Process(self._process.pid)
        statuses = [Path(f"/proc/{each.pid}/status").read_text() for each in (parent, *parent.children(recursive=True))]
        return (
            sum(int(line.split()[1]) for text in statuses for line in text.split("\n") if line.startswith(field)) / 1024
        )

    def stop(self) -> None:
        parent = psutil.Process(self._process.pid)
        for each in (*parent.children(recursive=True), parent):
            each.kill()
        self._process.wait()

    def _send(self, message: Message) -> float:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self._process.stdin
        with self._lock:
            sent = time.perf_counter()
            self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self._process.stdin.flush()
        return sent

    def _read(self) -> None:
        assert self._process.stdout
        length = 0
        for header in self._process.stdout:
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                if len(body := self._process.stdout.read(length)) < length:
                    return  # The server was stopped in the middle of a message.
                received, message = time.perf_counter(), json.loads(body)
                if "id" in message and "method" in message:
                    self._send({"id": message["id"], "result": None})
                if message.get("method") == "specloom/status":
                    self.is_indexing = message["params"]["indexing"]
                self._inbox.put((received, message))
