# The host: what every surface shares. The order of rows means nothing; each waits for the services it needs.
- insert:
    # Sessions and the agent
    - { id: remote, name: remote }
    - { id: session, name: session }
    - { id: session-persistence-sqlite, name: session-persistence-sqlite }
    - { id: session-title, name: session-title }
    - { id: session-archive, name: session-archive }
    - { id: tool-session-query, name: tool-session-query }
    - { id: agent, name: agent }
    - { id: agent-loop, name: agent-loop }
    - { id: tools, name: tools }
    - { id: system-prompt, name: system-prompt }
    - { id: persona, name: persona }
    - { id: agent-instructions, name: agent-instructions }
    - { id: workspace, name: workspace }
    - { id: profiles, name: profiles }
    - { id: attachments, name: attachments }

    # Context, commands and skills
    - { id: token-meter, name: token-meter }
    - { id: compaction-basic, name: compaction-basic }
    - { id: spill-policy, name: spill-policy }
    - { id: repeat-tool-reminder, name: repeat-tool-reminder }
    - { id: turn-limit, name: turn-limit }
    - { id: commands, name: commands }
    - { id: command-compact, name: command-compact }
    - { id: command-context, name: command-context }
    - { id: command-skill, name: command-skill }
    - { id: skill, name: skill }
    - { id: skill-filesystem, name: skill-filesystem }
    - { id: tool-skill, name: tool-skill }

    # Presets and goals
    - { id: agent-presets, name: agent-presets }
    - { id: command-goal, name: command-goal }

    # Models
    - { id: http, name: http }
    - { id: settings, name: settings }
    - { id: credentials, name: credentials }
    - { id: llm, name: llm }
    - { id: llm-providers, name: llm-providers }
    - { id: llm-chat, name: llm-chat }
    - { id: llm-anthropic, name: llm-anthropic }
    - { id: llm-responses, name: llm-responses }
    - { id: llm-retry, name: llm-retry }
    - { id: llm-remote, name: llm-remote }

    # Permissions, files and commands
    - { id: subprocess, name: subprocess }
    - { id: sandbox, name: sandbox }
    - { id: sandbox-policy, name: sandbox-policy }
    - { id: trust, name: trust }
    - { id: approval, name: approval }
    - { id: bash-sandbox, name: bash-sandbox }
    - { id: fs-sandbox, name: fs-sandbox }
    - { id: fs-observation-policy, name: fs-observation-policy }
    - { id: secret-mask, name: secret-mask }
    - { id: jobs, name: jobs }
    - { id: tool-bash, name: tool-bash }
    - { id: tool-fs, name: tool-fs }
    - { id: tool-fs-search, name: tool-fs-search }
    - { id: tool-jobs, name: tool-jobs }

    # Sub-agents and worktrees
    - { id: subagents, name: subagents }
    - { id: tool-subagent, name: tool-subagent }
    - { id: worktrees, name: worktrees }

    # External agents, over ACP
    - { id: acp-instances, name: acp-instances }
    - { id: tool-acp, name: tool-acp }
    - { id: acp-agents, name: acp-agents }

    # A trusted folder's hooks for Claude Code and Codex
    - { id: folder-hooks, name: folder-hooks }

    # Saved workflows
    - { id: command-workflow, name: command-workflow }

    # What a rewind restores
    - { id: checkpoints, name: checkpoints }

    # Script plugins: the runner, and a bridge for each service that it offers
    - { id: scripts, name: scripts }
    - { id: script-tools, name: script-tools }
    - { id: script-prompt, name: script-prompt }
    - { id: script-skills, name: script-skills }
    - { id: script-commands, name: script-commands }
    - { id: script-settings, name: script-settings }
    - { id: script-credentials, name: script-credentials }

    # MCP: the list of servers, each of which is an mcp-client row
    - { id: mcp, name: mcp }
    - { id: mcp-config, name: mcp-config }

    # More tools
    - { id: tool-todo, name: tool-todo }
    - { id: user-questions, name: user-questions }
    - { id: tool-ask-user, name: tool-ask-user }
    - { id: plan-mode, name: plan-mode }
    - { id: command-plan, name: command-plan }
    - { id: tool-read-image, name: tool-read-image }
    - { id: web, name: web }
    - { id: web-fetch-http, name: web-fetch-http }
    - { id: web-search-brave, name: web-search-brave }
    - { id: web-search-searxng, name: web-search-searxng }
    - { id: tool-web, name: tool-web }
