# graft tui. Its client tree is this group, with the scripts of the group "client".
- insert:
    - id: tui
      group: true
      config:
        # The window's services. The connection is first so that the host starts while the rest loads.
        - { id: tui-connection, name: client-connection }
        - { id: tui-runtime, name: client-runtime, essential: true }
        - { id: tui-preferences, name: client-preferences, essential: true }
        - { id: tui-language, name: client-language }
        - { id: tui-slots, name: ui-slots, essential: true }

        # The painter and the frame
        - { id: tui-screen, name: tui-screen, essential: true }
        - { id: tui-layout, name: tui-layout, essential: true }
        - { id: tui-presets, name: tui-presets, essential: true }
        - { id: tui-quit, name: tui-quit, essential: true }
        - { id: tui-theme, name: tui-theme }
        - { id: tui-syntax, name: tui-syntax }
        - { id: tui-problems, name: tui-problems }
        - { id: tui-login, name: tui-login }
        - { id: tui-sidebar, name: tui-sidebar }
        - { id: tui-sessions, name: tui-sessions }
        - { id: tui-commands, name: tui-commands }

        # The conversation
        - { id: tui-conversation, name: tui-conversation }
        - { id: tui-title, name: tui-title }
        - { id: tui-transcript, name: tui-transcript }
        - { id: tui-tools, name: tui-tools }
        - { id: tui-todo, name: tui-todo }
        - { id: tui-status, name: tui-status }
        - { id: tui-approval, name: tui-approval }
        - { id: tui-questions, name: tui-questions }
        - { id: tui-elicitation, name: tui-elicitation }
        - { id: tui-queue, name: tui-queue }

        # The composer
        - { id: tui-composer, name: tui-composer }
        - { id: tui-mentions, name: ui-mentions }
        - { id: tui-history, name: ui-prompt-history }
        - { id: tui-models, name: tui-models }
        - { id: tui-agents, name: tui-agents }
        - { id: tui-permissions, name: tui-permissions }
        - { id: tui-trust, name: tui-trust }
        - { id: tui-usage, name: tui-usage }

        # The welcome page
        - { id: tui-welcome, name: tui-welcome }
        - { id: tui-hero, name: tui-hero }
        - { id: tui-tips, name: tui-tips }
        - { id: tui-onboarding, name: tui-onboarding }

        # Client scripts
        - { id: tui-scripts, name: client-scripts }
        - { id: tui-script-slots, name: tui-script-slots }
