"""Links between the project's Markdown files."""

import functools
import re

from sources import ROOT


def prose_of(page):
    """Without its fenced blocks, but with their lines."""
    return re.sub(r"(?ms)^```.*?^```", lambda block: "\n" * block[0].count("\n"), page.read_text())


@functools.cache
def anchors_of(page):
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose_of(page))}


def check():
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        for number, line in enumerate(prose_of(page).splitlines(), 1):
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", line):
                target = page.parent / path if path else page
                if not target.exists():
                    yield f"{page}:{number}: error: there is no {path}"
                elif anchor and anchor not in anchors_of(target):
                    yield f"{page}:{number}: error: {target.name} has no heading #{anchor}"
