# Code mode: the agent calls its tools from a script.
- { id: tool-code, name: tool-code }
- { id: tool-workflow, name: tool-workflow }
