# graft agent: lists the external agents.
- insert:
    - { id: acp-agent-command, name: acp-agent-command, essential: true }
