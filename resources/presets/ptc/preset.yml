name: Code mode
description: Standard, and the agent can call its tools from a script.
order: 3
