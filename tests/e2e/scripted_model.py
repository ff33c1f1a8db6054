"""A scripted stand-in for the Anthropic Messages API, on loopback."""
import http.server
import json
import threading
from typing import Any, Union

Json = dict[str, Any]
Turn = Union[str, Json]  # Closing text, or {"name": tool, "input": {...}}.


def stream_of(model: str, block: Json) -> list[Json]:
    usage = {"input_tokens": 100, "output_tokens": 10}
    empty: Json
    if block["type"] == "text":
        empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty, delta = {**block, "input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    return [{"type": "message_start", "message": {"id": f"msg_{block.get('id', id(block))}", "type": "message",
                                                  "role": "assistant", "model": model, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": empty},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "usage": usage,
             "delta": {"stop_reason": "end_turn" if block["type"] == "text" else "tool_use"}},
            {"type": "message_stop"}]


class Handler(http.server.BaseHTTPRequestHandler):
    server: "ScriptedModel"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.split("?")[0] != "/v1/messages":
            return self.send_error(404)
        events = stream_of(body["model"], self.server.next_block(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode())


class ScriptedModel(http.server.ThreadingHTTPServer):
    """Plays `turns` in order. Requests that offer no tools, such as for a title, are not turns."""

    def __init__(self, turns: list[Turn]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.turns = list(turns)
        self.requests: list[Json] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_block(self, request: Json) -> Json:
        if not request.get("tools"):
            return {"type": "text", "text": "ok"}
        self.requests.append(request)
        turn = self.turns.pop(0) if self.turns else "Done."
        if isinstance(turn, str):
            return {"type": "text", "text": turn}
        return {"type": "tool_use", "id": f"toolu_{len(self.requests)}", **turn}
