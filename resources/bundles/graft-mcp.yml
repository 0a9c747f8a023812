# graft mcp: lists the MCP servers, and signs in to them.
- insert:
    - { id: mcp-command, name: mcp-command, essential: true }
    - { id: mcp-sources, name: mcp-sources }
