"""The features of growth_bench.py that are one turn: messages, tools and what extends the agent."""

import json
import random
import struct
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from growth_job import MARK, Features, Job, make_tree, save, source, through
from mcp_bench import SERVER
from provider import Paced, call, calls, encode, say

FEATURES = Features()
feature = FEATURES.add
SENTENCE = "Sentence {0} has **bold** words and `code`. "
PART = ("## Part {0}\n\n" + 3 * SENTENCE + "\n\n- one\n- two\n\n```python\n" + source(6)
        + "```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n")
DELTA_BYTES = 50
DELTAS_A_SECOND = 4000


def kilobytes(count, piece):
    return "".join(piece.format(number) for number in range(1000 * count // len(piece)))


def deltas(text):
    return [text[start:start + DELTA_BYTES] for start in range(0, len(text), DELTA_BYTES)]


def streamed(text):
    return Job(answer=Paced(say(*deltas(text), f"\n\n{MARK}"), DELTAS_A_SECOND), is_paced=True)


def bash(command, **more):
    return {"command": command, "description": "Work", **more}


def png(kilopixels):
    side = int((1000 * kilopixels) ** 0.5)
    shades = bytes(value // 3 % 240 + random.randrange(16) for value in range(4 * side))
    rows = b"".join(b"\0" + shades[row:row + 3 * side] for row in range(side))
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows, 1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
                                           for chunk in chunks)


def serve_records(user, servers, tools):
    entry = {"command": sys.executable, "args": ["-S", "-c", SERVER, str(tools)]}
    save(user, "mcp.json", {"mcpServers": {f"records{number}": entry for number in range(servers)}})


@feature(9, "A pasted prompt of {} KB")
def prompt(user, size):
    return Job(prompt="Review\n" + kilobytes(size, SENTENCE + "\n") + "the end", finds="the end" if size < 100 else "")


@feature(400, "An attached image of {},000 pixels")
def attachment(user, size):
    return Job(image=png(size), finds="data:image/", acts=through("window", "acp"))


@feature(20, "{} KB of Markdown at once")
def reply(user, size):
    return Job(answer=say(*deltas(kilobytes(size, PART)), MARK))


@feature(10, "{} KB streamed, CPU")
def markdown(user, size):
    return streamed(kilobytes(size, PART))


@feature(10, "{} KB streamed, CPU")
def code_block(user, size):
    return streamed("```python\n" + kilobytes(size, "total_{0} = sum(x * x for x in range({0}))\n") + "```")


@feature(10, "{} KB streamed, CPU")
def table(user, size):
    return streamed("| Number | Note |\n|--:|---|\n" + kilobytes(size, "| {0} | some **bold** words and `code` |\n"))


@feature(10, "{} KB streamed, CPU")
def paragraph(user, size):
    return streamed(kilobytes(size, SENTENCE))


@feature(10, "{} KB streamed, CPU")
def reasoning(user, size):
    thoughts = [{"reasoning_content": piece} for piece in deltas(kilobytes(size, SENTENCE + "\n"))]
    return Job(answer=Paced(encode([*thoughts, {"content": MARK}], "stop"), DELTAS_A_SECOND), is_paced=True)


@feature(1000, "A file of {} lines, in deltas")
def write(user, size):
    pieces = deltas(json.dumps({"file_path": "a.py", "content": source(size)}))
    first = {"index": 0, "id": "call_write", "function": {"name": "write", "arguments": ""}}
    parts = [first, *({"index": 0, "function": {"arguments": piece}} for piece in pieces)]
    return Job([call("read", file_path="a.py"), encode(({"tool_calls": [part]} for part in parts), "tool_calls")],
               files={"a.py": "pass\n"}, finds="Changed a.py")


@feature(20_000, "The end of {} lines")
def read(user, size):
    return Job([call("read", file_path="a.py", offset=size - 1000)], files={"a.py": source(size)}, finds=f"value_{size - 1} ")


@feature(5000, "One line of {}")
def edit(user, size):
    return Job([call("read", file_path="a.py", limit=1), call("edit", file_path="a.py", old_string="value_77 ", new_string="x ")],
               files={"a.py": source(size)}, finds="Changed a.py")


@feature(500, "{} places in a file")
def replace_all(user, size):
    change = call("edit", file_path="a.py", old_string="value", new_string="total", replace_all=True)
    return Job([call("read", file_path="a.py", limit=1), change], files={"a.py": source(size)}, finds="Changed a.py")


@feature(1000, "One of {} files")
def glob(user, size):
    make_tree(user, size)
    return Job([call("glob", pattern="**/file777.*")], finds="file777.py")


@feature(1000, "One of {} files")
def grep(user, size):
    make_tree(user, size)
    return Job([call("grep", pattern=r"function_777\b")], finds="file777.py")


@feature(400, "{},000 pixels")
def read_image(user, size):
    (user.work / "a.png").write_bytes(png(size))
    return Job([call("read_image", file_path="a.png")], finds="data:image/")


@feature(2, "{} MB in colour")
def shell_output(user, size):
    command = f"yes $'\\e[32mcompiling\\e[0m a file' | head -c {size}MB; echo; echo total $((6 * 7))"
    return Job([call("bash", **bash(command))], finds="total 42")


@feature(3, "{} background commands")
def jobs(user, size):
    return Job([calls("bash", [bash(f"sleep {100 + number}", run_in_background=True) for number in range(size)]), call("job_list")],
               finds="running")


@feature(30, "{} reads, one a step")
def steps(user, size):
    return Job([call("read", file_path="a.py", offset=number + 1, limit=30) for number in range(size)],
               files={"a.py": source(size + 30)}, finds=f"value_{size + 28} ")


@feature(10, "{} edits, one a step")
def edits(user, size):
    changes = [call("edit", file_path="a.py", old_string=f"value_{number} ", new_string=f"total_{number} ") for number in range(size)]
    return Job([call("read", file_path="a.py", limit=1), *changes], files={"a.py": source(size)}, finds="Changed a.py")


@feature(20, "{} reads in one step")
def parallel(user, size):
    return Job([calls("read", [{"file_path": "a.py", "offset": number + 1, "limit": 30} for number in range(size)])],
               files={"a.py": source(size + 30)}, finds=f"value_{size + 28} ")


@feature(10, "{} items, set 10 times")
def todo(user, size):
    return Job([call("todo_write", todos=[{"content": f"Step {number}", "status": "completed" if number < done else "pending"}
                                          for number in range(size)]) for done in range(10)], finds="1 of ")


@feature(5, "{} at once")
def subagents(user, size):
    return Job([calls("subagent", [{"description": f"Part {number}", "prompt": "Survey"} for number in range(size)])],
               requests=size + 2, finds="Finished")


@feature(100, "{} reads from code")
def run_code(user, size):
    save(user, "settings.json", {"agentPresets": {"default": "ptc"}})
    code = f"let text = ''; for (let n = 0; n < {size}; ++n) text += await tools.read({{ file_path: 'a' }}); return `read ${{text.length}}`"
    return Job([call("run_code", code=code, description="Read")], files={"a": "x"}, finds=f"read {size}")


@feature(5, "{} sub-agents")
def workflow(user, size):
    save(user, "settings.json", {"agentPresets": {"default": "ptc"}})
    script = f"return `heard ${{(await parallel(Array({size}).fill(() => agent('Survey')))).filter(Boolean).length}}`"
    return Job([call("workflow", script=script, meta={"name": "survey", "description": "Survey"})], requests=size + 2,
               finds=f"heard {size}")


@feature(5, "{} rounds")
def goal(user, size):
    done = call("update_goal", action="complete")
    return Job([*[say("Not yet")] * (size - 1), done], prompt=f"/goal --rounds {size + 1} Finish",
               acts=through("command", "window", "tui", "acp"))


@feature(100, "A page of {} KB")
def web_fetch(user, size):
    page = ("<html><body><main>" + kilobytes(size, "<h2>Part {0}</h2><p>Some <b>bold</b> words, and <a href='/{0}'>a link</a>.</p>"
                                                   "<ul><li>one<li>two</ul><table><tr><td>1<td>2</table>")).encode()

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + page)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Page)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host = f"127.0.0.1:{server.server_port}"
    save(user, "cordis.patch.yml", [{"id": "web-fetch-http", "config": {"privateHosts": [host]}}])
    save(user, "permissions.json", {str(user.work): [f"tool web_fetch {host}"]})
    return Job([call("web_fetch", url=f"http://{host}/")], finds="## Part 7")


