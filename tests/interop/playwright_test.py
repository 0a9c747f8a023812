"""Playwright's MCP server drives Chromium for the real window. The window's screenshot is left in the cache."""

import base64
import json
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from apps_test import furnish_namespaces
from support import CACHE, GRAFT, HERE, install_npm_packages

PACKAGES = CACHE / "playwright"
GREEN = bytes.fromhex("1e8a4c")
PAGE = f"""<!doctype html><title>Lamp</title><body style="font: 48px sans-serif; text-align: center">
<h1>The lamp is off</h1>
<button style="font: inherit" onclick="fetch('/clicked'); document.body.style.background = '#{GREEN.hex()}';
  document.querySelector('h1').textContent = 'The lamp is on'">Switch</button>"""


class Browsing(unittest.TestCase):
    def test_the_agent_opens_a_page_clicks_and_sees_a_screenshot(self):
        node = install_npm_packages(HERE / "playwright", PACKAGES)
        done = subprocess.run(["unshare", "--map-root-user", "--net", "--mount", sys.executable, "-B", __file__, node],
                              capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE.encode())

    def log_message(self, *_):
        pass


def browse(node, folder):
    sys.path.append(str(HERE.parent / "bench"))
    from provider import call, say
    from screen import HEIGHT, WIDTH
    from user import User
    from window import Window, until

    site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    site.paths = []
    threading.Thread(target=site.serve_forever, daemon=True).start()

    user, heard = User(GRAFT, folder), folder / "heard"
    # Chromium's own sandbox does not start for root, which this namespace makes of everyone.
    server = [node, str(PACKAGES / "node_modules/@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox",
              "--executable-path", shutil.which("chromium"), "--output-dir", str(folder / "output")]
    entry = {"command": "sh", "args": ["-c", 'tee "$0" | "$@"', str(heard), *server]}
    (user.home / ".graft/mcp.json").write_text(json.dumps({"mcpServers": {"browser": entry}}))
    replies = [call("mcp__browser__browser_navigate", url=f"http://127.0.0.1:{site.server_port}/"),
               call("mcp__browser__browser_click", element="The switch", target="button"),
               call("mcp__browser__browser_take_screenshot", type="png", scale="css"),
               say("The lamp is on.")]
    with Window(user, replies) as window:
        def has_answered():
            window.key("alt+s")
            return window.provider.answered >= len(replies)

        until(lambda: heard.exists() and "tools/list" in heard.read_text(), "the server has started")
        window.send("Switch the lamp on, and show me")
        until(has_answered, "each call is allowed and answered", seconds=120, interval=0.3)
        assert "/clicked" in site.paths, window.provider.last_request[-2000:]

        messages = json.loads(window.provider.last_request)["messages"]
        urls = [part["image_url"]["url"] for message in messages if isinstance(message["content"], list)
                for part in message["content"] if part["type"] == "image_url"]
        assert len(urls) == 1, messages[-1]
        picture = base64.b64decode(urls[0].removeprefix("data:image/png;base64,"))
        assert struct.unpack(">II", picture[16:24]) == (1280, 720)

        try:
            until(lambda: window.screen.pixels(0, 0, WIDTH, HEIGHT).count(GREEN[::-1]) > 10_000,
                  "the card shows the screenshot", seconds=20, interval=0.2)
        finally:
            window.screen.save(CACHE / "playwright.png")


if __name__ == "__main__":
    furnish_namespaces()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        browse(sys.argv[1], Path(scratch))
