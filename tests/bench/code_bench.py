"""What code mode adds to a call and to a step."""

import json
import statistics

from inputs import expect
from provider import Paced, call

CALLS = 1000
PTC = ("--preset", "ptc")
# The code times itself, so that the start of Node is not spread over the calls.
TIMED = """const read = () => tools.read({ file_path: 'a' }), texts = [], begun = Date.now()
%s
return [texts.join('').length, Date.now() - begun]"""
LOOPS = {"one after another": f"for (let n = 0; n < {CALLS}; ++n) texts.push(await read())",
         "in parallel": f"texts.push(...await Promise.all(Array.from({{ length: {CALLS} }}, read)))"}
SYNCED = f"""const begun = Date.now()
for (let n = 0; n < {CALLS}; ++n) await tools.todo_write({{ todos: [] }})
return Date.now() - begun"""


def code_calls(user):
    """The figures are whole: the read itself, and the saving of each call before it runs."""
    (user.work / "a").write_text("x")
    while True:
        figures = {}
        for how, loop in LOOPS.items():
            run = user.turn([call("run_code", code=TIMED % loop, description="Read")], PTC)
            count, milliseconds = json.loads(run.provider.last_result())
            expect(str(count), str(CALLS))
            figures[f"each of {CALLS:,} reads from code, {how} (ms)"] = milliseconds / CALLS
        run = user.turn([call("run_code", code=SYNCED, description="Plan")], PTC)
        figures["  each of as many calls that first wait for the disk (ms)"] = int(run.provider.last_result()) / CALLS
        yield figures


def code_start(user):
    """A model takes a while to write its code, in which the next process starts."""
    while True:
        steps = {}
        for what, reply in (("todo_write", call("todo_write", todos=[])),
                            ("run_code", call("run_code", code="return 6 * 7", description="Multiply"))):
            provider = user.turn([Paced(b": wait\n\n" + reply, per_second=5)] * 2, PTC).provider
            steps[what] = statistics.mean(provider.steps())
        expect(provider.last_result(), "42")
        yield {"what a run of code adds to a step (ms)": steps["run_code"] - steps["todo_write"]}
