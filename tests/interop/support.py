"""What the interop tests share: a scratch user, a download cache and servers that end with their test."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).parent
GRAFT = Path(os.environ.get("GRAFT", HERE / "../../build/release/bin/graft")).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "graft/interop"
# Put before a command, it gives that a network with only loopback.
ISOLATED = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else []), "sh", "-c",
            'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', "sh"]


def conda_program(name, package):
    """Installs a package of conda-forge in the cache, once, and returns the path of one of its programs."""
    prefix = CACHE / package.split("=")[0]
    if not (prefix / "bin" / name).exists():
        if not shutil.which("micromamba"):
            raise RuntimeError(f"put micromamba on PATH, to install {name} from conda-forge")
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package], check=True)
    return prefix / "bin" / name


def install_npm_packages(source, target):
    """Installs what a folder's lock file names, once, and returns the Node that those packages need."""
    node, lock = conda_program("node", "nodejs=24"), "package-lock.json"
    if not (target / "node_modules" / f".{lock}").exists() or (target / lock).read_bytes() != (source / lock).read_bytes():
        target.mkdir(parents=True, exist_ok=True)
        for name in ("package.json", lock):
            shutil.copy(source / name, target)
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"], cwd=target, check=True,
                       env=os.environ | {"PATH": f"{node.parent}:{os.environ['PATH']}"})
    return node


class EchoesTheKey(BaseHTTPRequestHandler):
    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        self.answer(json.dumps({"data": [{"id": "echo"}]}))

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        choice = {"delta": {"content": self.headers["Authorization"]}, "finish_reason": "stop"}
        self.answer(f"data: {json.dumps({'choices': [choice]})}\n\n")

    def log_message(self, *_):
        pass


class ScratchTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.home, self.work = self.root / "home/.graft", self.root / "work"
        self.home.mkdir(0o700, parents=True)
        self.work.mkdir()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home.parent), "LANG": "C.UTF-8"}

    def start(self, *command, **options):
        process = self.enterContext(subprocess.Popen(command, env=self.env, cwd=self.work, **options))
        self.addCleanup(process.kill)
        return process

    def serve_echo(self, tls=None):
        """Starts a provider that answers with the key it was given, and returns its URL."""
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), EchoesTheKey))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    def graft(self, *words):
        return subprocess.run([GRAFT, *words], env=self.env, cwd=self.work, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=300, check=False)

    def until(self, condition, what):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"timed out waiting until {what}")
            time.sleep(0.1)
