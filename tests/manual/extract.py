"""extract.py TEMPLATE OUTPUT puts the manual's own text in place of each line `EXAMPLE page words`."""

import re
import sys
from pathlib import Path

from pages import block

template, output = map(Path, sys.argv[1:])


def paste(match):
    found = block(match[1], match[2])
    after = match.string.count("\n", 0, match.end()) + 2
    return f'#line {found.line} "{found.page}"\n{found.text}#line {after} "{template}"'


source = f'#line 1 "{template}"\n' + re.sub(r"^ *EXAMPLE (\S+) (.+)$", paste, template.read_text(), flags=re.MULTILINE)
# An edit of the prose compiles nothing.
if not output.exists() or output.read_text() != source:
    output.write_text(source)
