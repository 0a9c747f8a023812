# graft plugin: installs and looks after the packages of a profile.
- insert:
    - { id: plugin-command, name: plugin-command, essential: true }
    - { id: plugin-new, name: plugin-new }
    - { id: packages-command, name: packages-command }

    # For the trial of a client half
    - { id: script-views, name: script-views }
