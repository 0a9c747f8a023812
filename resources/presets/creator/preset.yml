name: Creator
description: Standard, and the agent can write and run plugins for Graft.
order: 4
