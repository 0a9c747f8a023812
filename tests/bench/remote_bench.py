"""The real window, with its sessions on a machine that is 150 ms of round trip away."""

import json
import shutil
import sys
from pathlib import Path

from longsession_bench import TRANSCRIPT, _session
from provider import Paced, say
from window import Window

ROUND_TRIP_MS = 150


def remote(user):
    user.store([_session(500), _session(50)])
    far = user.home.parent / "far"
    shutil.move(user.home / ".graft", far)
    (user.home / ".graft").mkdir(mode=0o700)
    command = f'"{sys.executable}" "{Path(__file__).parent}/slowlink.py" {ROUND_TRIP_MS} env "GRAFT_HOME={far}" "{user.program}"'
    machines = {"machines": [{"name": "far", "command": f"{command} host --stdio"}]}
    (user.home / ".graft/machines.json").write_text(json.dumps(machines))
    while True:
        with Window(user, [Paced(say(*["word "] * 2000))]) as window:
            window.settle(quiet=1)
            with window.stalls() as changing:
                first = window.time_to_change(lambda: window.key("ctrl+Next"), TRANSCRIPT, quiet=1)
            second = window.time_to_change(lambda: window.key("ctrl+Next"), TRANSCRIPT, quiet=1)
            with window.stalls() as streaming:
                window.send("Go on")
                window.settle()
        yield {f"open a far session at {ROUND_TRIP_MS} ms of round trip (ms)": second,
               "  the same, coming from this computer (ms)": first,
               "  longest stall of the window in that change (ms)": changing.milliseconds,
               "  longest stall while a far reply streams (ms)": streaming.milliseconds}
