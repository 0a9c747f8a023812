"""The window's start, its rest, and its transcript under load."""

import time

from inputs import expect
from provider import Paced, call, say
from window import Window

REPLY_BYTES = 200_000
CODE = "total = sum(x * x for x in range(10))  # squares\n"


def _repeated(piece):
    return "".join(piece(number) for number in range(10_000))[:REPLY_BYTES]


def _streams(user, what, text):
    """Each run is a new window's first reply, so it includes the first use of fonts and highlighting."""
    reply = Paced(say(*(text[start:start + 20] for start in range(0, len(text), 20))))
    while True:
        with Window(user, [reply]) as window:
            window.settle()
            before = window.cpu_seconds()
            with window.stalls() as stall:
                window.send("Explain")
                window.settle()
            figures = {f"200 KB of {what} at 1,000 deltas a second, CPU (s)": window.cpu_seconds() - before,
                       "  its longest stall (ms)": stall.milliseconds,
                       "  the most CPU in one stall (ms)": stall.cpu_milliseconds}
        yield figures


def launch(user):
    while True:
        with Window(user) as window:
            window.send("Hello")
            expect(window.provider.last_request.decode(), '"Hello')
        yield {"launch until a typed prompt reaches the model (ms)": 1000 * (window.provider.arrivals[0] - window.launched)}


def idle(user):
    seconds = 10
    while True:
        with Window(user, [call("bash", command="echo hello", description="Greet"), say(f"```python\n{CODE}```")]) as window:
            window.send("Hello", replies=2)
            # Long enough for a caret to stop blinking.
            time.sleep(12)
            cpu, wakeups = window.cpu_seconds(), window.wakeups()
            time.sleep(seconds)
            figures = {"at rest after a turn, memory of window and host (MiB)": window.mebibytes(),
                       "  their CPU in 10 s (ms)": 1000 * (window.cpu_seconds() - cpu),
                       "  their wake-ups in 10 s": max(0, window.wakeups() - wakeups)}
        yield figures


def markdown(user):
    yield from _streams(user, "Markdown", _repeated(
        lambda number: f"## Part {number}\n\nSome **bold** prose with `code` and a list:\n\n- one\n- two\n\n"
                       f"```python\n{8 * CODE}```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"))


def code(user):
    yield from _streams(user, "one code block", "```python\n" + _repeated(lambda number: f"v{number} = {CODE}"))


def paragraph(user):
    yield from _streams(user, "one paragraph", _repeated(lambda number: f"Sentence {number} has **bold** words and `code`. "))


def table(user):
    yield from _streams(user, "one table", "| Number | Name | Note |\n|--:|---|---|\n" + _repeated(
        lambda number: f"| {number} | `name_{number}` | some **bold** words |\n"))


def _expand_card(window):
    """Clicks down the column until the blank space under the card fills."""
    below = (400, 740, 100, 10)
    blank = window.screen.pixels(*below)
    for y in range(400, 740, 20):
        window.click(700, y)
        time.sleep(0.2)
        if window.screen.pixels(*below) != blank:
            return
    raise RuntimeError("the card did not expand")


def diff(user):
    """Lines this short keep the whole change under the size at which the host cuts a diff."""
    old, new = ("".join(f"{name}={number}\n" for number in range(5000)) for name in "ab")
    while True:
        (user.work / "a.py").write_text(old)
        with Window(user, [call("read", file_path="a.py", limit=1), call("write", file_path="a.py", content=new)]) as window:
            window.settle()
            with window.stalls() as stall:
                window.send("Rename", replies=3)
                window.settle()
                _expand_card(window)
                window.screen.xdotool("click", "--repeat", 300, "--delay", 5, 5)
                window.time_to_change(lambda: window.screen.xdotool("click", 5), region=(400, 200, 500, 200))
            expect((user.work / "a.py").read_text(), "b=4999")
        yield {"a diff of 10,000 lines is shown, expanded and scrolled, longest stall (ms)": stall.milliseconds,
               "  the most CPU in one stall (ms)": stall.cpu_milliseconds}
