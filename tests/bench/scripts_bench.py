"""What script plugins add to a call, a run and a launch."""

import json
import statistics
import time

from inputs import expect
from provider import call
from window import Window

CALLS = 300
TOOL = """export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({ name: 'NAME', description: 'Doubles', parameters: {}, execute: ({ number }) => 2 * number })
}"""
GUARD = "export function apply(ctx) { ctx.on('tools/pre-execute', (call, next) => next()) }"


def _install(user, **scripts):
    home = user.home / ".graft"
    for name, code in scripts.items():
        (home / f"{name}.mjs").write_text(code.replace("NAME", name))
    (home / "cordis.patch.yml").write_text(json.dumps([{"insert": [{"id": name, "name": f"./{name}.mjs"} for name in scripts]}]))


def _ten():
    return {f"double{number}": TOOL for number in range(10)}


def script_call(user):
    """The calls alternate with those of a shipped tool that does as little, and that is saved in the same way."""
    replies = [reply for number in range(CALLS)
               for reply in (call("todo_write", todos=[]), call("double", number=number))]
    while True:
        medians = []
        for scripts in ({"double": TOOL}, {"double": TOOL, "guard": GUARD}):
            _install(user, **scripts)
            provider = user.turn(replies).provider
            expect(provider.last_result(), str(2 * (CALLS - 1)))
            steps = provider.steps()
            medians.append((statistics.median(steps[0::2]), statistics.median(steps[1::2])))
        (shipped, script), (guarded, _) = medians
        yield {"a step with a shipped tool (ms)": shipped, "  what a script's tool adds (ms)": script - shipped,
               "  what a script's guard adds (ms)": guarded - shipped}


def script_start(user):
    while True:
        figures = {}
        for what, scripts in (("no script", {}), ("one script", {"double": TOOL}), ("ten scripts", _ten())):
            _install(user, **scripts)
            run = user.turn()
            for name in scripts:
                expect(run.provider.last_request.decode(), f'"{name}"')
            figures[f"start, one reply, exit, with {what} (ms)"] = run.milliseconds
        yield figures


def script_launch(user):
    while True:
        figures = {}
        for what, scripts in (("no script", {}), ("ten scripts", _ten())):
            _install(user, **scripts)
            with Window(user) as window:
                figures[f"launch until the window is shown, with {what} (ms)"] = 1000 * (time.perf_counter() - window.launched)
                window.send("Hello")
                expect(window.provider.last_request.decode(), '"double9"' if scripts else '"Hello')
                figures[f"  until a prompt reaches the model, with {what} (ms)"] = 1000 * (window.provider.arrivals[0] - window.launched)
        yield figures
