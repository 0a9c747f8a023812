"""The checks behind ./dev lint, on the given files and folders or on the whole project."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import javascript
import catalogs
import layering
import links
import reference
import tidy
from sources import ROOT, project_files


def complaints(command, files):
    """What a tool that is silent on success has to say."""
    if files:
        result = subprocess.run([*command, *files], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if result.returncode or result.stdout:
            yield result.stdout.rstrip() or f"{command[0]} failed with status {result.returncode}"


def formatting(files):
    for output in complaints(["clang-format-19", "--dry-run", "--Werror", "--ferror-limit=1"], files):
        places = re.findall(r"^(.+:\d+):\d+: error: code should be clang-formatted", output, re.MULTILINE)
        yield "\n".join(f"{place}: error: not formatted; run ./dev format" for place in places) or output


def is_script(file):
    with file.open("rb") as stream:
        return file.suffix == ".sh" or re.match(rb"#!.*\b(ba)?sh\b", stream.readline(100))


def translatable_text(files):
    with tempfile.TemporaryDirectory() as folder:
        catalog = Path(folder) / "graft.ts"
        yield from complaints(["env", "LOCATIONS=absolute", ROOT / "translations/extract", catalog], [file.relative_to(ROOT) for file in files])
        for context in ElementTree.parse(catalog).iter("context") if catalog.exists() else []:
            if (name := context.findtext("name")) != "Graft":
                place = context.find("message/location").attrib
                file = (ROOT / "translations" / place["filename"]).resolve()
                yield f"{file}:{place['line']}: error: text in context '{name}'; use Tr::tr from kernel/text.h"


def main(arguments):
    files = everything = project_files()
    if arguments:
        files = []
        for argument in arguments:
            named = [file for file in everything if file.is_relative_to(Path(argument).resolve())]
            if not named:
                return f"lint: {argument} is not a file or folder of the project"
            files += named
    cpp = sorted({file for file in files if file.suffix in (".cpp", ".h")})
    checks = {
        "clang-format": formatting(cpp),
        "shellcheck": complaints(["shellcheck", "--format=gcc"], [file for file in files if is_script(file)]),
        "JavaScript": javascript.check(files, everything),
        "layering": layering.check(cpp),
        "lupdate": translatable_text([file for file in cpp if not file.is_relative_to(ROOT / "tests")]),
        "catalogs": [] if arguments else catalogs.check(),
        "reference": [] if arguments else reference.check(),
        "links": [] if arguments else links.check(),
        "clang-tidy": tidy.check(set(cpp), everything=not arguments),
    }
    failed = []
    for name, check in checks.items():
        if problems := list(check):
            print("\n".join(problems).replace(f"{ROOT}/", ""), flush=True)
            failed.append(name)
    if failed:
        return f"lint: failed: {', '.join(failed)}"
    print(f"lint: passed: {', '.join(checks)}")
    return 0


sys.exit(main(sys.argv[1:]))
