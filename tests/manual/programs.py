"""Programs that a test talks to while they run."""

import fcntl
import json
import os
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress

PATIENCE = 60


def eventually(look, explain=str):
    """What `look` gives, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(explain())
        time.sleep(0.02)
    return found


class Peer:
    """The calling end of JSON-RPC, a message a line."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.heard = []
        self.calls = 0

    def send(self, **message):
        self.writer.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.writer.flush()

    def answers(self, method, params):
        self.calls += 1
        self.send(id=self.calls, method=method, params=params)
        for message in map(json.loads, self.reader):
            if "method" in message:
                self.heard.append(message)
            elif "error" in message and message["id"] == self.calls:
                raise RuntimeError(f"{method}: {message['error']['message']}")
            yield message
        raise EOFError(method)

    def call(self, method, /, **params):
        return next(one["result"] for one in self.answers(method, params) if "result" in one and one["id"] == self.calls)

    def stream(self, method, /, **params):
        """The items of a stream of Remote."""
        return (one["params"]["item"] for one in self.answers(method, params)
                if one.get("method") == "$/item" and one["params"]["requestId"] == self.calls)


class Terminal:
    """Shell lines in a pseudo-terminal."""

    def __init__(self, lines, **options):
        self.master, side = os.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("4H", 40, 150, 0, 0))
        self.process = subprocess.Popen(["setsid", "--ctty", "bash", "-ec", lines], stdin=side, stdout=side, stderr=side, **options)
        os.close(side)
        self.output = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.master)
        self.process.wait(PATIENCE)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def text(self):
        """All that has been written, without control codes."""
        with suppress(OSError):
            while select.select([self.master], [], [], 0)[0]:
                self.output += os.read(self.master, 1 << 16)
        return re.sub(r"\x1b(\[[0-?]*[@-~]|\(B)|\r", "", self.output.decode(errors="replace"))

    def finish(self, seconds=PATIENCE):
        """Agrees to each review, and gives the output."""
        agreed, deadline = 0, time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            if self.text().count("[y/N]") > agreed:
                agreed += 1
                self.type("y\n")
            select.select([self.master], [], [], 0.02)
        assert self.process.returncode == 0, self.text()
        return self.text()

    def screen(self):
        """Has `graft tui` draw all of it again, since it otherwise writes only the cells that change."""
        self.output = b""
        self.type("\x0c")
        time.sleep(0.1)
        return self.text()

    def shows(self, text):
        return eventually(lambda: text in (screen := self.screen()) and screen, lambda: f"{text} is not in {self.text()}")


class Window:
    """The real window with no display, used through the module of native/window.cpp.in."""

    def __init__(self, process):
        self.process = process

    def do(self, line="look"):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def shows(self, text):
        eventually(lambda: text in "\n".join(self.do()), lambda: f"{text} is not in {self.do()}")

    def drops(self, name):
        eventually(lambda: name not in self.do(), lambda: f"{name} is still in {self.do()}")

    def press(self, name):
        eventually(lambda: name in self.do(f"press {name}"), lambda: f"{name} is not in {self.do()}")
