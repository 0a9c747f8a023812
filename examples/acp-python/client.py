"""Gives Graft one task in this folder, and asks you before it goes beyond its permissions.

    pip install -r requirements.txt && python client.py "Fix the failing test"
"""

import asyncio
import os
import sys

from acp import PROTOCOL_VERSION, Client, spawn_agent_process
from acp.schema import (AgentMessageChunk, AllowedOutcome, DeniedOutcome, RequestPermissionResponse, TextContentBlock,
                        ToolCallStart)


class Terminal(Client):
    async def session_update(self, session_id, update, **_):
        if isinstance(update, AgentMessageChunk) and isinstance(update.content, TextContentBlock):
            print(update.content.text, end="", flush=True)
        elif isinstance(update, ToolCallStart):
            print(f"› {update.title}")

    async def request_permission(self, session_id, tool_call, options, **_):
        print(f"{tool_call.title} [y/N]", flush=True)
        answer = await asyncio.to_thread(sys.stdin.readline)
        kind = "allow_once" if answer.strip() == "y" else "reject_once"
        chosen = (AllowedOutcome(option_id=option.option_id) for option in options if option.kind == kind)
        return RequestPermissionResponse(outcome=next(chosen, DeniedOutcome()))


async def main(task):
    # The library passes on few variables by itself, and a provider's key may be in one.
    async with spawn_agent_process(Terminal(), "graft", "acp", env=os.environ) as (graft, _):
        await graft.initialize(protocol_version=PROTOCOL_VERSION)
        session = await graft.new_session(cwd=os.getcwd(), mcp_servers=[])
        end = await graft.prompt(session_id=session.session_id, prompt=[TextContentBlock(text=task)])
        print(f"\n[{end.stop_reason}]")


asyncio.run(main(" ".join(sys.argv[1:])))
