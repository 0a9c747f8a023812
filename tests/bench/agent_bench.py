"""The agent with no window."""

import random
import statistics

from inputs import expect, prose, stored_turn
from provider import call, say


def reply(user):
    while True:
        run = user.turn()
        yield {"start, one reply, exit (ms)": run.milliseconds, "its peak memory (MiB)": run.mebibytes,
               "its request (KB)": len(run.provider.last_request) / 1000}


def read(user):
    for number in range(1000):
        (user.work / f"{number}.c").write_text(f"int value_{number} = compute(first, second);\n" * 30)
    while True:
        provider = user.turn([call("read", file_path=f"{number}.c") for number in range(1000)]).provider
        expect(provider.last_result(), "value_999")
        yield {"read, steps 1 to 50 (ms)": statistics.median(provider.steps()[:50]),
               "read, steps 951 to 1,000 (ms)": statistics.median(provider.steps()[-50:])}


def shell(user):
    while True:
        provider = user.turn([call("bash", command=f"echo {number}", description="Count") for number in range(100)]).provider
        expect(provider.last_result(), "99")
        yield {"first command, with the sandbox's start (ms)": provider.steps()[0],
               "a later command (ms)": statistics.median(provider.steps())}


def stream(user):
    body = say(*(f" t{number % 5000}" for number in range(100_000)))
    while True:
        run = user.turn([body])
        expect(run.output[-10:], "t4999")
        yield {"a run with 100,000 deltas (ms)": run.milliseconds}


def output(user):
    while True:
        run = user.turn([call("bash", command="yes compiling a file | head -c 200M; echo; echo $((6 * 7))", description="Build")])
        expect(run.provider.last_result(), "42")
        yield {"200 MiB of command output (ms)": run.provider.steps()[0], "its peak memory, with the output (MiB)": run.mebibytes}


def resume(user):
    words = [f"word{number}" for number in range(2000)]
    user.store([[event for turn in range(1, 16_668) for event in stored_turn(turn, prose(words, 3), prose(words, 5))]])
    while True:
        run = user.turn(flags=["--continue"])
        expect(run.provider.last_request.decode(), "word1999")
        yield {"a turn in a stored session of 100,000 events (ms)": run.milliseconds, "its peak memory, resumed (MiB)": run.mebibytes}


def search(user):
    words = ["".join(random.choices("etaoinshrdlucmfw", k=random.randint(3, 9))) for _ in range(20_000)]
    user.store([event for turn in range(1, 4) for event in stored_turn(turn, prose(words, 15), prose(words, 100))]
               + stored_turn(4, "Thanks", "quizzical 修复" if number == 0 else "Glad to help") for number in range(10_000))
    while True:
        figures = {}
        for name, word in (("a rare word", "quizzical"), ("a common word", "glad"), ("two characters", "修复")):
            run = user.graft("session", "search", word)
            expect(run.output.lower(), word)
            figures[f"search 10,000 sessions for {name} (ms)"] = run.milliseconds
        yield {**figures, "list 10,000 sessions (ms)": user.graft("session", "list").milliseconds}


def tree(user):
    for number in range(100_000):
        folder = user.work / f"module{number // 2500}/part{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.py").write_text(f"def function_{number}():\n    return compute()\n" * 10)
    calls = {"grep 100,000 files for one match": (call("grep", pattern=r"function_77777\b"), "file77777.py"),
             "grep them for a line in each": (call("grep", pattern="compute"), "compute"),
             "glob them for one name": (call("glob", pattern="**/file77777.py"), "file77777.py"),
             "glob them all": (call("glob", pattern="**/*.py"), ".py")}
    while True:
        figures = {}
        for name, (step, found) in calls.items():
            provider = user.turn([step]).provider
            expect(provider.last_result(), found)
            figures[f"{name} (ms)"] = provider.steps()[0]
        yield figures
