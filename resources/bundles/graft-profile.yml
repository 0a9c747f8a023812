# graft profile: lists, makes, copies, renames, removes and chooses profiles.
- insert:
    - { id: profile-command, name: profile-command, essential: true }
