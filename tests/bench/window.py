"""The real graft-desktop on a virtual screen, measured from outside.

    with Window(user, [say("Hello")]) as window:
        window.send("Hi")
        window.settle()
        milliseconds = window.time_to_change(lambda: window.key("ctrl+k"))
"""

import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from provider import Provider
from screen import HEIGHT, WIDTH, Screen
from user import MODEL, until


@dataclass
class Stall:
    """The longest wait for the window to answer, and the most CPU time that its main thread took in one."""

    milliseconds: float = 0
    cpu_milliseconds: float = 0


class Window:
    """Launches the window in the user's workspace, focused and filling the screen. `launched` is when."""

    def __init__(self, user, replies=(), environment=None, flags=()):
        with ExitStack() as stack:
            self.processes = user.processes
            self.screen = stack.enter_context(closing(Screen(user.home.parent)))
            self.provider = stack.enter_context(Provider(replies))
            stack.callback(user.end_processes)
            log = stack.enter_context(open(user.home.parent / "window.log", "w"))
            self.launched = time.perf_counter()
            self.process = subprocess.Popen([f"{user.program}-desktop", "--model", MODEL, *flags, user.work], stderr=log,
                                            env={**user.environment(self.provider), "DISPLAY": self.screen.name, **(environment or {})})
            self.id = self.screen.take_window()
            self.resize(WIDTH, HEIGHT)
            self.stack = stack.pop_all()

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.stack.close()

    def resize(self, width, height):
        self.screen.xdotool("windowmove", self.id, 0, 0, "windowsize", self.id, width, height)

    def type(self, text):
        self.screen.xdotool("type", "--delay", 0, "--", text)

    def key(self, *keys):
        """By xdotool's names, such as "ctrl+k" or "Return"."""
        self.screen.xdotool("key", "--delay", 0, *keys)

    def click(self, x, y, button=1):
        self.screen.xdotool("mousemove", x, y, "click", "--delay", 0, button)

    def copy(self, data, kind="UTF8_STRING"):
        """Puts bytes on the clipboard. xclip serves them until the screen closes."""
        subprocess.run(["xclip", "-display", self.screen.name, "-selection", "clipboard", "-target", kind], input=data,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def send(self, prompt, replies=1):
        """Types a prompt, and waits until the model has sent that many replies."""
        wanted = self.provider.answered + replies
        self.type(prompt + "\r")
        until(lambda: self.provider.answered >= wanted, "the model has answered", interval=0.01)

    def settle(self, quiet=0.3):
        """Waits until the window and its host have all but stopped working."""
        def is_quiet():
            before = self.cpu_seconds()
            time.sleep(quiet)
            return self.cpu_seconds() - before < 0.02 * quiet

        until(is_quiet, "the window is at rest")

    def time_to_change(self, action, region=(0, 0, WIDTH, HEIGHT), quiet=0.4):
        """Milliseconds from the action to the region's last change before it rests. Leave out a blinking caret."""
        seen, begun, changed = self.screen.pixels(*region), time.perf_counter(), None
        action()

        def has_rested():
            nonlocal seen, changed
            if (pixels := self.screen.pixels(*region)) != seen:
                seen, changed = pixels, time.perf_counter()
            return changed and time.perf_counter() > changed + quiet

        until(has_rested, "the screen changes and rests", interval=0.003)
        return 1000 * (changed - begun)

    @contextmanager
    def stalls(self):
        """Pings the window every 4 ms while the block runs, and fills in the Stall that it yields."""
        stall, done = Stall(), threading.Event()
        statistics = Path(f"/proc/{self.process.pid}/schedstat")

        def clocks():
            return time.perf_counter_ns(), int(statistics.read_text().split()[0])

        def watch():
            while not done.wait(0.004):
                before = clocks()
                self.screen.ping(self.id)
                wall, cpu = ((now - then) / 1e6 for now, then in zip(clocks(), before))
                stall.milliseconds = max(stall.milliseconds, wall)
                # The kernel counts a running thread's time only at its ticks.
                stall.cpu_milliseconds = max(stall.cpu_milliseconds, min(cpu, wall))

        with ThreadPoolExecutor(1) as pool:
            watching = pool.submit(watch)
            try:
                yield stall
            finally:
                done.set()
            watching.result()

    def total(self, pattern, read):
        """The sum of what `read` finds in the processes' files that match the pattern."""
        total = 0
        for process in self.processes():
            with suppress(OSError):
                total += sum(int(read(path.read_text())) for path in process.glob(pattern))
        return total

    def mebibytes(self):
        """Proportional memory."""
        return self.total("smaps_rollup", lambda text: text.split("\nPss:")[1].split()[0]) / 1024

    def cpu_seconds(self):
        return self.total("stat", lambda text: sum(map(int, text.rsplit(")")[-1].split()[11:13]))) / os.sysconf("SC_CLK_TCK")

    def wakeups(self):
        """How often the threads that now exist have been given a CPU."""
        return self.total("task/*/schedstat", lambda text: text.split()[2])
