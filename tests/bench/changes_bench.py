"""Checkpoints and the Changes tab."""

import shutil
import statistics

from inputs import expect
from provider import call
from window import Window


def _bash(command):
    return call("bash", command=command, description="Change files")


def checkpoints(user):
    store = user.home / ".graft/checkpoints"
    projects = {}
    for count in (1000, 100_000):
        projects[count] = user.work / str(count)
        for number in range(count):
            folder = projects[count] / f"module{number // 2500}/part{number // 50}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"file{number}.py").write_text("".join(f"def function_{number}_{n}():\n    return {n}\n" for n in range(30)))
    while True:
        figures = {}
        for count, user.work in projects.items():
            shutil.rmtree(store, ignore_errors=True)
            figures[f"{count:,} files of 1 KB, the first command ever (ms)"] = user.turn([_bash("true")]).provider.steps()[0]
            figures[f"  {count:,}: the store (MiB)"] = sum(file.stat().st_size for file in store.iterdir()) / 2**20
            run = user.turn([_bash(f"echo {number} | tee made") for number in range(50)])
            expect(run.provider.last_result(), "49")
            figures[f"  {count:,}: a later turn's first command (ms)"] = run.provider.steps()[0]
            figures[f"  {count:,}: its further commands (ms)"] = statistics.median(run.provider.steps())
            figures[f"  {count:,}: its peak memory (MiB)"] = run.mebibytes
        yield figures


def changes(user):
    make = _bash("seq 10000 > a.py; mkdir many; cd many; seq 5000 | split -l 1 -a 3")
    while True:
        shutil.rmtree(user.work)
        user.work.mkdir()
        with Window(user, [make]) as window:
            window.settle()
            with window.stalls() as listing:
                window.send("Make them", replies=2)
                window.settle(quiet=1)
            window.key("ctrl+shift+g")
            window.settle()
            with window.stalls() as opening:
                shown = window.time_to_change(lambda: window.key("Return"), region=(400, 300, 500, 200))
        yield {"5,000 changed files are listed, most CPU in one stall (ms)": listing.cpu_milliseconds,
               "a diff of 10,000 lines is opened from the list (ms)": shown,
               "  the most CPU in one stall (ms)": opening.cpu_milliseconds}
