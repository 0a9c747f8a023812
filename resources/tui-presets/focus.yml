# The conversation alone. Ctrl+T still opens the side panel, and Ctrl+R the sessions.
- { id: tui-layout, config: { sidePanelFrom: 10000 } }
- { id: tui-sidebar, disabled: true }
- { id: tui-tips, disabled: true }
- { id: tui-usage, disabled: true }
