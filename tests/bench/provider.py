"""A Chat Completions server that answers at once or at a set pace, and notes when each request came."""

import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def encode(deltas, finish):
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode() + b"data: [DONE]\n\n"


def say(*pieces):
    return encode(({"content": piece} for piece in pieces), "stop")


def calls(name, each):
    """One reply that calls the tool with each of these arguments."""
    return encode([{"tool_calls": [{"index": index, "id": f"call_{time.monotonic_ns()}_{index}",
                                    "function": {"name": name, "arguments": json.dumps(arguments)}}
                                   for index, arguments in enumerate(each)]}], "tool_calls")


def call(name, /, **arguments):
    return calls(name, [arguments])


@dataclass
class Paced:
    """A reply whose events are sent one by one, at a steady rate."""

    body: bytes
    per_second: int = 1000

    def __len__(self):
        return len(self.body)

    def write_to(self, stream):
        begun = time.perf_counter()
        for number, event in enumerate(self.body.split(b"\n\n")[:-1]):
            time.sleep(max(0, begun + number / self.per_second - time.perf_counter()))
            stream.write(event + b"\n\n")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.server.last_request = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.arrivals.append(time.perf_counter())
        body = next(self.server.replies, say("Finished"))
        head = f"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: {len(body)}\r\n\r\n"
        if isinstance(body, Paced):
            self.wfile.write(head.encode())
            body.write_to(self.wfile)
        else:
            self.wfile.write(head.encode() + body)
        self.server.answered += 1


class Provider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, replies):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies = iter(replies)
        self.arrivals = []
        self.answered = 0
        self.last_request = b""
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

    def steps(self):
        """Milliseconds from each request to the next."""
        return [1000 * (later - earlier) for earlier, later in zip(self.arrivals, self.arrivals[1:])]

    def last_result(self):
        return json.loads(self.last_request)["messages"][-1]["content"]
