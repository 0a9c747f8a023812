# The conversation alone. The palette and the shortcuts still reach sessions, settings and plugins.
- { id: ui-layout, config: { remembersSidePanel: false } }
- { id: ui-sidebar, disabled: true }
- { id: ui-trajectory, disabled: true }
- { id: ui-tasks, disabled: true }
- { id: ui-usage, disabled: true }
- { id: ui-outline, disabled: true }
