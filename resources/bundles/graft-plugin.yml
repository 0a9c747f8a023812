# graft plugin: installs and looks after the packages of a profile.
- insert:
    - { id: plugin-command, name: plugin-command, essential: true }
    - { id: plugin-new, name: plugin-new }
    - { id: packages-command, name: packages-command }

    # What other agents' homes hold
    - { id: discover, name: discover }
    - { id: discover-homes, name: discover-homes }
    - { id: discover-command, name: discover-command }
    - { id: mcp-sources, name: mcp-sources, config: { startsServers: false } }

    # Packages. graft-host.yml has the same sources and bridges.
    - { id: packages, name: packages }
    - { id: package-source-npm, name: package-source-npm }
    - { id: package-source-git, name: package-source-git }
    - { id: package-source-archive, name: package-source-archive }
    - { id: package-source-folder, name: package-source-folder }

    # The bridge to other agents' packages
    - { id: bridge, name: bridge }
    - { id: bridge-claude, name: bridge-claude }
    - { id: bridge-codex, name: bridge-codex }
    - { id: bridge-pi, name: bridge-pi }
    - { id: marketplaces, name: marketplaces }
    - { id: bridge-command, name: bridge-command }

    # For the trial of a client half
    - { id: script-views, name: script-views }
