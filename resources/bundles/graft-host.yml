# graft host: serves windows over a local socket.
- insert:
    - { id: remote-socket, name: remote-socket, essential: true }
    - { id: hmr, name: hmr }
    - { id: session-attention, name: session-attention }
    - { id: trajectory, name: trajectory }
    - { id: tree-remote, name: tree-remote }
    - { id: packages-remote, name: packages-remote }
    - { id: profiles-remote, name: profiles-remote }
    - { id: approval-remote, name: approval-remote }
    - { id: user-questions-remote, name: user-questions-remote }

    # Signing in to MCP servers
    - { id: mcp-oauth-remote, name: mcp-oauth-remote }

    # Presets and scheduled prompts
    - { id: presets-remote, name: presets-remote }
    - { id: agent-inspector, name: agent-inspector }
    - { id: schedule, name: schedule }

    # Sub-agents and worktrees
    - { id: subagents-remote, name: subagents-remote }
    - { id: worktrees-remote, name: worktrees-remote }

    # Saving a workflow from its card
    - { id: workflow-remote, name: workflow-remote }

    # The Terminal tab, and signing in to agents
    - { id: terminals, name: terminals }

    # External agents in the model picker
    - { id: acp-offers, name: acp-offers }

    # graft tui --agent
    - { id: acp-lend, name: acp-lend }

    # Settings → Agents
    - { id: acp-settings, name: acp-settings }

    # Packages. graft-plugin.yml has the same sources and bridges.
    - { id: packages, name: packages }
    - { id: package-source-npm, name: package-source-npm }
    - { id: package-source-git, name: package-source-git }
    - { id: package-source-archive, name: package-source-archive }
    - { id: package-source-folder, name: package-source-folder }
    - { id: scripts-remote, name: scripts-remote }

    # The bridge to other agents' packages
    - { id: bridge, name: bridge }
    - { id: bridge-claude, name: bridge-claude }
    - { id: bridge-codex, name: bridge-codex }
    - { id: bridge-pi, name: bridge-pi }
    - { id: marketplaces, name: marketplaces }

    # Changes and rewinds
    - { id: rewind, name: rewind }
    - { id: git-status, name: git-status }

    # What other agents' homes hold
    - { id: discover, name: discover }
    - { id: discover-homes, name: discover-homes }

    # Creator mode
    - { id: cordis-host-runner, name: cordis-host-runner }

    # The composer and the Files tab
    - { id: file-index, name: file-index }
    - { id: file-view, name: file-view }

    # Client scripts
    - { id: script-views, name: script-views }

    # MCP servers in the window
    - { id: mcp-settings, name: mcp-settings }
    - { id: mcp-resources, name: mcp-resources }
    - { id: mcp-elicitation, name: mcp-elicitation }

    # MCP Apps
    - { id: mcp-apps, name: mcp-apps }

    # What the window's Settings need
    - { id: language, name: language }
    - { id: llm-settings, name: llm-settings }
    - { id: sandbox-remote, name: sandbox-remote }
