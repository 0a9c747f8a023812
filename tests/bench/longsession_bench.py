"""Long stored sessions in the real window."""

import json
import random
import time

from inputs import expect, prose
from window import Window

WORDS = "the parser reads each token and keeps its place so that an error can name the line where it began".split()
TURNS_BETWEEN_SUMMARIES = 100
# The upper part of the transcript, clear of the header, the scroll bar and the find bar.
TRANSCRIPT = (330, 110, 700, 450)


def _answer(number):
    code = "".join(f"int value_{number}_{line} = compute(first, second);\n" for line in range(10))
    table = "".join(f"| case {row} | {number * row} | passed |\n" for row in range(6))
    return (f"## Step {number}\n\n{prose(WORDS, 120)}\n\n```cpp\n{code}```\n\n| Name | Value | Result |\n|---|---|---|\n{table}\n"
            f"{prose(WORDS, 150)}")[:1900]


def _turn(number):
    def message(kind, *content):
        return {"id": f"{kind}-{number}-{len(content)}-{content[0]['type']}", "role": "assistant" if kind == "model" else "user",
                "content": content, "source": {"kind": kind}}

    def step(count, *events):
        place = {"turn": number, "step": count}
        return [("step/start", place, ""), *((kind, {**place, **data}, text) for kind, data, text in events), ("step/end", place, "")]

    question, answer, call = f"Explain part {number} of the parser", _answer(number), f"call_{number}"
    read = {"name": "read", "arguments": json.dumps({"file_path": f"src/part{number}.cpp"})}
    listing = [{"type": "text", "text": "".join(f"{line}\tint value_{line} = compute(first, second);\n" for line in range(30))}]
    usage = {"inputTokens": 200, "cacheReadTokens": 1000 * (number % TURNS_BETWEEN_SUMMARIES), "outputTokens": 500, "cost": 0.001}
    return [("turn/start", {"turn": number}, ""), ("user/message", message("user", {"type": "text", "text": question}), question),
            *step(1, ("assistant/message", {"message": message("model", {"type": "tool-call", "id": call, **read})}, ""),
                  ("tool/call", {"callId": call, **read}, ""),
                  ("tool/result", {"message": message("tool", {"type": "tool-result", "toolCallId": call, "content": listing})}, "")),
            *step(2, ("assistant/message", {"message": message("model", {"type": "text", "text": answer}), "usage": usage}, answer)),
            ("turn/end", {"turn": number, "reason": {"kind": "completed"}}, "")]


def compacted_session(turns):
    """It is compacted as it goes, as a real one would have been, and its last turns are not."""
    random.seed(1)
    events, messages = [], []
    for number in range(1, turns + 1):
        if number > 1 and number % TURNS_BETWEEN_SUMMARIES == 1:
            summary = [{"type": "text", "text": prose(WORDS, 800)}]
            events.append(("compaction/summary", {"compactionId": str(number), "summary": summary, "shadowedSeqs": messages}, ""))
            messages = messages[:1]
        for event in _turn(number):
            events.append(event)
            if event[0].endswith(("/message", "/result")):
                messages.append(len(events))
    return events


def _open_at_start(window):
    window.key("ctrl+Next", "alt+Home")


def _long_session(user, turns):
    # How the first message looks is learnt from a short session that begins alike.
    user.store([compacted_session(3)])
    with Window(user) as window:
        window.settle()
        window.time_to_change(lambda: _open_at_start(window), TRANSCRIPT)
        first_message = window.screen.pixels(*TRANSCRIPT)
    user.store([compacted_session(turns)])
    # A turn stores the total spent, as each of the session's own would have.
    user.turn(flags=["--continue"])
    while True:
        with Window(user) as window:
            window.settle()
            opening = window.time_to_change(lambda: _open_at_start(window), TRANSCRIPT)
            if window.screen.pixels(*TRANSCRIPT) != first_message:
                raise RuntimeError("the first message is not on show")
            memory = window.mebibytes()
            outline = window.time_to_change(lambda: window.key("ctrl+shift+o"), (420, 200, 600, 300))
            window.key("Escape", "ctrl+f")
            window.settle()
            finding = window.time_to_change(lambda: window.type(f"value_{turns // 2}_5"), TRANSCRIPT, quiet=2)
            window.key("Escape")
            window.type("Thanks")
            window.settle()
            begun = time.perf_counter()
            window.send("")
            expect(window.provider.last_request.decode(), f"Step {turns}")
            sending = 1000 * (window.provider.arrivals[0] - begun)
            window.settle()
        yield {f"open {turns:,} turns and show the first message (ms)": opening, "  memory of window and host (MiB)": memory,
               "  show the outline (ms)": outline, "  type a word, and show its match halfway (ms)": finding,
               "  send a prompt, until the model has it (ms)": sending}


def turns500(user):
    yield from _long_session(user, 500)


def turns5000(user):
    yield from _long_session(user, 5000)
