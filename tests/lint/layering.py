"""Which folder may include which."""

import functools
from pathlib import Path

from sources import ROOT, includes

SHARED = {"core/kernel", "core/remote", "core/api"}
HOST = SHARED | {"core/loopback", "core/loader", "core/host"}
CLIENT = SHARED | {"core/loopback", "core/loader", "core/link", "core/client", "core/widgets"}
TERMINAL = SHARED | {"core/loader", "core/client", "core/tuikit"}
NO_GUI = {"QtCore", "QtNetwork", "QtDBus"}

# Layer: (the folders it may include besides its own, the Qt modules it may include or None for all).
LAYERS = {
    "core/kernel": (set(), {"QtCore"}),
    "core/loader": ({"core/kernel"}, NO_GUI),
    "core/remote": ({"core/kernel"}, NO_GUI),
    "core/loopback": ({"core/kernel"}, NO_GUI),
    "core/link": (SHARED | {"core/loader"}, NO_GUI),
    "core/seal": (set(), NO_GUI),
    "core/api": (SHARED, NO_GUI),
    "core/host": (SHARED, NO_GUI),
    "core/hooks": (SHARED, NO_GUI),
    "core/mcp": (SHARED, NO_GUI),
    "core/acp": (SHARED, NO_GUI),
    "core/code": (SHARED | {"core/host"}, NO_GUI),
    "core/bridge": (SHARED | {"core/hooks", "core/host"}, NO_GUI),
    "core/client": (SHARED, NO_GUI),
    "core/widgets": (SHARED | {"core/client"}, None),
    "hostplugins": (HOST | {"core/acp", "core/bridge", "core/code", "core/hooks", "core/mcp", "core/seal"}, NO_GUI),
    "clientplugins": (CLIENT | {"core/mcp"}, None),
    "core/tuikit": (SHARED | {"core/loader", "core/client"}, NO_GUI),
    "tuiplugins": (TERMINAL, NO_GUI),
    "tuiplugins/tui-highlighter": (TERMINAL | {"core/widgets"}, NO_GUI),
    "app": (HOST | CLIENT | TERMINAL | {"core/seal"}, None),
}


def folder_of(file):
    parts = file.relative_to(ROOT).parts
    return "/".join(parts[:2]) if parts[0] in ("core", "hostplugins", "clientplugins", "tuiplugins") else parts[0]


@functools.cache
def qt_module_of(name):
    header = next(Path("/usr/include").glob(f"*/qt6/Qt*/{Path(name).name}"), None)
    return header and header.parent.name


def check(files):
    for file in files:
        folder = folder_of(file)
        layer = LAYERS.get(folder) or LAYERS.get(folder.split("/")[0])
        if not layer:
            if folder.startswith("core/"):
                yield f"{file}: error: {folder} has no rule in tests/lint/layering.py"
            continue
        folders, modules = layer
        for line, name, target in includes(file):
            if target and folder_of(target) not in folders | {folder}:
                yield f"{file}:{line}: error: {folder} may not include {folder_of(target)}"
            elif not target and modules and qt_module_of(name) not in modules | {None}:
                yield f"{file}:{line}: error: {folder} may not include {qt_module_of(name)}"
