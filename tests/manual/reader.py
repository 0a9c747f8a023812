"""A reader of the manual, with a scratch home, the real graft, and nothing beyond loopback."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import unittest
from contextlib import suppress
from pathlib import Path

from programs import PATIENCE, Peer, Terminal, Window, eventually
from servers import Outside

BUILD = Path(os.environ["GRAFT_BUILD"]).resolve()


def module_row(tree, **config):
    """The patch that loads the manual's C++ examples into a tree."""
    group = {"host": {}, "window": {"id": "client"}, "terminal": {"id": "tui"}}[tree]
    row = {"id": f"manual-{tree}", "name": str(BUILD / f"tests/modules/manual-{tree}.so"), "config": config}
    return f"- {json.dumps({**group, 'insert': [row]})}\n"


class Reader(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.work = self.home / "project"
        self.work.mkdir()
        self.outside = self.enterContext(Outside())
        self.addCleanup(self.end_hosts)
        self.environment = {
            **{name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")},
            **{f"{name}_BASE_URL": self.outside.url for name in ("DEEPSEEK", "ANTHROPIC", "OLLAMA", "LLAMACPP", "LMSTUDIO", "VLLM")},
            "PATH": f"{BUILD}/bin:{Path(__file__).resolve().parent}/bin:{os.environ['PATH']}", "HOME": str(self.home),
            "DEEPSEEK_API_KEY": "sk-scripted", "https_proxy": self.outside.url, "READER": str(self.home),
            "LANG": "C.UTF-8", "TZ": "UTC", "TERM": "xterm-256color", "QT_QPA_PLATFORM": "offscreen",
            "XDG_RUNTIME_DIR": str(self.home), "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            **{f"GIT_{role}_{part}": "reader" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}}
        self.options = {"cwd": self.work, "env": self.environment}

    def end_hosts(self):
        """Ends all that this test started, since a host outlives its clients."""
        def are_gone():
            found = False
            for process in Path("/proc").glob("[0-9]*"):
                with suppress(OSError):
                    if f"READER={self.home}\0".encode() in (process / "environ").read_bytes():
                        found = True
                        if process not in asked:
                            asked.add(process)
                            os.kill(int(process.name), signal.SIGTERM)
            return not found

        asked = set()
        eventually(are_gone, lambda: f"one of {asked} does not end")

    def write(self, path, content):
        """Writes text, or else JSON, at a path from the home."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))
        return file

    def patch(self, *layers):
        self.write(".graft/cordis.patch.yml", "".join(layers))

    def local(self, text):
        """An example, with the reader's own home and servers in place of those that it makes up."""
        for host in ("example.com", "tracker.example.com", "llm.example.com"):
            text = text.replace(f"https://{host}", self.outside.url)
        return text.replace("/home/me", str(self.home)).replace("PROVIDER/ID", "deepseek/chosen").replace("=…", "=sk-typed")

    def shell(self, lines):
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", self.local(lines)], stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=PATIENCE, **self.options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def terminal(self, lines):
        return Terminal(self.local(lines), **self.options)

    def type_in(self, lines, seconds=PATIENCE):
        with self.terminal(lines) as terminal:
            return terminal.finish(seconds)

    def script(self, *replies):
        self.outside.replies[:] = replies
        self.outside.requests.clear()

    def turn(self, *replies, words="Go"):
        """Runs `graft run WORDS`, and gives its last request."""
        self.script(*replies)
        self.shell(f"graft run {words}")
        return self.outside.requests[-1]

    def sessions(self):
        return [json.loads(line) for line in self.shell("graft session list --json").splitlines()]

    def start(self, *command):
        process = self.enterContext(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **self.options))
        self.addCleanup(process.terminate)
        return process

    def server(self, entry):
        """Starts the program of an entry of another program's settings."""
        process = self.start(entry["command"], *entry["args"])
        return Peer(process.stdout, process.stdin)

    def host(self):
        self.start("graft", "host")
        link = self.enterContext(socket.socket(socket.AF_UNIX))
        eventually(lambda: any(link.connect_ex(str(path)) == 0 for path in self.home.glob(".graft/run/host-*.sock")))
        link.settimeout(PATIENCE)
        peer = Peer(self.enterContext(link.makefile("r")), self.enterContext(link.makefile("w")))
        peer.call("remote/hello", version=2)
        return peer

    def window(self, line="graft"):
        layer = self.write("window.yml", module_row("window"))
        return Window(self.start("bash", "-c", f"exec {self.local(line).split('#')[0].strip()} --patch {layer}"))
