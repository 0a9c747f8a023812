"""Every catalog in translations/ has every text of the sources, finished and with the same placeholders."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from sources import ROOT


def placeholders(text):
    return set(re.findall(r"%L?([1-9n])", text))


def fault_of(message):
    source, translation = message.findtext("source"), message.find("translation")
    forms = [form.text or "" for form in translation.findall("numerusform") or [translation]]
    if not all(forms):
        return "has no translation"
    if translation.get("type") == "unfinished":
        return "is unfinished"
    # A singular may spell its number out.
    optional = {"n"} if len(forms) > 1 else set()
    if placeholders(forms[-1]) != placeholders(source) or placeholders(forms[0]) | optional != placeholders(source) | optional:
        return "has other placeholders in translation"
    if any(form.endswith("\n") != source.endswith("\n") for form in forms):
        return "ends its line differently in translation"
    return None


def check():
    for catalog in sorted((ROOT / "translations").glob("*.ts")):
        with tempfile.TemporaryDirectory() as folder:
            current = shutil.copy(catalog, Path(folder))
            subprocess.run([ROOT / "translations/extract", current], check=True)
            messages = list(ElementTree.parse(current).iter("message"))
        for message in messages:
            if fault := fault_of(message):
                yield f"{catalog}: error: {message.findtext('source')!r} {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(check()).replace(f"{ROOT}/", "") or 0)