@feature(30, "{}, from launch")
def skills(user, size):
    for number in range(size):
        folder = user.home / f".graft/skills/skill-{number}"
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text(f"---\ndescription: Use for tasks of kind {number}\n---\n{kilobytes(3, SENTENCE)}end of {number}.")
    return Job([call("skill", name="skill-17")], finds="end of 17.", includes_launch=True)


@feature(6, "Two files of {} KB")
def instructions(user, size):
    (user.home / ".graft/AGENTS.md").write_text(kilobytes(size, PART))
    return Job(files={"AGENTS.md": "Project rules\n" + kilobytes(size, PART)}, finds="Project rules")


@feature(100, "{} saved, and 10 commands")
def rules(user, size):
    save(user, "permissions.json", {str(user.work): [*(f"network tool{number} run *" for number in range(size)), "network echo *"]})
    return Job([call("bash", **bash(f"echo {number} done", network=True, justification="Test")) for number in range(10)],
               finds=r"9 done\n")


@feature(3, "{} on one call")
def hooks(user, size):
    each = [{"type": "command", "command": f"""echo '{{"hookSpecificOutput": {{"additionalContext": "hook {number}"}}}}'"""}
            for number in range(size)]
    save(user, "cordis.patch.yml", [{"insert": [{"name": "hooks", "config": {"hooks": {"PostToolUse": [{"hooks": each}]}}}]}])
    return Job([call("read", file_path="a")], files={"a": "x"}, finds=f"hook {size - 1}")


@feature(50, "{} more, from launch")
def plugin_rows(user, size):
    for number in range(size):
        (user.work / f"skills{number}").mkdir()
    (user.work / f"skills{size - 1}/last.md").write_text("---\ndescription: From the last row\n---\nText")
    save(user, "cordis.patch.yml", [{"insert": [{"id": f"row{number}", "name": "skill-filesystem",
                                                 "config": {"folder": f"{user.work}/skills{number}"}} for number in range(size)]}])
    return Job(finds="From the last row", includes_launch=True)


@feature(100, "{}, from launch")
def mcp_tools(user, size):
    serve_records(user, 1, size)
    return Job([call("mcp_search", query="record of kind 17")], finds="## mcp__records0__record_17", includes_launch=True)


@feature(2, "{}, from launch")
def mcp_servers(user, size):
    serve_records(user, size, 1)
    return Job([call(f"mcp__records{size - 1}__record_0", key="it")], finds="found it", includes_launch=True)


@feature(200, "{} KB")
def mcp_result(user, size):
    serve_records(user, 1, 1)
    return Job([call("mcp__records0__record_0", key="it", lines=25 * size)], finds="found it")
