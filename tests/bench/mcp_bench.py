"""MCP: what Graft adds to a call, and what hundreds of tools add to a request."""

import json
import statistics
import subprocess
import sys
import time

from inputs import expect
from provider import call

CALLS = 300
SERVER = """
import json, sys
text = {"type": "string", "description": "What the record is called, as its owner would write it"}
tools = [{"name": f"record_{number}", "description": f"Looks up a record of kind {number} and gives all its fields. " * 3,
          "inputSchema": {"type": "object", "properties": {"key": text, "owner": text}, "required": ["key"]},
          "annotations": {"readOnlyHint": True}} for number in range(int(sys.argv[1]))]
line = "\\nA field of the record, with its value."
results = {"initialize": lambda params: {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}},
           "tools/list": lambda params: {"tools": tools},
           "tools/call": lambda params: {"content": [{"type": "text", "text": "found " + params["arguments"]["key"]
                                                      + line * params["arguments"].get("lines", 0)}]}}
for message in map(json.loads, sys.stdin):
    if "id" in message:
        handler = results.get(message["method"])
        answer = {"result": handler(message.get("params"))} if handler else {"error": {"code": -32601, "message": "Unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""


def server_with(user, tools):
    """The server's command, and the flags that give it to Graft."""
    command = [sys.executable, "-c", SERVER, str(tools)]
    config = {"serverName": "records", "command": command[0], "args": command[1:]}
    patch = user.home / f"mcp-{tools}.yml"
    patch.write_text(json.dumps([{"insert": [{"name": "mcp-client", "config": config}]}]))
    return command, ["--patch", str(patch)]


def bare_call(command):
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for number in range(CALLS):
            begun = time.perf_counter()
            params = {"name": "record_0", "arguments": {"key": str(number)}}
            print(json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}), file=server.stdin, flush=True)
            answer = json.loads(server.stdout.readline())
            times.append(1000 * (time.perf_counter() - begun))
            expect(answer["result"]["content"][0]["text"], f"found {number}")
    return statistics.median(times)


def mcp_call(user):
    command, flags = server_with(user, 1)
    for number in range(CALLS):
        (user.work / f"{number}.txt").write_text(f"found {number}\n")

    def step(calls):
        provider = user.turn(calls, flags).provider
        expect(provider.last_result(), f"found {CALLS - 1}")
        return statistics.median(provider.steps())

    while True:
        bare = bare_call(command)
        through = step([call("mcp__records__record_0", key=str(number)) for number in range(CALLS)])
        yield {"an MCP call from a bare client (ms)": bare,
               "a whole step with that call (ms)": through,
               "what Graft adds, with its log and next request (ms)": through - bare,
               "an ordinary step, reading a file (ms)": step([call("read", file_path=f"{number}.txt") for number in range(CALLS)])}


def mcp_tools(user):
    _, flags = server_with(user, 500)
    while True:
        first = user.turn(flags=flags)
        expect(first.provider.last_request.decode(), "mcp_search")
        provider = user.turn([call("mcp_search", query="record of kind 417")], flags).provider
        expect(provider.last_result(), "## mcp__records__record_417")
        yield {"first request with no MCP server (KB)": len(user.turn().provider.last_request) / 1000,
               "first request with 500 MCP tools (KB)": len(first.provider.last_request) / 1000,
               "start, one reply, exit, with 500 MCP tools (ms)": first.milliseconds,
               "a search of 500 MCP tools (ms)": provider.steps()[0]}
