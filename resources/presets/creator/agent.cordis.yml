# Creator mode: the agent writes and runs plugins for Graft.
