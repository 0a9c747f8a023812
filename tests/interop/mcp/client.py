"""The client that the conformance suite starts: `graft host`, with this script as its window, user and model."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import uuid
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CONTEXT = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
SAMPLES = {"string": "text", "number": 2, "integer": 2, "boolean": True, "object": {}, "array": []}
# More than the suite allows, so that it is Graft that must stop offering a sign-in.
PATIENCE = 6


def calls_for(tools):
    if "toolCalls" in CONTEXT:
        return [(f"mcp__suite__{call['name']}", call["arguments"]) for call in CONTEXT["toolCalls"]]
    return [(tool["name"], {key: SAMPLES.get(schema.get("type"), {})
                            for key, schema in tool["parameters"].get("properties", {}).items()})
            for tool in tools if tool["name"].startswith("mcp__")]


class CallsEveryTool(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
        print(*results, sep="\n", file=sys.stderr)
        calls = [] if results else calls_for(tool["function"] for tool in request.get("tools", []))
        delta = {"content": "Done", "tool_calls": [
            {"index": index, "id": f"call{index}", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for index, (name, arguments) in enumerate(calls)]}
        self.send_response(200)
        self.end_headers()
        choice = {"delta": delta, "finish_reason": "tool_calls" if calls else "stop"}
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_):
        pass


def remote(path, method, params=None):
    """Makes one call on a connection of its own, and yields the items that it streams."""
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(str(path))
        lines = link.makefile("rb")
        for name, arguments in (("remote/hello", {"version": 2}), (method, params or {})):
            link.sendall(json.dumps({"jsonrpc": "2.0", "id": name, "method": name, "params": arguments}).encode() + b"\n")
            for message in map(json.loads, lines):
                if "error" in message:
                    sys.exit(message["error"]["message"])
                if "result" in message:
                    break
                if message["method"] == "$/item":
                    yield message["params"]["item"]


def accept_every_form(path):
    for forms in remote(path, "mcp/elicitations"):
        for form in forms[:1]:
            list(remote(path, "mcp/answer", {"id": form["id"], "action": "accept", "content": {}}))


def settled_status(path):
    return next(entry["status"] for overview in remote(path, "mcp/watch") for entry in overview["servers"]
                if entry["status"]["state"] != "starting")


def run_turn(path, folder):
    session = str(uuid.uuid4())
    list(remote(path, "agent/prompt", {
        "sessionId": session, "cwd": str(folder),
        "settings": [{"type": "permission/preset", "data": {"preset": "danger-full-access"}},
                     {"type": "model/selection", "data": {"provider": "deepseek", "model": "scripted"}}],
        "message": {"id": session, "content": [{"type": "text", "text": "Use the tools."}]}}))
    return next(event["data"]["reason"] for page in remote(path, "session/follow", {"sessionId": session})
                for event in page["events"] if event["type"] == "turn/end")


def use(path, folder):
    threading.Thread(target=accept_every_form, args=[path], daemon=True).start()
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(PATIENCE):
        if settled_status(path)["state"] == "needs-sign-in":
            for page in remote(path, "mcp/sign-in", {"name": "suite"}):
                browser.open(page["url"]).close()
        if settled_status(path)["state"] == "connected" and (end := run_turn(path, folder))["kind"] != "completed":
            return str(end)
        if (status := settled_status(path))["state"] != "needs-sign-in":
            return None if status["state"] == "connected" else status["reason"]
    return "the server still wants a sign-in"


def main(graft, url):
    oauth = {"clientMetadataUrl": "https://conformance-test.local/client-metadata.json",
             "clientId": CONTEXT.get("client_id", ""), "clientSecret": CONTEXT.get("client_secret", ""),
             "clientCredentials": "client-credentials" in os.environ["MCP_CONFORMANCE_SCENARIO"]}
    row = {"id": "suite", "name": "mcp-client", "config": {"serverName": "suite", "url": url, "options": {"oauth": oauth}}}
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (home / "work").mkdir()
        (home / "patch.yml").write_text(json.dumps([{"insert": [row]}]))
        model = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), CallsEveryTool))
        threading.Thread(target=model.serve_forever, daemon=True).start()
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "DEEPSEEK_API_KEY": "scripted",
               "DEEPSEEK_BASE_URL": f"http://127.0.0.1:{model.server_port}"}
        host = stack.enter_context(subprocess.Popen([graft, "host", "--patch", home / "patch.yml"], env=env, cwd=home))
        stack.callback(host.terminate)
        while not (sockets := list(home.glob(".graft/run/*.sock"))):
            if host.poll() is not None:
                return "the host did not start"
            time.sleep(0.02)
        return use(sockets[0], home / "work")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
