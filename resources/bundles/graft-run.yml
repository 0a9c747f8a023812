# graft run: one turn, with no window.
- insert:
    - { id: headless-runner, name: headless-runner, essential: true }
- { id: mcp-config, config: { withServers: [mcp-prompts, mcp-decline] } }
