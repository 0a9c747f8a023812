"""A model on loopback with a script for each wire: "completions", "messages" and "responses"."""

import json
import threading
import uuid
from collections import defaultdict, deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    name: str
    arguments: dict
    namespace: str | None = None


# In a script: the request gets no answer.
SILENCE = object()


def completions(reply, key):
    if isinstance(reply, Call):
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        choice = {"delta": {"tool_calls": [{"index": 0, "id": key, "function": function}]}, "finish_reason": "tool_calls"}
    else:
        choice = {"delta": {"content": reply}, "finish_reason": "stop"}
    return [{"choices": [choice]}]


def messages(reply, key):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": key, "name": reply.name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 100, "output_tokens": 10}
    return [{"type": "message_start", "message": {"id": key, "type": "message", "role": "assistant", "model": "scripted",
                                                  "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"}]


def responses(reply, key):
    if isinstance(reply, Call):
        item = {"type": "function_call", "id": key, "call_id": key, "name": reply.name, "namespace": reply.namespace,
                "arguments": json.dumps(reply.arguments)}
        streamed = []
    else:
        item = {"type": "message", "id": key, "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
        streamed = [{"type": "response.output_item.added", "item": item | {"content": []}},
                    {"type": "response.output_text.delta", "item_id": key, "delta": reply}]
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    return [{"type": "response.created", "response": {"id": key}}, *streamed,
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": key, "usage": usage}}]


WIRES = {wire.__name__: wire for wire in (completions, messages, responses)}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        wire = self.path.split("?")[0].rsplit("/", 1)[-1]
        if wire not in WIRES:
            return self.send_error(404)
        reply = self.server.reply_to(wire, body)
        if reply is SILENCE:
            return self.server.closing.wait()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in WIRES[wire](reply, f"id_{uuid.uuid4().hex}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """A reply is a text, a Call or SILENCE. A request with no tools or a fixed format, as for a title, is not counted."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scripts, self.requests = defaultdict(deque), defaultdict(list)
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *details):
        self.closing.set()
        self.shutdown()
        super().__exit__(*details)

    def reply_to(self, wire, body):
        request = json.loads(body)
        has_tools = request.get("tools") or any("tools" in item for item in request.get("input", []))
        if not has_tools or "format" in request.get("text", {}):
            return "Aside"
        self.requests[wire].append(body)
        return self.scripts[wire].popleft() if self.scripts[wire] else "Nothing more"
