"""A scripted stand-in, on loopback, for the model APIs that Codex, Gemini CLI and Copilot CLI call."""
import http.server
import json
import threading
from typing import Any, Union

from scripted_model import Json, Turn


def as_response(turn: Turn, call_id: str) -> list[Union[Json, str]]:
    """OpenAI Responses. An input that is text goes to a free-form tool."""
    item: Json
    if isinstance(turn, str):
        item = {"type": "message", "id": call_id, "role": "assistant",
                "content": [{"type": "output_text", "text": turn}]}
    elif isinstance(turn["input"], str):
        item = {"type": "custom_tool_call", "call_id": call_id, **turn}
    else:
        item = {"type": "function_call", "call_id": call_id, "name": turn["name"],
                "arguments": json.dumps(turn["input"])}
    return [{"type": "response.created", "response": {"id": call_id}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": call_id}}]


def as_chat(turn: Turn, call_id: str) -> list[Union[Json, str]]:
    """OpenAI Chat Completions."""
    delta: Json = {"content": turn} if isinstance(turn, str) else {"tool_calls": [
        {"index": 0, "id": call_id, "type": "function",
         "function": {"name": turn["name"], "arguments": json.dumps(turn["input"])}}]}
    choice = {"index": 0, "delta": {"role": "assistant", **delta},
              "finish_reason": "stop" if isinstance(turn, str) else "tool_calls"}
    return [{"id": call_id, "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": [choice]},
            "[DONE]"]


def as_gemini(turn: Turn, call_id: str) -> list[Union[Json, str]]:
    part: Json = {"text": turn} if isinstance(turn, str) else {
        "functionCall": {"id": call_id, "name": turn["name"], "args": turn["input"]}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


STREAMS = {"/responses": as_response, "/chat/completions": as_chat, ":streamGenerateContent": as_gemini}


class Handler(http.server.BaseHTTPRequestHandler):
    server: "ScriptedApis"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stream = next((stream for end, stream in STREAMS.items() if self.path.split("?")[0].endswith(end)), None)
        if not stream:
            return self.send_error(404)
        events = stream(self.server.next_turn(request), f"call_{len(self.server.requests)}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())


class ScriptedApis(http.server.ThreadingHTTPServer):
    """Plays `turns` in order. A request that offers no tools, or wants a title in a given format, is not a turn."""

    def __init__(self, turns: list[Turn]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.turns = list(turns)
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_turn(self, request: Json) -> Turn:
        if not request.get("tools") or "format" in (request.get("text") or {}):
            return "ok"
        self.requests.append(request)
        return self.turns.pop(0) if self.turns else "Done."
