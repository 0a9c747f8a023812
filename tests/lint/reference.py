"""Writes docs/reference.md from the declarations and comments in core's headers."""

import re

from sources import ROOT

PAGE = ROOT / "docs/reference.md"
COMMENT = r"((?:^///.*\n)*)"
SERVICE = re.compile(COMMENT + r"^(?:class|struct) (\w+)\b[^;{]*\{(?:(?!^\};)[\s\S])*?serviceName = \"([^\"]+)\"", re.M)
ALIAS = re.compile(COMMENT + r"^using (\w+) =\s+(\w+)<\s*\"([^\"]+)\",?\s*([^;]*)>;", re.M)
MODES = {"Emit", "Bail", "Serial", "Parallel", "Waterfall"}
SLOT_TEMPLATE = re.compile(r"^template<Name (\w+)>\nusing (\w+) = Slot<\1, ([^;]*)>;", re.M)
HEADER_COMMENT = re.compile(r"((?:^// .*\n)*)^namespace graft", re.M)
TREES = {"host": "host", "bridge": "host", "hooks": "host", "client": "client", "link": "client",
         "widgets": "window", "tuikit": "terminal"}
INTRODUCTION = """# Reference

What a [native plugin](native-plugins.md) can use; the headers say more. [Script plugins](script-plugins.md) have a part of it. `./dev reference` writes this page from the code.

The tree `client` is the window and the [terminal](tui.md) alike, and `both` is the host and a client.
"""


def summary(comment):
    """The first sentence, as a table's cell."""
    text = " ".join(line.lstrip("/").strip() for line in comment.splitlines())
    return re.split(r"(?<=\.) (?=[A-Z`])", text)[0].replace("|", "\\|")


def code(text):
    return f"`{' '.join(text.split())}`" if text else ""


def table(title, note, columns, rows):
    lines = [columns, ["---"] * len(columns), *sorted(rows)]
    return f"\n## {title}\n\n{note}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def page():
    services, events, slots = [], [], []
    for header in (ROOT / "core").rglob("*.h"):
        path, text = header.relative_to(ROOT / "core"), header.read_text()
        tree = TREES.get(path.parts[0], "both")
        for comment, name, key in SERVICE.findall(text):
            about = summary(comment or HEADER_COMMENT.search(text)[1])
            services.append([code(key), tree, f"[{name}](../core/{path})", about])
        shorthands = {name: arguments for _, name, arguments in SLOT_TEMPLATE.findall(text)}
        for comment, name, template, key, arguments in ALIAS.findall(text):
            link = f"[{name}](../core/{path})"
            if template in MODES:
                events.append([code(key), tree, link, code(f"{template}<{arguments}>"), summary(comment)])
            elif template == "Slot" or template in shorthands:
                kind, value = shorthands.get(template, arguments).removeprefix("SlotKind::").split(",", 1)
                slots.append([code(key), tree, link, kind.lower(), code(value)])
    return (INTRODUCTION
            + table("Services", "Name the type as a parameter of `apply`.", ["Service", "Tree", "Type", "Is"], services)
            + table("Events", "Listen with `ctx.on<Type>`. In a mode that answers, the result's type comes first.",
                    ["Event", "Tree", "Type", "Mode", "Says"], events)
            + table("Slots", "Fill one with `slots.fill<slot::Type>`; see [Slots](slots.md).",
                    ["Slot", "Tree", "Type", "Kind", "Value"], slots))


def check():
    if PAGE.read_text() != page():
        yield f"{PAGE}: error: out of date; run ./dev reference"


if __name__ == "__main__":
    PAGE.write_text(page())
