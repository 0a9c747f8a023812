# graft mcp-server: lets another agent use Graft.
- insert:
    - { id: mcp-server-command, name: mcp-server-command, essential: true }
    - { id: mcp-endpoint, name: mcp-endpoint }
    - { id: mcp-endpoint-stdio, name: mcp-endpoint-stdio }
    - { id: mcp-endpoint-http, name: mcp-endpoint-http }
    - { id: mcp-endpoint-sessions, name: mcp-endpoint-sessions, essential: true }
- { id: mcp-config, config: { withServers: [mcp-decline] } }
