"""A scratch home and workspace in which the real graft runs."""

import json
import os
import signal
import sqlite3
import subprocess
import time
import uuid
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from provider import Provider

MODEL = "deepseek/deepseek-flash"


def until(condition, what, seconds=60, interval=0.001):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s until {what}")
        time.sleep(interval)


@dataclass
class Run:
    milliseconds: float
    mebibytes: float
    output: str
    provider: Provider


class User:
    def __init__(self, program, folder):
        self.program = program
        self.home = folder / "home"
        self.work = folder / "work"
        self.home.mkdir()
        self.work.mkdir()
        self.turn()

    def environment(self, provider):
        return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(self.home),
                "DEEPSEEK_API_KEY": "sk-benchmark", "DEEPSEEK_BASE_URL": provider.url}

    def processes(self):
        """The folders in /proc of Graft and whatever it started: all that has the scratch home."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if f"\0HOME={self.home}\0".encode() in b"\0" + (process / "environ").read_bytes():
                    found.append(process)
        return found

    def end_processes(self):
        """The host would outlive its window."""
        for process in self.processes():
            with suppress(ProcessLookupError):
                os.kill(int(process.name), signal.SIGTERM)
        until(lambda: not self.processes(), "Graft exits", interval=0.01)

    def graft(self, *words, replies=()):
        with Provider(replies) as provider:
            peak = self.home / "peak"
            begun = time.perf_counter()
            done = subprocess.run(["time", "--format=%M", f"--output={peak}", self.program, *words], cwd=self.work,
                                  env=self.environment(provider), stdin=subprocess.DEVNULL, capture_output=True, text=True)
            elapsed = time.perf_counter() - begun
        if done.returncode:
            raise RuntimeError(f"graft {words[0]} failed: {done.stderr[-500:]}")
        return Run(1000 * elapsed, int(peak.read_text()) / 1024, done.stdout, provider)

    def turn(self, replies=(), flags=()):
        return self.graft("run", "--model", MODEL, *flags, "Go", replies=replies)

    def store(self, sessions):
        """Writes sessions, each a list of (type, data, searchable text), in the format of docs/storage.md.

        Returns the id of the last.
        """
        with closing(sqlite3.connect(self.home / ".graft/sessions/sessions.db")) as database, database:
            for number, events in enumerate(sessions):
                name, now = str(uuid.uuid4()), time.time_ns() // 1_000_000
                info = {"cwd": str(self.work), "title": f"Session {number}", "createdAt": now, "updatedAt": now}
                session = database.execute("INSERT INTO sessions (id, updated, info) VALUES (?, ?, ?)",
                                           (name, now, json.dumps(info))).lastrowid
                for seq, (kind, data, text) in enumerate(events, 1):
                    key = database.execute("INSERT INTO events (session, seq, time, type, data) VALUES (?, ?, ?, ?, ?)",
                                           (session, seq, now, kind, json.dumps(data))).lastrowid
                    if text:
                        database.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", (key, text))
        return name
