# Creator mode: the agent writes and runs plugins for Graft.
- { id: tool-cordis, name: tool-cordis }
