- insert:
    - id: guard
      name: graft-example-guard
