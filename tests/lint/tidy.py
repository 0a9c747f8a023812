"""Runs clang-tidy on the debug build's units, and remembers the results by content."""

import hashlib
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import ROOT, reached_from

BUILD = ROOT / "build/debug"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "graft/lint"
CHECKS = ROOT / "tests/lint/checks.cpp"
CHECKS_FLAGS = ["-std=c++20", "-isystem", "/usr/lib/llvm-19/include", "-DNDEBUG", "-Wall", "-Werror"]
PRECOMPILED = ROOT / "tests/lint/precompiled.cpp"
BAD_SAMPLE = ROOT / "tests/lint/bad.cpp"
FINDING = re.compile(r"^(?:(.+?):(\d+):\d+: )?(?:error|warning): .*\[([\w.+-]+)[^\[\n]*\]$", re.MULTILINE)


def digest(*parts):
    """Leaves out where the checkout is, so that checkouts share results."""
    texts = (f"{part}\n{part.read_text()}" if isinstance(part, Path) else part for part in parts)
    return hashlib.sha256("\0".join(texts).replace(str(ROOT), "").encode()).hexdigest()


def cached(name, make):
    """The cache's file of that name, which make(path) writes if it is missing."""
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = CACHE / f"{name}.{os.getpid()}"
        make(unfinished)
        unfinished.rename(path)
    return path


def package_versions():
    """Stands for the contents of the tools and of the system's headers."""
    patterns = ["clang-tidy-19", "libstdc++-*-dev", "qt6-base-dev", "qcoro-qt6-dev", "nlohmann-json3-dev"]
    return subprocess.run(["dpkg-query", "--show", *patterns], capture_output=True, text=True).stdout


def findings_in(output):
    """Each finding as (file, line, check, text with its notes)."""
    matches = list(FINDING.finditer(output))
    for match, end in zip(matches, [later.start() for later in matches[1:]] + [None]):
        file = (BUILD / (match[1] or "")).resolve()
        yield file, int(match[2] or 0), match[3], output[match.start() : end].rstrip()


def choose(units, files):
    """Every unit for the whole project; for some files, just enough units to reach them."""
    waiting = set(files)
    for unit in sorted(units, key=lambda unit: (unit != PRECOMPILED, -len(units[unit] & waiting))):
        if units[unit] & waiting:
            waiting -= units[unit]
            yield unit


def check(files, everything):
    versions = package_versions()
    build = ["clang++-19", *CHECKS_FLAGS, "-shared", "-fPIC", CHECKS, "-o"]
    plugin = cached(digest(versions, CHECKS, *CHECKS_FLAGS) + ".so", lambda out: subprocess.check_call([*build, out]))
    settings = digest(plugin.name, ROOT / ".clang-tidy", *sorted(ROOT.glob("cmake/**/*.h")))

    commands = {Path(e["file"]): e["command"] for e in json.loads((BUILD / "compile_commands.json").read_text())}
    commands[CHECKS] = ""
    reached = {unit: reached_from(unit) for unit in commands if unit.exists()}
    units = {unit: own for unit in reached if (own := {f for f in reached[unit] if not f.is_relative_to(BUILD)})}
    units = {unit: own for unit, own in units.items() if not unit.name.startswith("cmake_pch")}

    def run(unit, out):
        flags = ["--", *CHECKS_FLAGS] if unit == CHECKS else ["-p", BUILD]
        result = subprocess.run(["clang-tidy-19", "--quiet", f"--load={plugin}", unit, *flags], capture_output=True, text=True)
        # A unit that does not compile may lack something that the digest does not cover.
        if result.returncode and (not FINDING.search(result.stdout) or "clang-diagnostic-error" in result.stdout):
            raise RuntimeError(f"{result.stdout}{result.stderr}clang-tidy could not check {unit}")
        out.write_text(result.stdout.replace(str(ROOT), "\0"))

    def findings_of(unit):
        try:
            result = cached(digest(settings, commands[unit], *sorted(units[unit])), lambda out: run(unit, out))
        except RuntimeError as error:
            return [(None, 0, str(unit), str(error))]
        return [f for f in findings_in(result.read_text().replace("\0", str(ROOT))) if f[0] in files]

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(findings_of, units if everything else choose(units, files))
        found = {(file, line, name): text for result in results for file, line, name, text in result}

    if BAD_SAMPLE in files:
        for number, line in enumerate(BAD_SAMPLE.read_text().splitlines(), 1):
            if (name := line.partition("// finds ")[2]) and not found.pop((BAD_SAMPLE, number, name), None):
                yield f"{BAD_SAMPLE}:{number}: error: {name} missed this fault"
    yield from found.values()
    for file in sorted(set(files).difference(*reached.values())):
        yield f"{file}: error: no target compiles or includes this file, so clang-tidy cannot check it"
