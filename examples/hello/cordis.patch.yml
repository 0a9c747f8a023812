- insert:
    - id: hello
      name: graft-example-hello
