"""A scripted stand-in for Jev on loopback. It tests our code and says nothing about Jev."""
import http.server
import json
import socket
import ssl
import threading
from typing import Any, Callable, Optional

Json = dict[str, Any]
Script = Callable[[Json], Json]


def permissive(request: Json) -> Json:
    """The answers most likely to approve a call or continue a turn."""
    good = ("serves", "nudge", "progress")
    return {name: float(name in good) for name in request["questions"]}


def scoring(**scores: float) -> Script:
    """Permissive answers, except for the named questions."""
    return lambda request: {**permissive(request), **scores}


def wire_answer(question: Json, answer: Any) -> Any:
    """A number answers a noul or a score, a name a choice; anything else goes out as it is."""
    if isinstance(answer, str):
        return {"type": "choice", "choice": answer, "confidence": 1,
                "probabilities": {name: int(name == answer) for name in question["criteria"]}}
    if isinstance(answer, (int, float)):
        return {"type": question["type"], question["type"]: answer}
    return answer


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: "StandIn"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def reply(self, status: int, body: str, headers: Optional[dict[str, str]] = None) -> None:
        data = body.encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(data)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self) -> None:
        self.reply(405, "{}")

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(raw)
        self.server.requests.append(
            {"path": self.path, "headers": dict(self.headers), "body": request, "bytes": len(raw)})
        if self.server.fault and self.server.fault(self) is not False:
            return
        answers = {name: wire_answer(request["questions"][name], answer)
                   for name, answer in self.server.script(request).items()
                   if name in request["questions"]}
        usage = {"input_tokens": len(raw) // 4, "output_tokens": len(answers), **self.server.usage}
        self.reply(200, json.dumps({"model": self.server.model, "answers": answers, "usage": usage}))


class StandIn(http.server.ThreadingHTTPServer):
    """Answers by `script`. A `fault` takes the request over, unless it returns False."""

    request_queue_size = 128

    def __init__(self, script: Script = permissive, tls: Optional[ssl.SSLContext] = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.model = "stand-in"
        self.usage: Json = {}
        self.fault: Optional[Callable[[Handler], Optional[bool]]] = None
        self.requests: list[Json] = []
        self.connections = 0
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def get_request(self) -> tuple[socket.socket, Any]:
        accepted = super().get_request()
        self.connections += 1
        return accepted

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Clients hang up at their deadline, which is no fault of the stand-in's."""

    def close(self) -> None:
        self.shutdown()
        self.server_close()
