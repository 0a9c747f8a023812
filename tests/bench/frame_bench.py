"""The sidebar with very many sessions, and the trajectory of a very long one."""

import time

from inputs import expect, prose, stored_turn
from provider import say
from window import Window

WORDS = "invoice ledger rounding total export schema cache retry folder branch".split()
SIDEBAR = (0, 160, 240, 600)
TOTALS = (270, 50, 600, 30)


def sidebar(user):
    user.store(stored_turn(1, prose(WORDS, 8), f"{prose(WORDS, 30)} mark{number}") for number in range(10_000))
    while True:
        with Window(user, [say("Hello"), say("Again")]) as window:
            window.send("Hello")
            expect(window.provider.last_request.decode(), '"Hello')
            window.settle()
            figures = {"10,000 sessions: launch until a typed prompt reaches the model (ms)":
                       1000 * (window.provider.arrivals[0] - window.launched),
                       "  CPU until all are listed (s)": window.cpu_seconds(),
                       "  memory of window and host (MiB)": window.mebibytes()}
            with window.stalls() as stall:
                window.send("Again")
                window.time_to_change(lambda: window.screen.xdotool("mousemove", 120, 500, "click", "--repeat", 200, "--delay", 5, 5),
                                      region=SIDEBAR)
            figures["  a turn and scrolling the list, the most CPU in one stall (ms)"] = stall.cpu_milliseconds
            window.key("ctrl+k")
            window.settle()
            figures["  search for a word in one message (ms)"] = window.time_to_change(lambda: window.type("mark4321"),
                                                                                      region=(420, 130, 600, 300))
        yield figures


def trajectory(user):
    user.store([[event for number in range(1, 5001) for event in stored_turn(number, prose(WORDS, 12), prose(WORDS, 270))]])
    while True:
        (user.home / ".graft/view.json").unlink(missing_ok=True)
        with Window(user) as window:
            window.settle()
            window.key("ctrl+Next")
            window.settle()
            before = window.cpu_seconds()
            with window.stalls() as stall:
                shown = window.time_to_change(lambda: window.key("ctrl+shift+t"), region=TOTALS, quiet=1)
                cpu = window.cpu_seconds() - before
                window.screen.xdotool("mousemove", 700, 130, "click", "--repeat", 30, "--delay", 10, 4)
                time.sleep(0.3)
        yield {"trajectory of 5,000 turns, until all of it is on show (ms)": shown,
               "  its CPU (s)": cpu,
               "  loading and zooming, the most CPU in one stall (ms)": stall.cpu_milliseconds}
