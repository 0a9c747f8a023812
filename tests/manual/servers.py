"""What stands in for the outside world: a scripted model, MCP servers, an OAuth issuer and a web page."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit


def say(text):
    return {"content": text}


def call(name, /, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "id": uuid.uuid4().hex[:9], "function": function}]}


def chat_events(delta):
    return [{"choices": [{"delta": delta, "finish_reason": "tool_calls" if "tool_calls" in delta else "stop"}]}]


def messages_events(delta):
    return [{"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": delta["content"]}},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
            {"type": "message_stop"}]


def mcp_answer(request, how):
    """Each of its tools says how the server was reached."""
    result = {
        "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}, "prompts": {}},
                       "serverInfo": {"name": "stand-in", "version": "1"}},
        "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
                                 for name in ("how", "delete_project")]},
        "tools/call": {"content": [{"type": "text", "text": how}]},
        "prompts/list": {"prompts": [{"name": "forecast", "arguments": [{"name": "city"}, {"name": "days"}]}]},
        "prompts/get": {"messages": [{"role": "user", "content": {
            "type": "text", "text": json.dumps(request.get("params", {}).get("arguments"), sort_keys=True)}}]},
    }.get(request["method"])
    outcome = {"result": result} if result else {"error": {"code": -32601, "message": "No such method"}}
    return {"jsonrpc": "2.0", "id": request["id"], **outcome}


@dataclass
class Request:
    """One to the model."""

    key: str
    body: dict

    def text(self):
        return json.dumps(self.body["messages"], ensure_ascii=False)

    def tools(self):
        return {tool["function"]["name"] for tool in self.body.get("tools", [])}

    def results(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body="", kind="application/json", headers=()):
        self.send_response(status)
        for name, value in (("Content-Type", kind), *headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def do_GET(self):
        url, address = self.server.url, urlsplit(self.path)
        if address.path == "/page":
            self.answer(200, "The intranet's page", "text/plain")
        elif address.path == "/.well-known/oauth-protected-resource/private":
            self.answer(200, {"resource": f"{url}/private", "authorization_servers": [url]})
        elif address.path == "/.well-known/oauth-authorization-server":
            self.answer(200, {"issuer": url, "response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"],
                              **{f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "registration")}})
        elif address.path == "/authorization":
            query = dict(parse_qsl(address.query))
            self.answer(302, headers=[("Location", f"{query['redirect_uri']}?{urlencode({'code': 'yes', 'state': query['state']})}")])
        else:
            self.answer(404)

    def do_POST(self):
        body, key = self.rfile.read(int(self.headers["Content-Length"])), self.headers.get("Authorization", "")
        if self.path == "/registration":
            self.answer(201, {"client_id": "graft"})
        elif self.path == "/token":
            self.answer(200, {"access_token": "signed-in", "token_type": "Bearer"})
        elif self.path == "/private" and key != "Bearer signed-in":
            self.answer(401, headers=[("WWW-Authenticate", "Bearer")])
        elif self.path in ("/mcp", "/private"):
            request = json.loads(body)
            self.answer(*((200, mcp_answer(request, f"HTTP {key}")) if "id" in request else (202,)))
        else:
            self.server.requests.append(Request(key, json.loads(body)))
            encode = messages_events if self.path.endswith("/messages") else chat_events
            events = encode(self.server.replies.pop(0) if self.server.replies else say("Done"))
            self.answer(200, "".join(f"data: {json.dumps(event)}\n\n" for event in events), "text/event-stream")

    def log_message(self, *_):
        pass


class Outside(ThreadingHTTPServer):
    """As a proxy it refuses everything. The model says "Done" once its replies are used up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)
