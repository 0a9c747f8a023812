- insert:
    - { id: graft-notes, name: ./build/host.so }
- id: client
  insert:
    - { id: graft-notes-ui, name: ./build/client.so }
