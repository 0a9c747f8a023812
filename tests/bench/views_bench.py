"""What the updates of a client script cost the window."""

import json
import time
from pathlib import Path

from window import Window, until

SECONDS = 5
# It refreshes as fast as it can, and tells the benchmark how many frames it has rendered.
FLOOD = """import { writeFileSync } from 'node:fs'
export const inject = ['slots']
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))
export function apply(ctx) {
  let n = 0
  setInterval(() => { for (let count = 0; count < 1000; ++count) ctx.slots.refresh() }, 1)
  ctx.slots.fill('shell.page', { title: 'Flood', when: () => true, render() {
    writeFileSync(`${process.env.HOME}/frames`, '.', { flag: 'a' })
    ++n
    return VIEW
  } })
}"""
VIEWS = {
    "a text and a progress bar": "[`Step ${n}`, { type: 'progress', value: n % 100 / 100 }]",
    "499 new nodes": "many(499, index => ({ type: 'text', key: `${n} ${index}`, text: `Line ${n + index}` }))",
    "a table of 10,000 rows": "{ type: 'table', columns: ['a', 'b', 'c'], rows: many(10000, index => [index + n, 'name', n]) }",
    "490 lines of Markdown": "{ type: 'markdown', text: many(490, index => `- item **${n + index}** of \\`many\\``).join('\\n') }",
    "16 levels of 30 texts": """many(15, Number).reduce((inner, level) => ({
      type: ['row', 'card'][level % 2], children: [inner, many(30, index => `Some words ${n} ${index}`)] }), 'x')""",
    "a new form of 50 fields": "{ type: 'form', key: n, schema: { properties: { ...many(50, () => ({ type: 'string' })) } } }",
    "a diff of 9,000 lines": "{ type: 'diff', path: 'a.js', text: '@@ -1 +1 @@\\n' + many(4500, index => `-let a = ${index}\\n+let a = ${n}`).join('\\n') }",
    "6,000 points": "{ type: 'chart', series: many(6, () => ({ values: many(1000, Math.random) })) }",
}


def script_views(user):
    home = user.home / ".graft"
    (home / "cordis.patch.yml").write_text(json.dumps([{"id": "client", "insert": [{"id": "flood", "name": "./flood.mjs"}]}]))

    def frames():
        return sum(path.stat().st_size for path in home.glob("profiles/default/plugin-homes/*/frames"))

    while True:
        figures = {}
        for what, view in VIEWS.items():
            (home / "flood.mjs").write_text(FLOOD.replace("VIEW", view))
            earlier = frames()
            with Window(user) as window:
                def cpu_milliseconds():
                    return int(Path(f"/proc/{window.process.pid}/schedstat").read_text().split()[0]) / 1e6

                until(lambda: frames() > earlier + 3, "the script draws", interval=0.01)
                drawn, used = frames(), cpu_milliseconds()
                time.sleep(SECONDS)
                drawn, used = frames() - drawn, cpu_milliseconds() - used
                with window.stalls() as stall:
                    time.sleep(SECONDS)
            figures[f"the window's CPU for an update of {what} (ms)"] = used / drawn
            figures["  updates a second under a flood, with " + what] = drawn / SECONDS
            figures[f"  longest stall, with {what} (ms)"] = stall.milliseconds
        yield figures
