"""ESLint and tsc, on a copy of the JavaScript in the build tree, where its imports and these tools are installed."""

import shutil
import subprocess

from sources import ROOT

SUFFIXES = (".js", ".mjs", ".cjs")
PROJECTS = ("tsconfig.json", "tsconfig.browser.json")
SETTINGS = ROOT / "tests/lint/node"
TOOLS = ROOT / "build/debug/tests/lint/node"
COPY = TOOLS / "project"


def install_tools():
    TOOLS.mkdir(parents=True, exist_ok=True)
    lock = "package-lock.json"
    installed = TOOLS / "node_modules" / f".{lock}"
    if not installed.exists() or installed.stat().st_mtime < (SETTINGS / lock).stat().st_mtime:
        for name in ("package.json", lock):
            shutil.copy(SETTINGS / name, TOOLS)
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--silent"],
                       cwd=TOOLS, check=True)


def copy_sources(everything):
    shutil.rmtree(COPY, ignore_errors=True)
    for file in everything:
        if file.name.endswith((*SUFFIXES, ".d.ts")) or file.name == "package.json":
            (COPY / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, COPY / file.relative_to(ROOT))
    for name in ("package.json", "eslint.config.js", *PROJECTS):
        shutil.copy(SETTINGS / name, COPY)
    (COPY / "node_modules").symlink_to(ROOT / "build/debug/lib/graft/scripts/node_modules")


def check(files, everything):
    if not (chosen := [str(file.relative_to(ROOT)) for file in files if file.suffix in SUFFIXES]):
        return
    install_tools()
    copy_sources(everything)
    for tool, *arguments in (["eslint", "--max-warnings=0", *chosen],
                             *(["tsc", "--pretty", "false", "--project", project] for project in PROJECTS)):
        result = subprocess.run([TOOLS / "node_modules/.bin" / tool, *arguments], cwd=COPY, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, text=True)
        if result.returncode:
            yield result.stdout.strip().replace(f"{COPY}/", "")
