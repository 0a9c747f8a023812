"""Graft's five interfaces, each driven from outside and timed in the same way."""

import base64
import itertools
import json
import os
import resource
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from growth_job import MARK
from inputs import expect
from provider import Provider
from tui_bench import Terminal
from user import MODEL, until
from window import Window

# Longer than the pauses by which Graft gathers changes before it shows them.
QUIET_SECONDS = 0.14
POLL_SECONDS = 0.003
# Less CPU than this in one poll is rest, such as a caret's blink.
BUSY_NANOSECONDS = 500_000


@dataclass
class Cost:
    """In milliseconds."""

    wall: float
    cpu: float


def cpu_nanoseconds(processes):
    total = 0
    for process in processes:
        with suppress(OSError):
            # The id that clock_getcpuclockid gives, which Python does not offer.
            total += time.clock_gettime_ns(~int(process.name) << 3 | 2)
    return total


def is_at_work(process):
    """Whether a thread of it runs, or waits for a core or the disk."""
    with suppress(OSError):
        return any(path.read_text().rsplit(")")[-1].split()[0] in "RD" for path in process.glob("task/*/stat"))
    return False


class Interface:
    """A subclass has launch(), which sets `provider` and `launched`, and turn(), which runs the job's turn."""

    def __init__(self, user, job):
        self.user, self.job, self.stack = user, job, ExitStack()
        self.replies = itertools.chain(job.replies, itertools.repeat(job.answer))
        self.requests = job.requests or len(job.replies) + 1
        self.flags = ["--session", job.session] if job.session else []

    def close(self):
        self.stack.close()

    def measure(self, act):
        self.launch()
        begun, spent = self.launched, 0
        if not self.job.includes_launch:
            self.get_ready()
            spent, begun = self.cpu_nanoseconds(), time.perf_counter()
        act(self)
        cost = Cost(1000 * (self.finish() - begun), (self.cpu_nanoseconds() - spent) / 1e6)
        expect(self.provider.last_request.decode(), self.job.finds)
        return cost

    def get_ready(self):
        self.job.before(self)

    def finish(self):
        """When the work ended."""
        return time.perf_counter()

    def cpu_nanoseconds(self):
        return cpu_nanoseconds(self.user.processes())


class Command(Interface):
    """A figure is of the whole process."""

    def launch(self):
        self.provider = self.stack.enter_context(Provider(self.replies))
        self.spent = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.launched = time.perf_counter()

    def cpu_nanoseconds(self):
        return 1e9 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(self.spent[:2]))

    def graft(self, *words, piped=""):
        done = subprocess.run([self.user.program, *words], cwd=self.user.work, env=self.user.environment(self.provider),
                              input=piped.encode(), capture_output=True)
        if done.returncode:
            raise RuntimeError(f"graft {words[0]} failed: {done.stderr[-500:]}")
        return done.stdout.decode()

    def say(self, prompt):
        first, _, rest = prompt.partition("\n")
        return self.graft("run", "--model", MODEL, *self.flags, first, piped=rest)

    def turn(self):
        expect(self.say(self.job.prompt), MARK)


class Drawn(Interface):
    """What draws on a screen gives no answer, so its work ends when it and its host come to rest."""

    def get_ready(self):
        self.finish()
        super().get_ready()
        self.finish()

    def finish(self):
        worked = checked = time.perf_counter()
        processes = []
        while not processes or any(map(is_at_work, processes)):
            processes = processes or self.user.processes()
            spent = cpu_nanoseconds(processes)
            while time.perf_counter() < max(worked, checked) + QUIET_SECONDS:
                time.sleep(POLL_SECONDS)
                earlier, spent = spent, cpu_nanoseconds(processes)
                if spent - earlier > BUSY_NANOSECONDS:
                    worked = time.perf_counter()
            processes, checked = self.user.processes(), time.perf_counter()
        return worked

    def await_replies(self, count):
        until(lambda: self.provider.answered >= count, "the model has answered", interval=POLL_SECONDS)

    def turn(self):
        self.say(self.job.prompt)
        self.await_replies(self.requests)


