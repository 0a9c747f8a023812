"""What benchmarks share to make their input and check their outcome."""

import random


def expect(text, part):
    if part not in text:
        raise RuntimeError(f"expected {part!r} in {text[:300]!r}")


def prose(words, count):
    return " ".join(random.choices(words, k=count))


def stored_turn(number, question, answer):
    def message(role, text):
        return {"id": f"{role}-{number}", "role": role, "content": [{"type": "text", "text": text}],
                "source": {"kind": "user" if role == "user" else "model"}}

    step = {"turn": number, "step": 1}
    return [("turn/start", {"turn": number}, ""), ("user/message", message("user", question), question),
            ("step/start", step, ""), ("assistant/message", {**step, "message": message("assistant", answer)}, answer),
            ("step/end", step, ""), ("turn/end", {"turn": number, "reason": {"kind": "completed"}}, "")]
