"""MCP Apps: the first one, and a session with 50."""

import json
import time
from contextlib import suppress
from pathlib import Path

from provider import call, say
from screen import HEIGHT, WIDTH
from window import Window, until

SERVER = Path(__file__).resolve().parent.parent / "support/appserver.mjs"
APP_HEIGHT = 300
APP_COLOR = bytes([3, 2, 1])


def _views(window):
    count = 0
    for process in window.processes():
        with suppress(OSError):
            count += (process / "exe").readlink().name == "graft-app-viewer"
    return count


def apps(user):
    config = {"serverName": "apps", "command": "node", "args": [str(SERVER), str(user.work)]}
    row = {"id": "apps", "name": "mcp-client", "config": config}
    (user.home / ".graft/cordis.patch.yml").write_text(json.dumps([{"insert": [row]}]))
    fitting = HEIGHT // APP_HEIGHT + 1
    while True:
        shows = [call("mcp__apps__show", height=APP_HEIGHT, number=number) for number in range(50)]
        with Window(user, [shows[0], say("One"), *shows[1:]]) as window:
            window.settle()
            before = window.mebibytes()
            with window.stalls() as stall:
                window.type("Show one\r")
                until(lambda: APP_COLOR in window.screen.pixels(WIDTH // 2, 0, 1, HEIGHT), "the app is drawn", interval=0.005)
                drawn = time.perf_counter() - window.provider.arrivals[1]
            window.settle()
            first = window.mebibytes() - before

            window.send("Show the rest", replies=50)
            most = 0
            for _ in range(12):
                window.settle()
                most = max(most, _views(window))
                for _ in range(20):
                    window.click(WIDTH // 2, HEIGHT // 2, button=4)
            window.settle()
            if not 0 < most <= fitting:
                raise RuntimeError(f"{most} views ran, where {fitting} fit")
            yield {"the first app, from the tool's result to its picture (ms)": 1000 * drawn,
                   "  the window's most CPU in one stall (ms)": stall.cpu_milliseconds,
                   "  the memory that it adds (MiB)": first,
                   f"50 apps, scrolled through: most views at rest, where {fitting} fit": most,
                   "  the memory that they add (MiB)": window.mebibytes() - before}
