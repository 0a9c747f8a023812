# graft acp: Graft as an editor's agent.
- insert:
    - { id: acp-server, name: acp-server, essential: true }
    - { id: acp-stdio, name: acp-stdio, essential: true }
    - { id: presets-remote, name: presets-remote }
- { id: mcp-config, config: { withServers: [mcp-prompts, mcp-decline] } }
