- insert:
    - { id: build-monitor, name: ./host.js }
- id: client
  insert:
    - { id: build-monitor-ui, name: ./client.js }
