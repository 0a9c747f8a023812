# The window. The group "client" is the client's tree; the host leaves it alone.
- insert:
    - id: client
      group: true
      config:
        # Services. The connection is first so that the host starts while the widgets are built.
        - { id: client-connection, name: client-connection }
        - { id: client-runtime, name: client-runtime, essential: true }
        - { id: client-preferences, name: client-preferences, essential: true }
        - { id: client-hmr, name: client-hmr }
        - { id: client-language, name: client-language }
        - { id: ui-slots, name: ui-slots, essential: true }

        # The frame
        - { id: ui-theme, name: ui-theme }
        - { id: ui-caret, name: ui-caret }
        - { id: ui-layout, name: ui-layout, essential: true }
        - { id: ui-presets, name: ui-presets, essential: true }
        - { id: ui-connection, name: ui-connection }
        - { id: ui-sidebar, name: ui-sidebar }
        - { id: ui-workspace, name: ui-workspace }
        - { id: ui-directory-picker-native, name: ui-directory-picker-native }

        # Other machines
        - { id: ui-machines, name: ui-machines }

        # Sessions and commands
        - { id: ui-presence, name: ui-presence }
        - { id: ui-session-actions, name: ui-session-actions }
        - { id: ui-session-export, name: ui-session-export }
        - { id: ui-new-window, name: ui-new-window }
        - { id: ui-search, name: ui-search }
        - { id: ui-palette, name: ui-palette }
        - { id: ui-notifications, name: ui-notifications }
        - { id: ui-tasks, name: ui-tasks }
        - { id: ui-trajectory, name: ui-trajectory }

        # The conversation
        - { id: ui-conversation, name: ui-conversation }
        - { id: ui-title, name: ui-title }
        - { id: ui-transcript, name: ui-transcript }
        - { id: ui-tool-bash, name: ui-tool-bash }
        - { id: ui-tool-edit, name: ui-tool-edit }
        - { id: ui-tool-lookup, name: ui-tool-lookup }
        - { id: ui-tool-image, name: ui-tool-image }
        - { id: ui-notice, name: ui-notice }
        - { id: ui-approval, name: ui-approval }
        - { id: ui-queue, name: ui-queue }
        - { id: ui-composer, name: ui-composer }
        - { id: ui-permission-presets, name: ui-permission-presets }
        - { id: ui-trust, name: ui-trust }
        - { id: ui-model-selection, name: ui-model-selection }
        - { id: ui-acp-models, name: ui-acp-models }
        - { id: ui-usage, name: ui-usage }

        # Code mode and workflows
        - { id: ui-code, name: ui-code }

        # Sub-agents and worktrees
        - { id: ui-subagents, name: ui-subagents }
        - { id: ui-worktrees, name: ui-worktrees }

        # Presets, goals and scheduled prompts
        - { id: ui-agent-presets, name: ui-agent-presets }
        - { id: ui-goal, name: ui-goal }
        - { id: ui-schedule, name: ui-schedule }

        # Changes and rewinds
        - { id: ui-changes, name: ui-changes }
        - { id: ui-rewind, name: ui-rewind }
        - { id: ui-git, name: ui-git }

        # What hangs on the composer, and the files
        - { id: ui-mentions, name: ui-mentions }
        - { id: ui-commands, name: ui-commands }
        - { id: ui-attachments, name: ui-attachments }
        - { id: ui-prompt-history, name: ui-prompt-history }
        - { id: ui-input-method, name: ui-input-method }
        - { id: ui-files, name: ui-files }
        - { id: ui-terminal, name: ui-terminal }

        # Moving through a long conversation
        - { id: ui-find, name: ui-find }
        - { id: ui-outline, name: ui-outline }

        # Questions, plans and the web
        - { id: ui-user-questions, name: ui-user-questions }
        - { id: ui-plan, name: ui-plan }
        - { id: ui-todo, name: ui-todo }
        - { id: ui-web, name: ui-web }

        # MCP servers
        - { id: ui-mcp, name: ui-mcp }
        - { id: ui-mcp-elicitation, name: ui-mcp-elicitation }
        - { id: ui-settings-mcp, name: ui-settings-mcp }

        # Settings → Agents
        - { id: ui-settings-agents, name: ui-settings-agents }

        # MCP Apps
        - { id: ui-mcp-apps, name: ui-mcp-apps }

        # Plugins
        - { id: ui-plugins, name: ui-plugins }
        - { id: ui-discover, name: ui-discover }
        - { id: ui-cordis, name: ui-cordis }
        - { id: cordis-client-runner, name: cordis-client-runner }

        # Client scripts, and the nodes that they draw with
        - { id: client-scripts, name: client-scripts }
        - { id: ui-script-slots, name: ui-script-slots }
        - { id: ui-nodes, name: ui-nodes }

        # Settings and the first run
        - { id: ui-settings, name: ui-settings }
        - { id: ui-settings-models, name: ui-settings-models }
        - { id: ui-settings-permissions, name: ui-settings-permissions }
        - { id: ui-settings-skills, name: ui-settings-skills }
        - { id: ui-zoom, name: ui-zoom }
        - { id: ui-onboarding, name: ui-onboarding }
        - { id: ui-provider-key, name: ui-provider-key }
        - { id: ui-provider-local, name: ui-provider-local }

        # Profiles and the plugin trees
        - { id: ui-profiles, name: ui-profiles }
        - { id: ui-inspector, name: ui-inspector }
        - { id: ui-safe-mode, name: ui-safe-mode }
