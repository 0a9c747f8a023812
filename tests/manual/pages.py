"""The fenced blocks of the README and docs/, and the tests that claim them."""

import functools
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^[ >]*(```+|~~~+)(.*)\n((?:.*\n)*?)[ >]*\1", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str


@functools.cache
def blocks():
    return [Block(page, text.count("\n", 0, fence.start(3)) + 1, fence[2].strip(), textwrap.dedent(fence[3]))
            for page in PAGES for text in [page.read_text()] for fence in FENCE.finditer(text)]


def block(page, words):
    """The one block of a page that has these words."""
    found = [one for one in blocks() if one.page.name == page and words in one.text]
    if len(found) != 1:
        raise LookupError(f"{len(found)} blocks of {page} have {words!r}")
    return found[0]


claimed = set()


def example(page, *marks):
    """Gives a test the text of the page's block with each of the marks."""
    found = [block(page, mark) for mark in marks]
    claimed.update(found)

    def decorate(test):
        return functools.wraps(test)(lambda self, *texts: test(self, *texts, *(one.text for one in found)))

    return decorate