class Desktop(Drawn):
    def launch(self):
        self.window = self.stack.enter_context(Window(self.user, self.replies, flags=self.flags))
        self.provider, self.launched = self.window.provider, self.window.launched
        self.key, self.type = self.window.key, self.window.type

    def get_ready(self):
        if self.job.image:
            self.window.copy(self.job.image, "image/png")
        elif "\n" in self.job.prompt:
            self.window.copy(self.job.prompt.encode())
        super().get_ready()
        self.seen = self.window.screen.pixels()

    def measure(self, act):
        self.seen = None
        cost = super().measure(act)
        if self.window.screen.pixels() == self.seen:
            raise RuntimeError("the window did not change")
        return cost

    def paste(self, _):
        """The job's image or prompt is on the clipboard already."""
        self.key("ctrl+v")

    def say(self, prompt):
        if self.job.image or "\n" in prompt:
            self.paste(prompt)
        self.type("\r" if "\n" in prompt else prompt + "\r")

    def choose(self, command):
        """Finds it in the palette, where Enter then runs it."""
        self.key("ctrl+shift+p")
        self.type(command)


class Tui(Drawn):
    def launch(self):
        self.provider = self.stack.enter_context(Provider(self.replies))
        self.terminal = Terminal([self.user.program, "tui", "--model", MODEL, *self.flags], self.user,
                                 self.user.environment(self.provider))
        self.launched, self.shown = self.terminal.launched, bytearray()
        reader = threading.Thread(target=self.read)
        reader.start()
        self.stack.callback(os.close, self.terminal.master)
        for step in (reader.join, self.terminal.process.wait, self.user.end_processes):
            self.stack.callback(step)
        self.await_text("describe a task")

    def read(self):
        with suppress(OSError):
            while output := os.read(self.terminal.master, 1 << 16):
                self.shown += output

    def await_text(self, text):
        """Waits until it is drawn, and forgets all that has been."""
        wanted = text.encode()
        until(lambda: wanted in self.shown, f"{text} is shown")
        self.shown.clear()

    def type(self, text):
        with open(self.terminal.master, "wb", closefd=False) as keys:
            keys.write(text.encode())

    def paste(self, text):
        self.type(f"\x1b[200~{text}\x1b[201~")

    def say(self, prompt):
        self.paste(prompt)
        self.type("\r")

    def turn(self):
        super().turn()
        self.await_text(MARK)


class Protocol(Interface):
    """JSON-RPC on standard input and output. What precedes an answer is kept unparsed, which costs less."""

    def start(self, *words):
        self.provider = self.stack.enter_context(Provider(self.replies))
        self.launched = time.perf_counter()
        self.process = subprocess.Popen([self.user.program, *words], env=self.user.environment(self.provider), cwd=self.user.work,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.stack.callback(self.process.communicate, timeout=30)

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.send(id="asked", method=method, params=params)
        self.updates = []
        for line in self.process.stdout:
            if b'"id":"asked"' in line:
                expect(line, b'"result":')
                return json.loads(line)["result"]
            if b'"method":"session/request_permission"' in line:
                request = json.loads(line)
                option = next(one["optionId"] for one in request["params"]["options"] if one["kind"] == "allow_once")
                self.send(id=request["id"], result={"outcome": {"outcome": "selected", "optionId": option}})
            self.updates.append(line)
        raise RuntimeError(f"Graft ended during {method}")


class Acp(Protocol):
    def launch(self):
        self.start("acp", "--model", MODEL)
        self.ask("initialize", protocolVersion=1, clientCapabilities={})
        self.place = {"cwd": str(self.user.work), "mcpServers": []}
        self.session = self.job.session
        if self.session:
            self.ask("session/load", sessionId=self.session, **self.place)
        else:
            self.session = self.ask("session/new", **self.place)["sessionId"]

    def say(self, prompt):
        blocks = [{"type": "text", "text": prompt}]
        if self.job.image:
            blocks.append({"type": "image", "mimeType": "image/png", "data": base64.b64encode(self.job.image).decode()})
        expect(self.ask("session/prompt", sessionId=self.session, prompt=blocks)["stopReason"], "end_turn")

    def turn(self):
        self.say(self.job.prompt)
        expect(b"".join(self.updates[-20:]), MARK.encode())


class Mcp(Protocol):
    def launch(self):
        self.start("mcp-server")
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "bench", "version": "1"})
        self.send(method="notifications/initialized")

    def call(self, name, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments, _meta={"progressToken": 1})
        if result.get("isError"):
            raise RuntimeError(f"{name} failed: {result}")
        return result["content"][0]["text"]

    def turn(self):
        place = {"sessionId": self.job.session} if self.job.session else {}
        expect(self.call("continue_session" if place else "start_session", prompt=self.job.prompt, model=MODEL, **place), MARK)


INTERFACES = {"command": Command, "window": Desktop, "tui": Tui, "acp": Acp, "mcp": Mcp}
