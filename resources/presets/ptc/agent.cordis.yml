# Code mode: the agent calls its tools from a script.
