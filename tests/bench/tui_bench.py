"""The terminal surface, in a pseudo-terminal.

GRAFT_BENCH_PEER is the command of another agent's terminal interface, to time beside it. It runs with a scratch
home and no network.
"""

import fcntl
import os
import select
import shlex
import struct
import subprocess
import termios
import time
from pathlib import Path

from inputs import prose, stored_turn
from provider import Paced, Provider, say
from user import MODEL

WORDS = "invoice ledger rounding total export schema cache retry folder branch".split()
# No interface draws it by itself.
KEY = "§".encode()


class Terminal:
    def __init__(self, command, user, environment):
        self.master, side = os.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        # So that only the program can echo a key.
        settings = termios.tcgetattr(side)
        settings[3] &= ~termios.ECHO
        termios.tcsetattr(side, termios.TCSANOW, settings)
        self.launched = time.perf_counter()
        self.process = subprocess.Popen(["setsid", "--ctty", *command], stdin=side, stdout=side, stderr=side,
                                        cwd=user.work, env={**environment, "TERM": "xterm-256color"})
        os.close(side)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.write(self.master, b"\x15\x04")
        self.drain(0.3)
        self.process.terminate()
        self.process.wait()
        os.close(self.master)

    def until(self, wanted, keys=b"", repeats=False):
        """Types the keys, and returns when the program wrote the text."""
        seen = b""
        os.write(self.master, keys)
        deadline = time.monotonic() + 120
        while wanted not in seen:
            if time.monotonic() > deadline:
                raise RuntimeError(f"{wanted} was never shown")
            if select.select([self.master], [], [], 0.01)[0]:
                seen = seen[-100:] + os.read(self.master, 1 << 16)
            elif repeats:
                os.write(self.master, keys)
        return time.perf_counter()

    def drain(self, quiet):
        try:
            while select.select([self.master], [], [], quiet)[0]:
                os.read(self.master, 1 << 16)
        except OSError:
            pass

    def cpu_seconds(self):
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9


def _time_to_input(command, user, environment):
    with Terminal(command, user, environment) as terminal:
        # A program may drop what was typed before it was ready.
        taken = 1000 * (terminal.until(KEY, KEY, repeats=True) - terminal.launched)
        terminal.drain(0.5)
        return taken


def tui(user):
    peer = shlex.split(os.environ.get("GRAFT_BENCH_PEER", ""))
    while True:
        with Provider([]) as provider:
            environment = user.environment(provider)
            figures = {"terminal: launch until a typed key is in the composer (ms)":
                       _time_to_input([user.program, "tui", "--model", MODEL], user, environment)}
            if peer:
                figures["  the peer (ms)"] = _time_to_input(["unshare", "--map-current-user", "--net", *peer], user, environment)
        yield figures


def tui_long(user):
    user.store([[event for number in range(1, 5001) for event in stored_turn(number, prose(WORDS, 12), f"{prose(WORDS, 100)} §{number}")]])
    reply = say(*(f"{word} " + "\n\n" * (number % 40 == 0) for number, word in enumerate(prose(WORDS, 3000).split())), "§")
    while True:
        with (Provider([Paced(reply)]) as provider,
              Terminal([user.program, "tui", "--continue"], user, user.environment(provider)) as terminal):
            figures = {"terminal, 10,000 messages: launch until the last is shown (ms)": 1000 * (terminal.until(KEY) - terminal.launched)}
            terminal.drain(0.3)
            before = terminal.cpu_seconds()
            for _ in range(100):
                os.write(terminal.master, b"\x1b[5~")
                terminal.drain(0.03)
            figures["  CPU for a page of scrolling (ms)"] = 10 * (terminal.cpu_seconds() - before)
            before = terminal.cpu_seconds()
            os.write(terminal.master, b"Go\r")
            while not provider.answered:
                terminal.drain(0.2)
            terminal.drain(1)
            figures["  CPU for a reply of 3,000 deltas in 3 s (s)"] = terminal.cpu_seconds() - before
            before = terminal.cpu_seconds()
            time.sleep(2)
            figures["  CPU in 2 s at rest (ms)"] = 1000 * (terminal.cpu_seconds() - before)
        yield figures
