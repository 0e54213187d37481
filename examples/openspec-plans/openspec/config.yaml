schema: spec-driven
rules:
  tasks:
    tdd: true
    traceability: true
