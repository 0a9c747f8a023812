"""Many sub-agents at once."""

import itertools
import threading

from inputs import expect
from provider import calls, say

COUNT = 100


class _Gathering:
    """Replies in which the parent starts its children, and nobody is answered until all have asked."""

    def __init__(self):
        self.asked = itertools.count()
        self.everyone = threading.Barrier(COUNT + 1, timeout=120)

    def __iter__(self):
        return self

    def __next__(self):
        number = next(self.asked)
        if number == 0:
            return calls("subagent", [{"description": "Wait", "prompt": "Wait", "run_in_background": True}] * COUNT)
        if number <= COUNT + 1:
            self.everyone.wait()
        return say("Finished")


def subagents(user):
    (user.home / ".graft/cordis.patch.yml").write_text(f"- {{ id: subagents, config: {{ maxConcurrent: {COUNT} }} }}")
    while True:
        alone = user.turn()
        run = user.turn(_Gathering())
        expect(f"[{run.provider.last_request.count(b') finished.')}]", f"[{COUNT}]")
        yield {"each of 100 concurrent sub-agents adds (MiB)": (run.mebibytes - alone.mebibytes) / COUNT,
               "a run that starts and hears from all 100 (ms)": run.milliseconds}
