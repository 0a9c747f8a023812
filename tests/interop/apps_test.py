"""The official example MCP Apps that work offline, in the real window. Screenshots are left in the cache."""

import fcntl
import json
import shutil
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from dataclasses import dataclass, field
from pathlib import Path

from support import CACHE, GRAFT, HERE

PACKAGES, SHOTS = CACHE / "apps", CACHE / "apps-screenshots"
# Where the app's view is while the conversation is at its top.
LEFT, TOP, WIDTH, HEIGHT = 314, 183, 738, 400
WHEEL_UP, WHEEL_DOWN = 4, 5


@dataclass
class Example:
    tool: str
    # Each is x and y in the view, and perhaps a button other than the left.
    clicks: list
    # The tool that those clicks call.
    callback: str = ""
    arguments: dict = field(default_factory=dict)


EXAMPLES = {
    **{f"basic-{kind}": Example("get-time", [(220, 120)], "get-time")
       for kind in ("vanillajs", "react", "preact", "solid", "svelte", "vue")},
    "budget-allocator": Example("get-budget-data", [(450, 250)]),
    "cohort-heatmap": Example("get-cohort-data", [(484, 24), (484, 70)], "get-cohort-data"),
    "customer-segmentation": Example("get-customer-data", [(500, 71), (500, 116)]),
    "debug": Example("debug-tool", [(5, 300), *[(5, 300, WHEEL_DOWN)] * 26, *[(-10, 0, WHEEL_DOWN)] * 6, (90, 442)], "debug-tool"),
    "scenario-modeler": Example("get-scenario-data", [(400, 77)]),
    "sheet-music": Example("play-sheet-music", [], arguments={"abcNotation": "X:1\nT:Scale\nK:C\nCDEF GABc|cBAG FEDC|]"}),
    "system-monitor": Example("get-system-info", [(604, 30), (604, 30)], "poll-system-stats"),
}


class Examples(unittest.TestCase):
    def test_each_is_drawn_in_both_themes_and_answers_a_click(self):
        PACKAGES.mkdir(parents=True, exist_ok=True)
        SHOTS.mkdir(exist_ok=True)
        for name in ("package.json", "package-lock.json"):
            shutil.copy(HERE / "apps" / name, PACKAGES)
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"], cwd=PACKAGES, check=True)
        for example in EXAMPLES:
            with self.subTest(example):
                done = subprocess.run(["unshare", "--map-root-user", "--net", "--mount", sys.executable, "-B", __file__, example],
                                      capture_output=True, text=True, timeout=300, check=False)
                self.assertEqual(done.returncode, 0, done.stderr)


def furnish_namespaces():
    """Brings loopback up, and keeps this X server's socket apart from those outside."""
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH14x", b"lo", up))
    Path("/tmp/.X11-unix").mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "none", "/tmp/.X11-unix"], check=True)


def visit(name, folder):
    sys.path.append(str(HERE.parent / "bench"))
    from provider import call
    from user import User
    from window import Window, until

    example = EXAMPLES[name]
    user, heard = User(GRAFT, folder), folder / "heard"
    script = PACKAGES / f"node_modules/@modelcontextprotocol/server-{name}/dist/index.js"
    config = {"serverName": "example", "command": "sh", "args": ["-c", 'tee "$0" | node "$1" --stdio', str(heard), str(script)]}
    row = {"id": "example", "name": "mcp-client", "config": config}
    (user.home / ".graft/cordis.patch.yml").write_text(json.dumps([{"insert": [row]}]))
    with Window(user, [call(f"mcp__example__{example.tool}", **example.arguments)]) as window:
        def view():
            return window.screen.pixels(LEFT, TOP, WIDTH, HEIGHT)

        def calls():
            return heard.read_text().count(f'"name":"{example.callback}"')

        def allow_until(condition, what):
            """The examples mark no tool as read-only, so each is asked about once."""
            def allow():
                window.key("alt+s")
                window.click(LEFT - 10, TOP, WHEEL_UP)
                return condition()

            until(allow, what, interval=0.2)

        def photograph(theme):
            rested = time.monotonic() + 3
            allow_until(lambda: time.monotonic() > rested, "its animations end")
            window.screen.save(SHOTS / f"{name}-{theme}.png")
            greens = view()[1::4]
            assert len(set(greens)) > 100, f"nothing is drawn in {theme}"
            assert (statistics.mode(greens) > 127) == (theme == "light"), f"it is not {theme}"

        until(lambda: heard.exists() and "tools/list" in heard.read_text(), "the server has started")
        window.send("Show the app")
        allow_until(lambda: "resources/read" in heard.read_text() and len(set(view()[1::4])) > 100, "the app is drawn")
        photograph("light")

        picture = view()
        for x, y, *button in example.clicks:
            called = calls()
            window.click(LEFT + x, TOP + y, *button)
            time.sleep(0.5)
        allow_until(lambda: not example.clicks or view() != picture, "the clicks show")
        allow_until(lambda: not example.callback or calls() > called, "the server is called")

        window.key("ctrl+shift+p")
        window.type("Switch between light and dark")
        time.sleep(1)
        window.key("Return")
        photograph("dark")


if __name__ == "__main__":
    furnish_namespaces()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        visit(sys.argv[1], Path(scratch))
