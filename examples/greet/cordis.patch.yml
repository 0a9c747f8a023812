- insert:
    - id: greet
      name: graft-example-greet
      config:
        greeting: Good day
