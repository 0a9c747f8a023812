"""The real claude-agent-acp, codex-acp and acpx. Run them only under support.ISOLATED, with a scratch home."""

import functools
import os

from support import CACHE, HERE, install_npm_packages

PEERS = CACHE / "acp"


@functools.cache
def install():
    """Needs the network the first time, so call it before isolating. Returns their Node."""
    return install_npm_packages(HERE / "acp", PEERS)


def command(name):
    return [str(install()), str((PEERS / "node_modules/.bin" / name).resolve())]


def environment(home):
    return {"PATH": f"{install().parent}:{os.environ['PATH']}", "HOME": str(home), "LANG": "C.UTF-8"}


def claude(home, url):
    """Its command and environment, with `url` as its Messages server."""
    return command("claude-agent-acp"), environment(home) | {
        "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "sk-scripted", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}


def codex(home, url):
    """The same, with `url` as its Responses server. This writes its settings into the home."""
    (home / ".codex").mkdir(parents=True, exist_ok=True)
    (home / ".codex/config.toml").write_text(
        f'model_provider = "scripted"\n\n[model_providers.scripted]\nname = "Scripted"\nbase_url = "{url}/v1"\n'
        'wire_api = "responses"\nenv_key = "SCRIPTED_API_KEY"\n')
    return command("codex-acp"), environment(home) | {"NO_BROWSER": "1", "SCRIPTED_API_KEY": "sk-scripted"}
